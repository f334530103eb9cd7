-- Every index on the tables in $1. Those on a table that is no partition come first, then those that have parts.
SELECT json_build_object(
    'id', i.oid::bigint,
    'top', coalesce(pg_partition_root(i.oid)::oid, i.oid)::bigint,
    'table', x.indrelid::bigint,
    'name', i.relname,
    'definition', pg_get_indexdef(i.oid),
    'method', am.amname,
    'keys', (SELECT json_agg(json_build_object(
                 'text', pg_get_indexdef(i.oid, k, true), 'order', x.indoption[k - 1],
                 'class', x.indclass[k - 1]::bigint, 'collation', x.indcollation[k - 1]::bigint) ORDER BY k)
             FROM generate_series(1, x.indnkeyatts) AS k),
    'include', ARRAY(SELECT pg_get_indexdef(i.oid, k, true) FROM generate_series(x.indnkeyatts + 1, x.indnatts) AS k),
    'predicate', pg_get_expr(x.indpred, x.indrelid, true),
    'primary', x.indisprimary,
    'unique', x.indisunique,
    'exclusion', x.indisexclusion,
    'identity', x.indisreplident,
    'valid', x.indisvalid,
    'bytes', pg_relation_size(i.oid),
    'scans', pg_stat_get_numscans(i.oid),
    'comment', d.description
)
FROM pg_catalog.pg_index AS x
JOIN pg_catalog.pg_class AS i ON i.oid = x.indexrelid
JOIN pg_catalog.pg_class AS t ON t.oid = x.indrelid
JOIN pg_catalog.pg_am AS am ON am.oid = i.relam
LEFT JOIN pg_catalog.pg_description AS d ON d.objoid = i.oid AND d.classoid = 'pg_catalog.pg_class'::regclass AND d.objsubid = 0
WHERE x.indrelid = ANY ($1::oid[])
ORDER BY t.relispartition, i.relispartition, i.relkind <> 'I', i.relname, i.oid
