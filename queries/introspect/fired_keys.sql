-- The foreign keys whose triggers fire when rows of the tables in $1 are deleted, or when their columns in $2 change.
-- Each level holds the changes that the level before causes, with how many rows they are for one row of the first.
WITH RECURSIVE changes (key, relation, columns, calls, rows, level) AS (
    SELECT 0::oid,
           -- to_regclass fails on a schema that the role may not use, as that of a table behind a view may be.
           CASE WHEN parts[2] IS NULL THEN pg_catalog.to_regclass(name)::oid ELSE (
               SELECT c.oid FROM pg_catalog.pg_class AS c JOIN pg_catalog.pg_namespace AS n ON n.oid = c.relnamespace
               WHERE n.nspname = parts[1]::name AND c.relname = parts[2]::name) END,
           nullif($2::name[], '{}'), 0::float8, 1::float8, 0
    FROM pg_catalog.unnest($1::text[]) AS name, pg_catalog.parse_ident(name) AS parts
    UNION
    -- No columns stand for a deletion. A key that only checks changes none.
    SELECT k.oid, k.conrelid,
           CASE WHEN action IN ('a', 'r') THEN '{}'
                WHEN action <> 'c' OR changes.columns IS NOT NULL
                THEN ARRAY(SELECT attname FROM pg_catalog.pg_attribute WHERE attrelid = k.conrelid AND attnum = ANY (k.conkey)) END,
           changes.rows,
           CASE WHEN least(own.reltuples, target.reltuples) > 0 THEN changes.rows * own.reltuples / target.reltuples ELSE changes.rows END,
           changes.level + 1
    FROM changes
    JOIN pg_catalog.pg_constraint AS k ON k.confrelid = changes.relation AND k.contype = 'f'
    JOIN pg_catalog.pg_class AS own ON own.oid = k.conrelid AND (k.conparentid = 0 OR NOT own.relispartition)
    JOIN pg_catalog.pg_class AS target ON target.oid = k.confrelid
    CROSS JOIN LATERAL (SELECT CASE WHEN changes.columns IS NULL THEN k.confdeltype ELSE k.confupdtype END) AS fired (action)
    -- Keys may refer to each other in a circle, so the levels are bounded.
    WHERE changes.level < 12 AND k.oid <> changes.key AND (changes.columns IS NULL OR EXISTS (
        SELECT FROM pg_catalog.pg_attribute WHERE attrelid = k.confrelid AND attnum = ANY (k.confkey) AND attname = ANY (changes.columns)))
)
SELECT pg_catalog.to_json(listed)
FROM (SELECT key, pg_catalog.max(calls) AS calls FROM changes GROUP BY key) AS fired
JOIN pg_catalog.pg_constraint AS k ON k.oid = fired.key
CROSS JOIN (SELECT '{}'::oid[]) AS held (relations)
CROSS JOIN LATERAL (SELECT *, fired.calls AS calls_per_row FROM ({{foreign_key.sql}}) AS described) AS listed
ORDER BY k.conname, k.oid
