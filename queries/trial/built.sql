-- The new indexes in $1, each with its partitions, the largest first. An existing index that one of them adopted adds nothing to its size.
SELECT top.relname::text, made.indrelid::regclass::text,
    coalesce(pg_catalog.sum(pg_catalog.pg_relation_size(part.oid)) FILTER (WHERE part.oid = ANY ($1::oid[])), 0)::bigint,
    pg_catalog.array_agg(part.relname::text)
FROM pg_catalog.pg_index AS made JOIN pg_catalog.pg_class AS top ON top.oid = made.indexrelid
JOIN pg_catalog.pg_class AS part ON part.oid = ANY (top.oid || ARRAY(SELECT relid::oid FROM pg_catalog.pg_partition_tree(top.oid)))
WHERE top.oid = ANY ($1::oid[]) AND NOT EXISTS (SELECT FROM pg_catalog.pg_inherits WHERE inhrelid = top.oid AND inhparent = ANY ($1::oid[]))
GROUP BY 1, 2 ORDER BY 3 DESC, 1
