-- How many columns of the foreign key k, a row of pg_constraint, lead the index that serves it best. Such an index must hold every row that refers to another.
SELECT coalesce(pg_catalog.max(width), 0)
FROM pg_catalog.pg_index AS x, pg_catalog.generate_series(1, x.indnkeyatts) AS width
WHERE x.indrelid = k.conrelid AND x.indisvalid AND (x.indkey::pg_catalog.int2[])[0:width - 1] <@ k.conkey
  AND (x.indpred IS NULL OR pg_catalog.pg_get_expr(x.indpred, x.indrelid) LIKE '% IS NOT NULL)')
