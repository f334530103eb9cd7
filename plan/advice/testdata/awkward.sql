-- Tables on which careless advice does harm or says what is false. None has over 30,000 rows, so plans repeat.
CREATE EXTENSION pg_trgm;
CREATE FUNCTION long_text() RETURNS text LANGUAGE sql AS $$ SELECT string_agg(md5(g::text), '') FROM generate_series(1, 200) g $$;

CREATE TABLE page (
    id int, site int, link text, code varchar(20), wide varchar(4000), title text CHECK (char_length(title) <= 100), price numeric, flag text, pad char(300)
);
INSERT INTO page SELECT g, g % 50, 'l' || g, 'c' || g, 'w' || g, 't' || g, g, CASE WHEN g % 200 = 0 THEN 'f' || g ELSE '' END, '' FROM generate_series(1, 20000) g;
CREATE INDEX ON page (site);

-- One body is too long for a B-tree. The slugs are short.
CREATE TABLE post (id int, slug text, body text, doc jsonb, pad char(200));
INSERT INTO post SELECT g, md5('s' || g), md5(g::text), jsonb_build_object('k', 'v' || g), '' FROM generate_series(1, 10000) g;
INSERT INTO post VALUES (0, 's', long_text(), jsonb_build_object('k', long_text()));
CREATE TABLE note (id int, slug text, body text, doc jsonb, pad char(200)) PARTITION BY RANGE (id);
CREATE TABLE note_old PARTITION OF note FOR VALUES FROM (0) TO (1);
CREATE TABLE note_new PARTITION OF note DEFAULT;
INSERT INTO note TABLE post;
CREATE TABLE tagged AS SELECT ARRAY[body] AS tags, ARRAY[slug] AS slugs, pad FROM post;

CREATE TABLE part (id int, kind int, doc jsonb, code text, qty int, price int, pad char(200));
INSERT INTO part
SELECT g, g % 2, CASE WHEN g % 5000 = 0 THEN '[1, 2]' WHEN g % 2 = 0 THEN '[1]' ELSE '"s"' END::jsonb, CASE WHEN g % 3 = 0 THEN 'x' ELSE g::text END,
       g % 1000, CASE WHEN g % 2 = 0 THEN g ELSE 2000000000 END, ''
FROM generate_series(1, 20000) g;

CREATE TYPE phase AS ENUM ('running', 'ended', 'paused');
CREATE TABLE deal (id int, balance int, client int, phase phase, voucher text, city text, pad char(200));
INSERT INTO deal
SELECT g, CASE WHEN g % 2000 = 0 THEN 0 ELSE 1 + g * 7919 % 20000 END, g % 5000, CASE WHEN g % 3 = 0 THEN 'ended' ELSE 'running' END::phase,
       CASE WHEN g % 900 = 0 THEN 'v' || g ELSE '' END, CASE g % 400 WHEN 0 THEN 'New York' WHEN 1 THEN 'a,"b' WHEN 2 THEN 'Oslo' ELSE 'Rome' END, ''
FROM generate_series(1, 20000) g;
CREATE INDEX deal_positive ON deal (balance) WHERE balance > 0;
CREATE INDEX deal_open ON deal (client) WHERE phase <> 'ended';
CREATE INDEX deal_voucher ON deal (voucher) WHERE voucher <> '';

CREATE TABLE pass (id int, gate int, pad char(200));
CREATE TABLE pass_in (weight int) INHERITS (pass);
CREATE TABLE pass_out () INHERITS (pass);
INSERT INTO pass_in SELECT g, g * 7919 % 3000, '', g FROM generate_series(1, 10000) g;
INSERT INTO pass_out SELECT g, g * 7919 % 3000, '' FROM generate_series(1, 10000) g;

CREATE TABLE play (id int PRIMARY KEY, song int, seconds int, pad char(200));
INSERT INTO play SELECT g, g * 7919 % 3000, g * 31 % 397, '' FROM generate_series(1, 30000) g;
CREATE INDEX ON play (song);

-- The sales are all on a few of the calendar's days, which the planner cannot know.
CREATE TABLE calendar (day int PRIMARY KEY, year int, pad char(200));
INSERT INTO calendar SELECT g, g / 300, '' FROM generate_series(0, 29999) g;
CREATE TABLE sale (day int, till int, pad char(100));
INSERT INTO sale SELECT 15000 + g % 600, g / 100 % 300, '' FROM generate_series(1, 30000) g;
CREATE TABLE till (id int PRIMARY KEY, town int);
INSERT INTO till SELECT g, g % 30 FROM generate_series(0, 299) g;
