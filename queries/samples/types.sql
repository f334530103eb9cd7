-- For each type in $1, its name and a plain value of it. An array gets one element. The value is null for a type that has no obvious one.
SELECT pg_catalog.json_build_object(
    'sql', pg_catalog.format_type(t.oid, -1), 'array', t.typcategory = 'A', 'boolean', e.typcategory = 'B',
    'plain', CASE e.typcategory
        WHEN 'B' THEN 'true' WHEN 'N' THEN '1' WHEN 'S' THEN '1' WHEN 'D' THEN 'now' WHEN 'T' THEN '1 day'
        WHEN 'E' THEN (SELECT enumlabel::pg_catalog.text FROM pg_catalog.pg_enum WHERE enumtypid IN (e.oid, e.typbasetype) ORDER BY enumsortorder LIMIT 1)
        ELSE CASE e.typname WHEN 'uuid' THEN '00000000-0000-0000-0000-000000000001' WHEN 'json' THEN '{}' WHEN 'jsonb' THEN '{}' WHEN 'bytea' THEN '1' END
    END)
FROM pg_catalog.unnest($1::pg_catalog.oid[]) WITH ORDINALITY AS asked (id, position)
LEFT JOIN pg_catalog.pg_type AS t ON t.oid = asked.id
LEFT JOIN pg_catalog.pg_type AS e ON e.oid = CASE WHEN t.typcategory = 'A' THEN t.typelem ELSE t.oid END
ORDER BY asked.position
