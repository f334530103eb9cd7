-- Small tables for work that is repeated. The sample of ANALYZE holds every row, so the plans are the same in each run.
CREATE TABLE region (id int PRIMARY KEY, name text NOT NULL);
INSERT INTO region SELECT g, 'r' || g FROM generate_series(0, 39) g;
CREATE TABLE wine (id int PRIMARY KEY, region int, grape text, year int, price numeric(8, 2), rating float8, stock int, notes text);
INSERT INTO wine SELECT g, nullif(g % 30, 7), 'g' || g % 8, 2000 + g / 30 % 20, g * 37 % 1000 / 10.0, g % 5, g % 11, repeat('n', 700) FROM generate_series(1, 3000) g;
CREATE TABLE sale (id int PRIMARY KEY, wine int NOT NULL, buyer int, year int, amount numeric(8, 2));
INSERT INTO sale SELECT g, 1 + g % 3000, g % 400, 2020 + g / 400 % 3, 1 + g * 53 % 97 FROM generate_series(1, 6000) g;
CREATE INDEX ON sale (wine);
CREATE VIEW dear AS SELECT * FROM wine a WHERE price > (SELECT avg(price) FROM wine b WHERE b.grape = a.grape);
CREATE FUNCTION is_even(n int) RETURNS bool LANGUAGE plpgsql STABLE AS 'BEGIN RETURN n % 2 = 0; END';
