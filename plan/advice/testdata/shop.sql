CREATE TABLE customers (id int PRIMARY KEY, name text) WITH (autovacuum_enabled = off);
INSERT INTO customers SELECT g, 'c' || g FROM generate_series(0, 1999) g;

CREATE TABLE orders (
    id int PRIMARY KEY, customer int, shop int, placed int, shipped int, status text, code varchar(12),
    "Order By" int, area box, note text, pad char(300)
) WITH (autovacuum_enabled = off);
INSERT INTO orders
SELECT g, g * 7 % 2000, g * 37 % 200, g * 7919 % 30000, nullif(g * 7919 % 30000, 5), CASE WHEN g % 101 = 0 THEN 'failed' ELSE 'done' END,
       'k' || g % 3000, g % 3001, box(point(0, 0), point(1, g)), md5(g::text), ''
FROM generate_series(1, 30000) g;
CREATE INDEX ON orders (shop);
CREATE INDEX ON orders (shipped);
CREATE VIEW sales AS SELECT customer AS buyer, placed AS day FROM orders;

CREATE TABLE coupons (id int PRIMARY KEY);
INSERT INTO coupons SELECT generate_series(1, 100);
CREATE TABLE uses (coupon int REFERENCES coupons, n int) WITH (autovacuum_enabled = off);
INSERT INTO uses SELECT 1, generate_series(1, 100000);

-- Four columns that always agree.
CREATE TABLE alike WITH (autovacuum_enabled = off) AS
SELECT g / 10 AS customer, g % 10 AS a, g % 10 AS b, g % 10 AS c, g % 10 AS d FROM generate_series(0, 19999) g;

-- It has the name that an index on orders (customer) would get by default.
CREATE INDEX orders_customer_idx ON alike (customer) WHERE false;

CREATE TABLE cold WITH (autovacuum_enabled = off) AS SELECT g AS id, rpad('', 450) AS pad FROM generate_series(1, 20000) g;

-- Tables of four leaves. The first leaf of each gets a fault of its own.
CREATE FUNCTION leaf_rows(k int, n int) RETURNS TABLE (k int, v int, pad char(200)) LANGUAGE sql
AS 'SELECT k, g * 37 % n, ''''::char(200) FROM generate_series(1, n) g';
DO $$ DECLARE t text; BEGIN
    FOREACH t IN ARRAY '{sound, missing, invalid, stale, dead, unvacuumed, skewed}'::text[] LOOP
        EXECUTE format('CREATE TABLE %s (k int, v int, pad char(200)) PARTITION BY LIST (k)', t);
        FOR k IN 0..3 LOOP
            EXECUTE format('CREATE TABLE %1$s_p%2$s PARTITION OF %1$s FOR VALUES IN (%2$s) WITH (autovacuum_enabled = off);
                INSERT INTO %1$s SELECT * FROM leaf_rows(%2$s, 4000); CREATE INDEX ON %1$s_p%2$s (v)', t, k);
        END LOOP;
    END LOOP;
END $$;
INSERT INTO skewed SELECT * FROM leaf_rows(0, 20000);
UPDATE stale_p0 SET v = 7;
CREATE TABLE moved WITH (autovacuum_enabled = off) AS SELECT k, 7 AS v, pad FROM leaf_rows(0, 4000);
CREATE INDEX ON moved (v);

CREATE SCHEMA "My Logs";
CREATE TABLE "My Logs"."Visit's" (year int, region int, "user" int, pad char(200)) PARTITION BY LIST (year);
CREATE TABLE y0 PARTITION OF "My Logs"."Visit's" FOR VALUES IN (0) PARTITION BY LIST (region);
CREATE TABLE y0_r0 PARTITION OF y0 FOR VALUES IN (0);
CREATE TABLE "My Logs".y0_r1 PARTITION OF y0 FOR VALUES IN (1);
CREATE TABLE y1 PARTITION OF "My Logs"."Visit's" FOR VALUES IN (1) PARTITION BY LIST (region);
CREATE TABLE y1_r0 PARTITION OF y1 FOR VALUES IN (0);
CREATE TABLE y1_r1 PARTITION OF y1 FOR VALUES IN (1);
CREATE TABLE y2 PARTITION OF "My Logs"."Visit's" FOR VALUES IN (2);
INSERT INTO "My Logs"."Visit's" SELECT g % 2, g / 2 % 2, g / 4, '' FROM generate_series(0, 7999) g;
