-- Small tables with all that trips a rewrite up: NULLs, duplicates, ties, orphans, extreme numbers, and days on which the clocks change.
CREATE EXTENSION citext;
CREATE SCHEMA "Back Office";
CREATE TYPE mood AS ENUM ('low', 'Fair', 'high');
CREATE COLLATION caseless (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
SELECT setseed(0.42);

CREATE FUNCTION upto(n int) RETURNS int LANGUAGE sql AS 'SELECT floor(random() * n)::int';
CREATE FUNCTION maybe(v anyelement) RETURNS anyelement LANGUAGE sql AS 'SELECT CASE WHEN random() < 0.85 THEN v END';
CREATE FUNCTION steady() RETURNS int LANGUAGE plpgsql STABLE AS 'BEGIN RETURN 3; END';
CREATE FUNCTION fickle() RETURNS int LANGUAGE plpgsql AS 'BEGIN RETURN 3; END';

CREATE TABLE team (id int PRIMARY KEY, name text NOT NULL, tier int);
INSERT INTO team SELECT g, 't' || g % 5, maybe(upto(3)) FROM generate_series(1, 8) g;

CREATE TABLE "Back Office"."Player" (
    "Id" int PRIMARY KEY, team int NOT NULL REFERENCES team, club int REFERENCES team, squad int, score int, big bigint, small smallint,
    price numeric(8, 2), ratio float8, token uuid, nick citext, code char(4), label varchar(9), loose text COLLATE caseless,
    feeling mood, active bool, doc jsonb, tags text[], marks bigint[]
);
INSERT INTO "Back Office"."Player"
SELECT g, 1 + upto(7), maybe(1 + upto(6)), maybe(upto(11)), maybe(upto(41) - 20), maybe((ARRAY[0, 7, -7, 9007199254740993, 9007199254740992])[1 + upto(5)]),
       maybe(upto(9) - 4), maybe((upto(41) - 20) / 4.0), maybe(upto(9) / 10.0), maybe(md5(upto(4)::text)::uuid), maybe((ARRAY['Ann', 'ann', 'Bo'])[1 + upto(3)]),
       maybe((ARRAY['a', 'a ', 'b'])[1 + upto(3)]), maybe((ARRAY['', 'x', 'X', '7'])[1 + upto(4)]), maybe((ARRAY['x', 'X', 'y'])[1 + upto(3)]),
       maybe((enum_range(NULL::mood))[1 + upto(3)]), maybe(random() < 0.5),
       maybe((ARRAY['{"k": "abc"}', '{"k": 7}', '{"k": "7"}', '{"k": ["abc"]}', '["abc"]', '[{"k": "abc"}]', '{"k": null}', '{"k": "a''b"}'])[1 + upto(8)]::jsonb),
       maybe(ARRAY[maybe('t' || upto(4)), 't' || upto(4)]), maybe(ARRAY[maybe(upto(4)), upto(4)])
FROM generate_series(1, 150) g;
CREATE INDEX ON "Back Office"."Player" (team);
CREATE INDEX ON "Back Office"."Player" (score);
CREATE INDEX ON "Back Office"."Player" (squad, big DESC, "Id");
CREATE VIEW player AS SELECT "Id" AS id, team, club, squad, score FROM "Back Office"."Player";
CREATE VIEW team_score AS SELECT club, count(*) AS players, sum(score) AS total FROM player GROUP BY club;
CREATE VIEW any_five AS SELECT * FROM player LIMIT 5;
CREATE VIEW lucky AS SELECT * FROM any_five;

CREATE VIEW roster AS SELECT p."Id", p.squad, p.score, p.score + 1 AS bonus, t.id AS club, t.tier FROM player AS q JOIN "Back Office"."Player" p ON p."Id" = q.id LEFT JOIN team t ON t.id = p.club;
CREATE VIEW scoreless AS SELECT * FROM player WHERE coalesce(score, 0) = 0;
CREATE VIEW screened WITH (security_barrier = on) AS SELECT * FROM player WHERE coalesce(score, 0) = 0;

-- It has no key, and whole rows repeat.
CREATE TABLE goal (player int, team int NOT NULL, minute int, note text);
INSERT INTO goal SELECT maybe(upto(40)), 1 + upto(9), maybe(upto(4)), (ARRAY['1', '2', 'own'])[1 + upto(3)] FROM generate_series(1, 200);

CREATE VIEW busy AS SELECT id, (SELECT count(*) FROM goal WHERE team = t.tier) AS goals FROM team t;

-- Around the days on which New York, Havana, São Paulo, Berlin and Lord Howe change their clocks, and the ends of a month and a year.
CREATE TABLE tick (id serial PRIMARY KEY, at timestamptz, wall timestamp, day date);
INSERT INTO tick (at)
SELECT (day || ' 00:00+00')::timestamptz + step * interval '30 min'
FROM unnest('{2018-03-11, 2018-11-04, 2018-02-18, 2018-10-28, 2018-04-01, 2018-10-07, 2019-01-01, 2020-11-01, 2018-01-31, 2018-03-01}'::text[]) AS day,
     generate_series(-75, 75) AS step;
INSERT INTO tick (at) VALUES (NULL), ('infinity'), ('-infinity'), ('2018-11-03 23:59:59.999999+00'),
    ('2018-11-04 12:00+00 BC'), ('20181-11-04 12:00+00');
UPDATE tick SET wall = at AT TIME ZONE 'UTC', day = at AT TIME ZONE 'UTC';

CREATE VIEW daily AS SELECT at::date AS day, count(*) AS ticks, max(at)::date AS last FROM tick GROUP BY 1;

CREATE TABLE secret (id int);
ALTER TABLE secret ENABLE ROW LEVEL SECURITY;
CREATE VIEW leak AS SELECT * FROM secret WHERE id + 1 = 3;

-- A child need not keep its parent's NOT NULL or key.
CREATE TABLE elder (id int PRIMARY KEY, v int NOT NULL);
CREATE TABLE heir () INHERITS (elder);
INSERT INTO elder VALUES (1, 1), (2, 2);
INSERT INTO heir VALUES (1, 3), (2, 1);

ANALYZE;
