-- An airline that has been lived in: its indexes grew with its rows, which have been updated and deleted since. Model-labelled.
-- A blank line ends a group of statements, and each group is sent by itself.
CREATE SCHEMA air;
CREATE SCHEMA "Odd ""one""";
CREATE EXTENSION citext SCHEMA air;
CREATE EXTENSION pg_trgm;
CREATE EXTENSION btree_gist;
CREATE EXTENSION dblink;
SET search_path = air, public;
CREATE FUNCTION pg_temp.h(i int, salt int, n int) RETURNS int LANGUAGE sql IMMUTABLE AS 'SELECT ((hashint4extended(i, salt) & 2147483647) % n)::int';
CREATE TYPE cabin AS ENUM ('economy', 'premium', 'first');
CREATE TYPE place AS (lat float8, lon float8);
CREATE TYPE fare_band AS RANGE (SUBTYPE = numeric);
CREATE FUNCTION is_code(text) RETURNS bool LANGUAGE plpgsql IMMUTABLE AS $$ BEGIN RETURN length($1) = 3; END $$;
CREATE DOMAIN code AS varchar(3) NOT NULL CHECK (is_code(VALUE));
CREATE COLLATION plain (LC_COLLATE = 'C', LC_CTYPE = 'C');
CREATE TEXT SEARCH CONFIGURATION notes (COPY = english);
CREATE FUNCTION fold(text) RETURNS text LANGUAGE sql IMMUTABLE AS 'SELECT lower($1)';
CREATE FUNCTION product_step(numeric, numeric) RETURNS numeric LANGUAGE sql IMMUTABLE AS 'SELECT greatest($1, $2)';
CREATE AGGREGATE dearest(numeric) (SFUNC = product_step, STYPE = numeric, INITCOND = '0');
CREATE FUNCTION close_to(int, int) RETURNS bool LANGUAGE plpgsql IMMUTABLE AS $$ BEGIN RETURN abs($1 - $2) < 2; END $$;
CREATE OPERATOR ~=~ (FUNCTION = close_to, LEFTARG = int, RIGHTARG = int);
CREATE TABLE airports (code code PRIMARY KEY, name text COLLATE plain, at place, cabins cabin[], fares fare_band, grants aclitem[]);
INSERT INTO airports SELECT chr(65 + i / 26) || chr(65 + i % 26) || 'X', E'Field\t\\ ' || i || E'\né', (i / 7.0, i / 3.0)::place, '{economy,first}', fare_band(i, i + 50)
FROM generate_series(0, 599) AS i;
CREATE TABLE passengers (
    id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, gone int, email citext UNIQUE, name text NOT NULL, miles int NOT NULL DEFAULT 0,
    tier int GENERATED ALWAYS AS (miles / 1000) STORED, tags text[], city int, country int);
CREATE INDEX ON passengers (fold(name));
CREATE INDEX ON passengers USING gin (name gin_trgm_ops) WITH (fastupdate = off);
CREATE INDEX ON passengers (miles) WHERE miles > 9000;
CREATE STATISTICS passengers_place ON city, country FROM passengers;
ALTER TABLE passengers DROP gone, ALTER city SET STATISTICS 300, ALTER name SET (n_distinct = -1);
INSERT INTO passengers (email, name, miles, tags, city, country)
SELECT 'P' || md5(i::text) || '@example.com', initcap(substr(md5('n' || i), 1, 8)), pg_temp.h(i, 1, 10000), ARRAY['t' || pg_temp.h(i, 2, 40)], i % 50, i % 10
FROM generate_series(1, 12000) AS i;
CREATE TABLE bookings (id serial PRIMARY KEY, passenger int NOT NULL REFERENCES passengers ON DELETE CASCADE, origin code REFERENCES airports,
    cabin cabin NOT NULL, price numeric(8, 2) CHECK (price > 0), booked timestamptz NOT NULL, seen int NOT NULL DEFAULT 0);
CREATE INDEX ON bookings (passenger);
CREATE INDEX ON bookings (booked) INCLUDE (price);
CREATE INDEX ON bookings (seen);
INSERT INTO bookings (passenger, origin, cabin, price, booked)
SELECT 1 + pg_temp.h(i, 3, 12000), chr(65 + pg_temp.h(i, 4, 20)) || 'AX', (CASE WHEN i % 100 = 0 THEN 'first' ELSE 'economy' END)::cabin,
    1 + pg_temp.h(i, 5, 900), timestamptz '2025-01-01 00:00+00' + i * interval '10 min'
