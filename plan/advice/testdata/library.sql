-- A lending library with the usual ailments. No table has over 30,000 rows, so ANALYZE reads them all and plans repeat.
CREATE EXTENSION pg_trgm;
CREATE EXTENSION postgres_fdw;
CREATE SCHEMA "Lending Desk";

CREATE TABLE branch (id int PRIMARY KEY, name text, open bool);
INSERT INTO branch SELECT g, 'b' || g, g % 2 = 0 FROM generate_series(0, 19) g;

CREATE TABLE member (
    id int PRIMARY KEY, branch int, card uuid, "E-mail" varchar(60), surname text COLLATE "en-x-icu", phone text, visits bigint,
    left_on date, seen timestamptz, badge int, town int, pad char(120)
);
INSERT INTO member
SELECT g, g % 20, md5(g::text)::uuid, 'M' || g || '@example.org', md5('s' || g), 'p' || g, g * 7 % 20000,
       CASE WHEN g % 10 = 0 THEN date '2024-01-01' END, timestamptz '2024-01-01' + g * 7919 % 20000 * interval '20 min', g, g * 13 % 2000, ''
FROM generate_series(0, 19999) g;
CREATE INDEX member_card ON member (card);
CREATE INDEX member_mail ON member ("E-mail");
CREATE INDEX member_surname ON member (surname);
CREATE INDEX member_visits ON member (visits);
CREATE INDEX member_town ON member (town);
CREATE INDEX member_seen_current ON member (seen) WHERE left_on IS NULL;
CREATE INDEX member_badge ON member (badge);
UPDATE pg_index SET indisvalid = false WHERE indexrelid = 'member_badge'::regclass;

CREATE TABLE book (id int PRIMARY KEY, isbn text UNIQUE, title text, tags text[], facts jsonb, more jsonb, shelf point, pad char(120));
INSERT INTO book
SELECT g, 'i' || g, 'the ' || md5(g::text), ARRAY['t' || g % 3000], jsonb_build_object('lot', g % 4000, 'k' || g % 3000, 1),
       jsonb_build_object('lot', g % 4000), point(g * 7 % 100, g * 13 % 211), ''
FROM generate_series(0, 19999) g;
CREATE INDEX book_more ON book USING gin (more);

CREATE TABLE "Lending Desk"."Copy" ("Book" int, "No" int, bought int, pad char(120), PRIMARY KEY ("No", "Book"));
INSERT INTO "Lending Desk"."Copy" SELECT g * 7919 % 20000, g, g, '' FROM generate_series(0, 29999) g;

CREATE TABLE loan (
    id int PRIMARY KEY, member int, book int, copy int, branch int, taken timestamptz, due int, back int, fine numeric(8, 2), away int4range, pad char(260)
);
INSERT INTO loan
SELECT g, g * 37 % 15000, g * 7 % 30000 * 7919 % 20000, g * 7 % 30000, g * 13 % 20, timestamptz '2024-01-01' + g * interval '10 min', g * 7919 % 30000,
       g * 7919 % 30000 - CASE WHEN g % 1000 = 0 THEN -1 ELSE 1 END, g * 31 % 997, int4range(g * 11 % 30000, g * 11 % 30000 + 3), ''
FROM generate_series(0, 29999) g;

CREATE TABLE visit (id int PRIMARY KEY, member int, branch int, at timestamptz, minutes int, pad char(120));
INSERT INTO visit SELECT g, g * 37 % 15000, g % 20, timestamptz '2024-01-01' + g * interval '10 min', g % 90, '' FROM generate_series(0, 29999) g;
CREATE INDEX visit_member ON visit (member);
CREATE INDEX visit_branch_at ON visit (branch, at);
CREATE INDEX visit_at_id ON visit (at, id);
CREATE VIEW member_time AS SELECT member, sum(minutes) AS minutes, max(pad) AS pad FROM visit GROUP BY member;
CREATE VIEW visit_day AS SELECT at::date AS day, pad FROM visit;

