-- The tables that an unqualified name reaches, each with its partitions, and all their indexes and foreign keys. Nothing here waits for a lock.
WITH RECURSIVE tree (oid, root, constant) AS (
    SELECT c.oid, json_build_object('schema', n.nspname, 'name', c.relname), '{}'::name[]
    FROM pg_catalog.pg_class AS c
    JOIN pg_catalog.pg_namespace AS n ON n.oid = c.relnamespace
    WHERE c.relkind IN ('r', 'p', 'm') AND NOT c.relispartition AND c.relpersistence <> 't'
      AND n.nspname NOT IN ('pg_catalog', 'information_schema') AND pg_table_is_visible(c.oid)
    UNION ALL
    {{partitions.sql}}
),
held (relations) AS (
    SELECT ARRAY(SELECT relation FROM pg_catalog.pg_locks WHERE locktype = 'relation' AND mode = 'AccessExclusiveLock'
                 AND database = (SELECT oid FROM pg_catalog.pg_database WHERE datname = current_database()))
)
SELECT json_build_object(
    'counters_reset', (SELECT max(stats_reset) FROM pg_catalog.pg_stat_database WHERE datname = current_database()),
    'tables', (
        SELECT json_agg(json_build_object(
            'schema', n.nspname, 'name', c.relname, 'root', tree.root, 'partitioned', c.relkind = 'p',
            'estimated_rows', greatest(c.reltuples, 0)::float8, 'constant_columns', tree.constant
        ) ORDER BY c.relispartition, c.relname, n.nspname)
        FROM tree
        JOIN pg_catalog.pg_class AS c ON c.oid = tree.oid
        JOIN pg_catalog.pg_namespace AS n ON n.oid = c.relnamespace
    ),
    'indexes', (
        SELECT json_agg(listed ORDER BY t.relispartition, i.relispartition, i.relkind <> 'I', i.relname, i.oid)
        FROM pg_catalog.pg_index AS x
        JOIN pg_catalog.pg_class AS i ON i.oid = x.indexrelid
        JOIN pg_catalog.pg_class AS t ON t.oid = x.indrelid
        CROSS JOIN LATERAL (SELECT ARRAY[i.oid, t.oid] && (TABLE held) OFFSET 0) AS state (locked)
        CROSS JOIN LATERAL (
            SELECT d.*, i.relname AS name, top.relname AS root, locked, x.indisvalid AS valid, i.relkind = 'I' AS partitioned,
                   (SELECT nspname FROM pg_catalog.pg_namespace WHERE oid = top.relnamespace) AS root_schema,
                   (SELECT json_build_object('schema', nspname, 'name', t.relname) FROM pg_catalog.pg_namespace WHERE oid = t.relnamespace) AS "table",
                   x.indisprimary AS "primary", x.indisexclusion AS exclusion, x.indisreplident AS replica_identity,
                   locked AND (x.indexprs IS NOT NULL OR x.indpred IS NOT NULL) AS incomplete,
                   CASE WHEN NOT locked THEN pg_get_indexdef(i.oid) ELSE concat(
                       'CREATE ', CASE WHEN x.indisunique THEN 'UNIQUE ' END, 'INDEX ', quote_ident(i.relname), ' ON ', CASE i.relkind WHEN 'I' THEN 'ONLY ' END,
                       t.relnamespace::regnamespace, '.', quote_ident(t.relname), ' USING ', d.method, ' (', array_to_string(d.keys, ', '), ')',
                       ' INCLUDE (' || nullif(array_to_string(d.include, ', '), '') || ')', ' WHERE ' || nullif(d.predicate, '')) END AS sql,
                   CASE WHEN locked THEN greatest(i.relpages, 0) * current_setting('block_size')::bigint ELSE pg_relation_size(i.oid) END AS bytes,
                   pg_stat_get_numscans(i.oid) AS scans,
                   (SELECT description FROM pg_catalog.pg_description WHERE (objoid, classoid, objsubid) = (i.oid, i.tableoid, 0)) AS comment
            FROM ({{index.sql}}) AS d
            JOIN pg_catalog.pg_class AS top ON top.oid = (SELECT coalesce(pg_partition_root(i.oid)::oid, i.oid))
            OFFSET 0
        ) AS listed
        WHERE x.indrelid = ANY (ARRAY(SELECT oid FROM tree))
    ),
    -- The copies that partitions inherit are left out.
    'foreign_keys', (
        SELECT json_agg(listed ORDER BY k.conname, k.oid)
        FROM pg_catalog.pg_constraint AS k, held, LATERAL ({{foreign_key.sql}}) AS listed
        WHERE k.contype = 'f' AND k.conparentid = 0 AND k.conrelid = ANY (ARRAY(SELECT oid FROM tree))
    )
)
