-- A partitioned table's own statistics, where it has any, and else those of the partition that the plan reads.
SELECT DISTINCT ON (asked.position) pg_catalog.json_build_object(
	'position', asked.position, 'table', top.relname,
	'common', s.most_common_vals::pg_catalog.text::pg_catalog.text[], 'shares', s.most_common_freqs,
	'bounds', s.histogram_bounds::pg_catalog.text::pg_catalog.text[], 'nulls', s.null_frac,
	'distinct', CASE WHEN s.n_distinct < 0 THEN -s.n_distinct * greatest(c.reltuples, 1) ELSE s.n_distinct END)
FROM ROWS FROM (pg_catalog.unnest($1::pg_catalog.name[]), pg_catalog.unnest($2::pg_catalog.name[]), pg_catalog.unnest($3::pg_catalog.name[]))
	WITH ORDINALITY AS asked (nspname, relname, attname, position)
JOIN pg_catalog.pg_namespace AS own_schema ON own_schema.nspname = asked.nspname
JOIN pg_catalog.pg_class AS own ON own.relnamespace = own_schema.oid AND own.relname = asked.relname
JOIN pg_catalog.pg_class AS top ON top.oid = coalesce(pg_catalog.pg_partition_root(own.oid), own.oid)
JOIN pg_catalog.pg_class AS c ON c.oid = ANY (ARRAY[own.oid, top.oid])
JOIN pg_catalog.pg_namespace AS n ON n.oid = c.relnamespace
CROSS JOIN LATERAL (
	SELECT * FROM pg_catalog.pg_stats WHERE schemaname = n.nspname AND tablename = c.relname AND attname = asked.attname OFFSET 0
) AS s
ORDER BY asked.position, c.oid = top.oid DESC, s.inherited DESC
