-- The indexes that this transaction has made on the tables in $1 and their partitions. Only making one writes its columns.
WITH made AS (
    SELECT indexrelid, indrelid FROM pg_catalog.pg_index JOIN pg_catalog.pg_attribute AS a ON attrelid = indexrelid AND attnum = 1
    WHERE a.xmin = pg_catalog.xid(pg_catalog.pg_current_xact_id_if_assigned()) AND indrelid IN (
        SELECT name::regclass FROM pg_catalog.unnest($1::text[]) AS name
        UNION SELECT relid FROM pg_catalog.unnest($1::text[]) AS name, pg_catalog.pg_partition_tree(name::regclass))
)
SELECT top.relname::text, made.indrelid::regclass::text,
    coalesce(pg_catalog.sum(pg_catalog.pg_relation_size(part.oid)) FILTER (WHERE part.oid IN (SELECT indexrelid FROM made)), 0)::bigint,
    pg_catalog.array_agg(part.relname::text)
FROM made JOIN pg_catalog.pg_class AS top ON top.oid = made.indexrelid
JOIN pg_catalog.pg_class AS part ON part.oid = ANY (top.oid || ARRAY(SELECT relid::oid FROM pg_catalog.pg_partition_tree(top.oid)))
WHERE NOT EXISTS (SELECT FROM pg_catalog.pg_inherits WHERE inhrelid = top.oid AND inhparent IN (SELECT indexrelid FROM made))
GROUP BY 1, 2 ORDER BY 3 DESC, 1
