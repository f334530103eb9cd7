-- The foreign key k, a row of pg_constraint. It is part of every query that lists foreign keys.
SELECT k.conname AS name,
       (SELECT json_build_object('schema', nspname, 'name', own.relname) FROM pg_catalog.pg_namespace WHERE oid = own.relnamespace) AS "table",
       (SELECT json_build_object('schema', nspname, 'name', target.relname) FROM pg_catalog.pg_namespace WHERE oid = target.relnamespace) AS "references",
       own.relkind = 'p' AS partitioned, key.columns, served.*, served.indexed_columns > 0 AS indexed
FROM pg_catalog.pg_class AS own, pg_catalog.pg_class AS target,
    LATERAL (
        SELECT ARRAY(SELECT (SELECT attname FROM pg_catalog.pg_attribute WHERE attrelid = k.conrelid AND attnum = number) FROM unnest(k.conkey) AS number) OFFSET 0
    ) AS key (columns),
    LATERAL ({{foreign_key_index.sql}}) AS served
WHERE own.oid = k.conrelid AND target.oid = k.confrelid
