-- The replication slots that keep VACUUM from removing rows. A logical slot keeps only those of the catalog.
SELECT slot_name::text, active, xmin IS NULL, greatest(pg_catalog.age(xmin), pg_catalog.age(catalog_xmin))::bigint
FROM pg_catalog.pg_replication_slots
WHERE xmin IS NOT NULL OR catalog_xmin IS NOT NULL
ORDER BY 4 DESC, 1
