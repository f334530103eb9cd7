-- The columns of the table c in the schema n, each with its row of pg_stats. It is part of every query that reads columns.
-- "facts" has what all of them need. Each adds its own, since a Schema must hold no value from the table, and a plan's advice must be quick.
-- If the table has no statistics, those of the partition in sample.schema and sample.name stand in.
SELECT a.attnum, a.attname, a.atttypid, a.atttypmod, a.attlen, a.attcollation, a.attnotnull, a.attgenerated, a.attstattarget,
       s.attname IS NOT NULL AS analyzed, s.null_frac, s.avg_width, s.n_distinct, s.correlation, s.most_common_vals, s.most_common_freqs, s.histogram_bounds,
       jsonb_build_object(
           'name', a.attname,
           'virtual', a.attgenerated = 'v',
           'distinct', CASE WHEN s.n_distinct < 0 THEN -s.n_distinct * greatest(c.reltuples, sample.rows, 1) ELSE s.n_distinct END
       ) AS facts
FROM pg_catalog.pg_attribute AS a
LEFT JOIN LATERAL (
    SELECT * FROM pg_catalog.pg_stats
    WHERE attname = a.attname AND ((schemaname, tablename) = (n.nspname, c.relname) OR (schemaname, tablename) = (sample.schema, sample.name))
    ORDER BY tablename = c.relname DESC, inherited LIMIT 1
) AS s ON true
WHERE a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
