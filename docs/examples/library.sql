-- A lending library, for docs/start/tutorial.md. Its rows are generated, and are the same on each load.
CREATE TABLE members (
    id    integer PRIMARY KEY,
    email text NOT NULL UNIQUE
);
CREATE TABLE loans (
    id        integer PRIMARY KEY,
    member_id integer NOT NULL REFERENCES members,
    title     text NOT NULL,
    lent_at   timestamp NOT NULL
);
CREATE INDEX loans_lent_at_idx ON loans (lent_at);

INSERT INTO members
SELECT n, 'member' || n || '@example.com' FROM generate_series(1, 5000) AS n;
INSERT INTO loans
SELECT n, 1 + n * 7919 % 5000, 'Book ' || md5(n::text), timestamp '2024-01-01' + n * interval '5 minutes'
FROM generate_series(1, 200000) AS n;
