-- The foreign keys that are named in $1. The copies that partitions inherit are left out.
-- Those that refer to one partition of the other table stay, since a trigger has their name.
SELECT json_agg(listed ORDER BY k.oid)
FROM pg_catalog.pg_constraint AS k
JOIN pg_catalog.pg_class AS c ON c.oid = k.conrelid
CROSS JOIN (SELECT '{}'::oid[]) AS held (relations)
CROSS JOIN LATERAL ({{foreign_key.sql}}) AS listed
WHERE k.contype = 'f' AND k.conname = ANY ($1::name[]) AND (k.conparentid = 0 OR NOT c.relispartition)