CREATE TABLE scan (at int, gate int, label text);
INSERT INTO scan SELECT g, g % 1500, repeat(md5(g::text), 2) FROM generate_series(0, 29999) g;
CREATE INDEX scan_label_gate ON scan (label, gate);

CREATE TABLE hold (id int, member int, pad char(200)) WITH (autovacuum_enabled = off);
INSERT INTO hold SELECT g, g, '' FROM generate_series(1, 20000) g;
DELETE FROM hold WHERE id % 100 <> 0;
CREATE TABLE roomy (id int, pad char(200)) WITH (fillfactor = 10);
INSERT INTO roomy SELECT g, '' FROM generate_series(1, 1000) g;
CREATE TABLE outbox (id int, key text PRIMARY KEY) WITH (autovacuum_enabled = off);
INSERT INTO outbox SELECT g, lpad(g::text, 60, '0') FROM generate_series(1, 30000) g;
CREATE TABLE notice (member int, pad char(200)) WITH (autovacuum_enabled = off);
CREATE INDEX ON notice (member);

CREATE TABLE fee (day date, member int, pad char(200)) PARTITION BY RANGE (day);
CREATE TABLE fee_2022 PARTITION OF fee FOR VALUES FROM ('2022-01-01') TO ('2023-01-01');
CREATE TABLE fee_2023 PARTITION OF fee FOR VALUES FROM ('2023-01-01') TO ('2024-01-01');
CREATE TABLE fee_2024 PARTITION OF fee FOR VALUES FROM ('2024-01-01') TO ('2025-01-01');
INSERT INTO fee SELECT date '2022-01-01' + g % 1090, g, '' FROM generate_series(1, 12000) g;

CREATE TABLE stamp (k int, pad char(200)) PARTITION BY HASH (k);
CREATE TABLE stamp_0 PARTITION OF stamp FOR VALUES WITH (MODULUS 3, REMAINDER 0);
CREATE TABLE stamp_1 PARTITION OF stamp FOR VALUES WITH (MODULUS 3, REMAINDER 1);
CREATE TABLE stamp_2 PARTITION OF stamp FOR VALUES WITH (MODULUS 3, REMAINDER 2);
INSERT INTO stamp SELECT CASE WHEN g > 3000 THEN 1 ELSE g END, '' FROM generate_series(1, 12000) g;

CREATE FUNCTION visits_of(int) RETURNS bigint LANGUAGE plpgsql STABLE AS 'BEGIN RETURN (SELECT count(*) FROM visit WHERE member = $1); END';
CREATE FUNCTION my_branch() RETURNS int LANGUAGE plpgsql STABLE AS 'BEGIN RETURN (SELECT min(id) FROM branch); END';
CREATE FUNCTION my_town() RETURNS int LANGUAGE plpgsql AS 'BEGIN RETURN 7; END';

CREATE TABLE letter (branch int, subject text, pad char(200));
INSERT INTO letter SELECT g / 50, 'Letter ' || g, '' FROM generate_series(0, 9999) g;
CREATE INDEX letter_branch ON letter (branch);
CREATE TABLE memo AS TABLE letter;
CREATE INDEX memo_subject ON memo (lower(subject));
ALTER TABLE letter ENABLE ROW LEVEL SECURITY;
ALTER TABLE memo ENABLE ROW LEVEL SECURITY;
CREATE POLICY own_branch ON letter USING (branch::text = coalesce(current_setting('app.branch', true), '7'));
CREATE POLICY any_branch ON memo USING (branch >= 0);

-- The times follow the table's order. The NULLs of paid are its last rows, and the others lie all over it.
CREATE TABLE pickup (id int, desk int, collected timestamptz, reminded timestamptz, paid timestamptz, pad char(200));
INSERT INTO pickup
SELECT g, g % 9, CASE WHEN g % 100 > 0 THEN at END, CASE WHEN g % 7 > 0 THEN at END, CASE WHEN g <= 18800 THEN at END, ''
FROM generate_series(1, 20000) g, LATERAL (SELECT timestamptz '2024-01-01' + g * interval '1 min') AS t (at);
