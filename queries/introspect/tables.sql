-- Facts about the tables in $1 (schemas) and $2 (names), and about the roots of their partition trees.
-- A name without a schema means the table on the search path, or else every table of that name.
WITH RECURSIVE asked AS (
    SELECT DISTINCT c.oid
    FROM unnest($1::name[], $2::name[]) AS wanted (schema_name, table_name)
    JOIN pg_catalog.pg_class AS c ON c.relname = wanted.table_name AND c.relkind IN ('r', 'p', 'm', 'f')
    JOIN pg_catalog.pg_namespace AS n ON n.oid = c.relnamespace
    WHERE CASE WHEN wanted.schema_name = '' THEN c.oid = coalesce(to_regclass(quote_ident(wanted.table_name))::oid, c.oid)
               ELSE n.nspname = wanted.schema_name END
),
ancestry (oid, ancestor, below, height) AS (
    SELECT oid, oid, oid, 0 FROM asked
    UNION ALL
    SELECT a.oid, i.inhparent, a.ancestor, a.height + 1
    FROM ancestry AS a
    JOIN pg_catalog.pg_inherits AS i ON i.inhrelid = a.ancestor AND i.inhseqno = 1
),
tops AS (
    SELECT DISTINCT ON (oid) oid, ancestor AS root, below AS branch FROM ancestry ORDER BY oid, height DESC
),
placed AS (
    SELECT oid, root, branch FROM tops
    UNION
    SELECT root, root, root FROM tops
),
-- The copies of one partitioned index differ only in name, validity and direction, so the rest is worked out and sent once, for a sample of them.
families AS (
    SELECT min(x.indexrelid::int8)::oid AS sample, array_agg(x.indexrelid) AS members, array_agg(x.indrelid) AS tables,
           array_agg(ic.relname) AS names, array_agg(x.indisvalid) AS valid
    FROM placed
    JOIN pg_catalog.pg_index AS x ON x.indrelid = placed.oid
    JOIN pg_catalog.pg_class AS ic ON ic.oid = x.indexrelid
    LEFT JOIN pg_catalog.pg_inherits AS i ON i.inhrelid = x.indexrelid
    GROUP BY coalesce(i.inhparent, x.indexrelid), x.indoption::text
),
described AS MATERIALIZED (
    SELECT f.*, to_json(definition) AS definition
    FROM families AS f
    JOIN pg_catalog.pg_index AS x ON x.indexrelid = f.sample
    CROSS JOIN (SELECT false) AS state (locked)
    CROSS JOIN LATERAL (
        SELECT *, coalesce((SELECT relname FROM pg_catalog.pg_class WHERE oid = (SELECT pg_partition_root(x.indexrelid))), f.names[1]) AS root
        FROM ({{index.sql}}) AS shared
    ) AS definition
),
-- A full join is never a nested loop, which a wrong estimate would make quadratic.
indexed AS MATERIALIZED (
    SELECT placed.*, listed.copies, listed.definitions
    FROM placed
    FULL JOIN (
        SELECT m.owner, json_agg(json_build_object('name', m.name, 'valid', m.valid, 'sample', d.sample::int8) ORDER BY m.oid) AS copies,
               json_object_agg(d.sample, d.definition) FILTER (WHERE m.oid = d.sample) AS definitions
        FROM described AS d, unnest(d.members, d.tables, d.names, d.valid) AS m (oid, owner, name, valid)
        GROUP BY m.owner
    ) AS listed ON listed.owner = placed.oid
)
SELECT json_build_object(
    'schema', n.nspname,
    'name', c.relname,
    'root', json_build_object('schema', root_schema.nspname, 'name', root.relname),
    'branch', branch.relname,
    'parent', (SELECT p.relname FROM pg_catalog.pg_inherits AS i JOIN pg_catalog.pg_class AS p ON p.oid = i.inhparent
               WHERE i.inhrelid = c.oid AND i.inhseqno = 1),
    'bounds', pg_get_expr(c.relpartbound, 0),
    'partitioned', c.relkind = 'p',
    'row_security', c.relrowsecurity AND row_security_active(c.oid),
    'bytes', pg_relation_size(c.oid),
    'pages', greatest(c.relpages, 0),
    'all_visible', c.relallvisible,
    'estimated_rows', c.reltuples,
    'live_rows', pg_stat_get_live_tuples(c.oid),
    'dead_rows', pg_stat_get_dead_tuples(c.oid),
    'changed_rows', pg_stat_get_mod_since_analyze(c.oid),
    'last_vacuum', greatest(pg_stat_get_last_vacuum_time(c.oid), pg_stat_get_last_autovacuum_time(c.oid)),
    'last_analyze', greatest(pg_stat_get_last_analyze_time(c.oid), pg_stat_get_last_autoanalyze_time(c.oid)),
    -- A partition's statistics are looked for only if there is a doubt, as there may be thousands. A role sees only those of what it may read.
    'unanalyzed', CASE
        WHEN c.relkind NOT IN ('r', 'm') OR n.nspname LIKE 'pg\_%' OR pg_relation_size(c.oid) = 0 THEN false
        WHEN NOT has_any_column_privilege(c.oid, 'SELECT') OR row_security_active(c.oid) THEN c.reltuples < 0
        WHEN greatest(pg_stat_get_last_analyze_time(c.oid), pg_stat_get_last_autoanalyze_time(c.oid)) IS NOT NULL
         AND (c.relispartition AND c.reltuples > 0 OR pg_stat_get_live_tuples(c.oid) = 0) THEN false
        ELSE NOT EXISTS (SELECT FROM pg_catalog.pg_stats WHERE (schemaname, tablename) = (n.nspname, c.relname) OFFSET 0)
    END,
    'copies', placed.copies,
    'definitions', placed.definitions
)
FROM indexed AS placed
JOIN pg_catalog.pg_class AS c ON c.oid = placed.oid
JOIN pg_catalog.pg_namespace AS n ON n.oid = c.relnamespace
JOIN pg_catalog.pg_class AS root ON root.oid = placed.root
JOIN pg_catalog.pg_namespace AS root_schema ON root_schema.oid = root.relnamespace
JOIN pg_catalog.pg_class AS branch ON branch.oid = placed.branch
ORDER BY c.oid