FROM generate_series(1, 40000) AS i;
CREATE TABLE scans (id int NOT NULL, day date NOT NULL, gate int NOT NULL, note text, PRIMARY KEY (id, day)) PARTITION BY RANGE (day);
CREATE TABLE scans_1 PARTITION OF scans FOR VALUES FROM ('2025-01-01') TO ('2025-02-01');
CREATE TABLE scans_2 (note text, gate int NOT NULL, day date NOT NULL, id int NOT NULL);
ALTER TABLE scans ATTACH PARTITION scans_2 FOR VALUES FROM ('2025-02-01') TO ('2025-03-01');
CREATE TABLE scans_3 PARTITION OF scans FOR VALUES FROM ('2025-03-01') TO ('2025-04-01') PARTITION BY HASH (id);
CREATE TABLE scans_3a PARTITION OF scans_3 FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE scans_3b PARTITION OF scans_3 FOR VALUES WITH (MODULUS 2, REMAINDER 1);
CREATE TABLE scans_rest PARTITION OF scans DEFAULT;
CREATE INDEX ON scans_1 (gate);
INSERT INTO scans SELECT i, date '2025-01-01' + i / 300, pg_temp.h(i, 6, 2000), md5(i::text) FROM generate_series(1, 30000) AS i;
CREATE TABLE outbox (id int PRIMARY KEY, state text, body text);
INSERT INTO outbox SELECT i, 'new', repeat(md5(i::text), 3) FROM generate_series(1, 30000) AS i;
CREATE TABLE holds (id int PRIMARY KEY, seat int, body text);
CREATE INDEX ON holds (seat);
INSERT INTO holds SELECT i, pg_temp.h(i, 7, 5000), repeat(md5(i::text), 3) FROM generate_series(1, 30000) AS i;
CREATE TABLE fares (id int PRIMARY KEY, amount int, label text) WITH (fillfactor = 70);
CREATE INDEX ON fares (amount);
INSERT INTO fares SELECT i, pg_temp.h(i, 8, 100000), md5(i::text) FROM generate_series(1, 20000) AS i;
CREATE TABLE manuals (id int PRIMARY KEY, title text, body text);
CREATE INDEX ON manuals USING gin (to_tsvector('notes', title)) WITH (fastupdate = off);
INSERT INTO manuals SELECT i, 'landing gear part' || i % 90, (SELECT string_agg(md5(i || '.' || j), '') FROM generate_series(1, 100) AS j) FROM generate_series(1, 500) AS i;
CREATE TABLE stands (stand int, during tstzrange, EXCLUDE USING gist (stand WITH =, during WITH &&));
INSERT INTO stands SELECT i % 40, tstzrange(timestamptz '2025-01-01 00:00+00' + i * interval '1 h', timestamptz '2025-01-01 00:30+00' + i * interval '1 h') FROM generate_series(1, 2000) AS i;
CREATE TABLE staff (id int, name text);
CREATE TABLE pilots (hours int) INHERITS (staff);
INSERT INTO staff SELECT i, md5(i::text) FROM generate_series(1, 4000) AS i;
INSERT INTO pilots SELECT i, md5(i::text), i FROM generate_series(4001, 6000) AS i;
CREATE TABLE "Odd ""one"""."a;b' %s" ("select" int, "x y" text);
INSERT INTO "Odd ""one"""."a;b' %s" SELECT i, md5(i::text) FROM generate_series(1, 5000) AS i;
CREATE MATERIALIZED VIEW spending AS SELECT passenger, sum(price) AS spent FROM bookings GROUP BY passenger;
CREATE UNIQUE INDEX ON spending (passenger);
CREATE VIEW flyers AS SELECT p.id, p.name, count(*) AS trips FROM passengers AS p JOIN bookings AS b ON b.passenger = p.id GROUP BY p.id;
CREATE FUNCTION fare_of(wanted int) RETURNS int LANGUAGE plpgsql STABLE AS $$ BEGIN RETURN (SELECT amount FROM fares WHERE id = wanted); END $$;
CREATE FUNCTION label_of(airports) RETURNS text LANGUAGE sql IMMUTABLE AS 'SELECT $1.code || $1.name';
CREATE INDEX ON airports (label_of(airports));
CREATE TABLE trail (id bigserial, booking int);
CREATE FUNCTION leave_trail() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN INSERT INTO air.trail (booking) VALUES (OLD.id); RETURN OLD; END $$;
CREATE TRIGGER trail BEFORE DELETE ON bookings FOR EACH ROW EXECUTE FUNCTION leave_trail();

UPDATE bookings SET seen = 1 WHERE id % 3 = 0;
DELETE FROM outbox WHERE id <= 27000;
DELETE FROM holds WHERE id % 40 <> 0;

VACUUM ANALYZE

UPDATE fares SET amount = amount + 1 WHERE id % 400 = 0;
INSERT INTO scans SELECT i, date '2025-04-20', pg_temp.h(i, 6, 2000), md5(i::text) FROM generate_series(30001, 33000) AS i;
CREATE TABLE fresh AS SELECT i AS id, i % 7 AS kind FROM generate_series(1, 20000) AS i;
CREATE INDEX ON fresh (kind);

GRANT USAGE ON SCHEMA air, "Odd ""one""" TO reader;
GRANT SELECT ON ALL TABLES IN SCHEMA air, "Odd ""one""" TO reader;
DO $$ BEGIN
    EXECUTE format('ALTER DATABASE %I SET search_path = air, public', current_database());
    EXECUTE format('ALTER DATABASE %I SET random_page_cost = 1.5', current_database());
    EXECUTE format('ALTER DATABASE %I SET timezone = ''Asia/Tokyo''', current_database());
    EXECUTE format('ALTER DATABASE %I SET app.gate = 77', current_database());
END $$
