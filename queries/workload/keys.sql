-- The foreign keys that refer to the tables named by $1 and $2, or to those that a DELETE from them cascades to.
WITH RECURSIVE losing (oid) AS (
    SELECT c.oid
    FROM ROWS FROM (pg_catalog.unnest($1::pg_catalog.name[]), pg_catalog.unnest($2::pg_catalog.name[])) AS asked (nspname, relname)
    JOIN pg_catalog.pg_namespace AS n ON n.nspname = asked.nspname
    JOIN pg_catalog.pg_class AS c ON c.relnamespace = n.oid AND c.relname = asked.relname
    UNION
    SELECT k.conrelid FROM losing JOIN pg_catalog.pg_constraint AS k ON k.confrelid = losing.oid AND k.confdeltype = 'c'
)
SELECT coalesce(pg_catalog.json_object_agg(c.relname || ' (' || key.columns || ')', key.indexed), '{}')
FROM losing
JOIN pg_catalog.pg_constraint AS k ON k.confrelid = losing.oid AND k.contype = 'f'
JOIN pg_catalog.pg_class AS c ON c.oid = k.conrelid AND NOT c.relispartition
CROSS JOIN LATERAL (
    SELECT
        (SELECT pg_catalog.string_agg(attname, ', ' ORDER BY attname) FROM pg_catalog.pg_attribute WHERE attrelid = c.oid AND attnum = ANY (k.conkey)),
        (SELECT coalesce(pg_catalog.max(width), 0)
         FROM pg_catalog.pg_index AS x, pg_catalog.generate_series(1, x.indnkeyatts) AS width
         WHERE x.indrelid = c.oid AND x.indisvalid AND (x.indkey::pg_catalog.int2[])[0:width - 1] <@ k.conkey
           AND (x.indpred IS NULL OR pg_catalog.pg_get_expr(x.indpred, x.indrelid) LIKE '% IS NOT NULL)'))
) AS key (columns, indexed)
