-- How well the indexes serve the search that the trigger of the foreign key k makes, in the table own by the names in key.columns.
-- Each leaf partition is judged by its best index, and the key by its worst leaf partition.
-- held.relations lists the tables that are locked. Their predicates cannot be read without waiting, and are taken to be right.
WITH RECURSIVE tree (oid, root, constant) AS (
    SELECT coalesce(pg_partition_root(k.conrelid)::oid, k.conrelid), NULL, '{}'::name[]
    UNION ALL
    {{partitions.sql}}
)
SELECT coalesce(min(found), cardinality(k.conkey)) AS indexed_columns,
       sum(greatest(leaf.reltuples, 0)::float8) FILTER (WHERE found < cardinality(k.conkey)) AS unindexed_rows,
       min((SELECT relname::text FROM pg_catalog.pg_class WHERE oid = coalesce(pg_partition_root(best.index)::oid, best.index)))
           FILTER (WHERE found BETWEEN 1 AND cardinality(k.conkey) - 1) AS partly_served_by
FROM tree
CROSS JOIN LATERAL (
    SELECT oid, reltuples FROM pg_catalog.pg_class
    -- A partitioned table with no partition yet is judged by the indexes that a new one would get.
    WHERE oid = tree.oid AND (relkind <> 'p' OR oid = k.conrelid AND NOT relhassubclass)
      AND (NOT own.relispartition OR k.conrelid IN (SELECT relid FROM pg_partition_ancestors(oid)))
    OFFSET 0
) AS leaf
-- A column that the partition's bounds fix need not be searched, and does no harm at the start of an index.
CROSS JOIN LATERAL (
    SELECT array_agg(attnum) FILTER (WHERE attname <> ALL (tree.constant)), array_agg(attnum)
    FROM pg_catalog.pg_attribute WHERE attrelid = leaf.oid AND attname = ANY (key.columns || tree.constant)
) AS numbers (sought, usable)
LEFT JOIN LATERAL (
    -- The columns may come in any order. A unique index on some of them is enough, since it finds one row.
    SELECT x.indexrelid, CASE WHEN start @> sought OR x.indisunique AND width = x.indnkeyatts THEN cardinality(k.conkey)
                              ELSE (SELECT count(*) FROM unnest(sought) AS number WHERE number = ANY (start)) END
    FROM pg_catalog.pg_index AS x, generate_series(1, x.indnkeyatts) AS width, LATERAL (SELECT (x.indkey::int2[])[0:width - 1]) AS keys (start)
    WHERE x.indrelid = leaf.oid AND x.indisvalid AND start <@ usable
      AND (SELECT amname FROM pg_catalog.pg_am WHERE oid = (SELECT relam FROM pg_catalog.pg_class WHERE oid = x.indexrelid)) <> 'brin'
      -- A partial index must hold every row that refers to another.
      AND CASE WHEN x.indpred IS NULL OR x.indrelid = ANY (held.relations) THEN true
               ELSE string_to_array(pg_get_expr(x.indpred, x.indrelid, true), ' AND ')
                    <@ ARRAY(SELECT quote_ident(name) || ' IS NOT NULL' FROM unnest(key.columns) AS name) END
    ORDER BY 2 DESC, 1 LIMIT 1
) AS best (index, columns) ON true
CROSS JOIN LATERAL (SELECT CASE WHEN sought IS NULL THEN cardinality(k.conkey) ELSE coalesce(best.columns, 0) END) AS judged (found)
