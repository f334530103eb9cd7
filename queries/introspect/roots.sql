-- What the index advisor needs to know about the tables in $1 (schemas) and $2 (names).
-- Autovacuum never analyzes a partitioned table, so the statistics of the partition in $3 and $4 stand in for its own.
-- $5 holds the words of the plan's conditions, and so the columns that it tests.
-- $6 says whether any has partitions, and $7 whether any has row security. Where they are false, the planner drops those parts of this query.
SELECT json_build_object(
    'indexable', c.relkind IN ('r', 'p', 'm'),
    'partition_key', CASE WHEN c.relkind = 'p' THEN pg_get_partkeydef(c.oid) END,
    'fillfactor', substring(c.reloptions::text FROM '[{,]fillfactor=(\d+)')::int,
    'has_long_values', stored.long_values,
    'tree_bytes', CASE WHEN stored.long_values THEN stored.bytes END,
    'statistics_hidden', row_security_active(c.oid) OR NOT has_table_privilege(c.oid, 'SELECT'),
    'policies', CASE WHEN $7::bool THEN (
        SELECT json_agg(json_build_object('name', polname, 'using', pg_get_expr(polqual, polrelid)) ORDER BY polname)
        FROM pg_catalog.pg_policy WHERE c.relrowsecurity AND row_security_active(c.oid) AND polrelid = c.oid AND polqual IS NOT NULL
    ) END,
    'columns', (
        SELECT json_agg(a.facts || jsonb_build_object(
            'type', CASE WHEN t.typtype = 'd' THEN format_type(t.typbasetype, t.typtypmod) ELSE format_type(t.oid, a.atttypmod) END,
            'category', t.typcategory,
            -- 100 is the database's default collation, and 950 and 951 are C and POSIX. Only 15 and later name its provider.
            'bytewise', a.attcollation IN (950, 951) OR a.attcollation = 100 AND (
                SELECT d.datcollate IN ('C', 'POSIX') AND coalesce(to_jsonb(d) ->> 'datlocprovider', 'c') = 'c'
                FROM pg_catalog.pg_database AS d WHERE d.datname = current_database()),
            'nondeterministic', EXISTS (SELECT FROM pg_catalog.pg_collation WHERE oid = a.attcollation AND NOT collisdeterministic),
            -- A value that is stored out of line counts as its 18-byte pointer, but an index would have to hold it whole.
            'width', CASE WHEN a.attlen < 0 AND a.avg_width = 18 AND stored.long_values THEN 2000
                          ELSE coalesce(a.avg_width, greatest(a.attlen, 0)) END,
            -- A character takes up to 4 bytes, and a numeric 2 for every 4 digits.
            'most_bytes', CASE WHEN a.attlen > 0 THEN a.attlen
                               WHEN base.type IN ('inet'::regtype, 'cidr'::regtype) THEN 22
                               WHEN base.type IN ('int4range'::regtype, 'int8range'::regtype, 'daterange'::regtype, 'tsrange'::regtype, 'tstzrange'::regtype) THEN 32
                               WHEN base.type = 'numeric'::regtype AND base.modifier > 0 THEN 12 + (base.modifier >> 16) / 2
                               WHEN base.type IN ('bit'::regtype, 'varbit'::regtype) AND base.modifier > 0 THEN 9 + base.modifier / 8
                               WHEN base.type IN ('varchar'::regtype, 'bpchar'::regtype) AND base.modifier > 0 THEN 4 * base.modifier
                               WHEN base.type IN ('text'::regtype, 'varchar'::regtype, 'bytea'::regtype) THEN (
                                   SELECT 4 + 4 * min(substring(pg_get_expr(conbin, conrelid)
                                       FROM '^\((?:char_|character_|octet_)?length\((?:\w+|\(\w+\)::text)\) <=? (\d{1,6})\)$')::int)
                                   FROM pg_catalog.pg_constraint
                                   WHERE conrelid = c.oid AND contype = 'c' AND conkey = ARRAY[a.attnum] AND convalidated)
                          END,
            'unanalyzed', NOT a.analyzed AND a.attstattarget IS DISTINCT FROM 0 AND a.attgenerated <> 'v' AND c.relkind IN ('r', 'm') AND c.reltuples > 0
                          AND has_column_privilege(c.oid, a.attnum, 'SELECT') AND NOT row_security_active(c.oid),
            'null_share', a.null_frac,
            'correlation', a.correlation,
            -- Text is read only from a column that has a handful of values, as a status has.
            'common', CASE WHEN tested OR a.n_distinct BETWEEN 1 AND 20 AND a.avg_width <= 64 THEN a.most_common_vals::text::text[] END,
            'common_shares', CASE WHEN tested OR a.n_distinct BETWEEN 1 AND 20 AND a.avg_width <= 64 THEN a.most_common_freqs END,
            'histogram', CASE WHEN tested THEN a.histogram_bounds::text::text[] END
        ) ORDER BY a.attnum)
        FROM ({{columns.sql}}) AS a
        JOIN pg_catalog.pg_type AS t ON t.oid = a.atttypid
        CROSS JOIN LATERAL (SELECT coalesce(nullif(t.typbasetype, 0), t.oid)::regtype, greatest(a.atttypmod, t.typtypmod)) AS base (type, modifier)
        CROSS JOIN LATERAL (SELECT t.typcategory IN ('N', 'D') AND a.attname = ANY ($5::name[])) AS quantity (tested)
    ),
    'attachments', CASE WHEN $6::bool THEN (
        SELECT json_agg(json_build_object('table', t.relname, 'root', top.relname,
                                          'index', format('%s.%I', i.relnamespace::regnamespace, i.relname)))
        FROM pg_catalog.pg_class AS i
        JOIN pg_catalog.pg_index AS x ON x.indexrelid = i.oid
        JOIN pg_catalog.pg_class AS t ON t.oid = x.indrelid
        JOIN pg_catalog.pg_class AS top ON top.oid = pg_partition_root(i.oid)
        WHERE c.relkind = 'p' AND i.relkind = 'I' AND NOT x.indisvalid AND pg_partition_root(t.oid) = c.oid
    ) END
)
FROM unnest($1::name[], $2::name[], $3::name[], $4::name[]) WITH ORDINALITY AS wanted (schema_name, table_name, leaf_schema, leaf_name, place)
LEFT JOIN pg_catalog.pg_namespace AS n ON n.nspname = wanted.schema_name
LEFT JOIN pg_catalog.pg_class AS c ON c.relnamespace = n.oid AND c.relname = wanted.table_name
CROSS JOIN LATERAL (
    SELECT CASE WHEN $6 THEN wanted.leaf_schema END, CASE WHEN $6 THEN wanted.leaf_name END,
           (SELECT max(reltuples) FROM pg_catalog.pg_class WHERE $6 AND relname = wanted.leaf_name)
) AS sample (schema, name, rows)
-- An index goes on the partitions that the plan does not read too. They are judged by their counts, as a size would take a lock on each.
CROSS JOIN LATERAL (
    WITH RECURSIVE below (oid) AS (
        SELECT c.oid WHERE $6 AND c.relkind = 'p'
        UNION ALL
        SELECT i.inhrelid FROM below JOIN pg_catalog.pg_inherits AS i ON i.inhparent = below.oid
    )
    SELECT bool_or(toast.relpages > 0 OR pg_stat_get_tuples_inserted(toast.oid) > 0), sum(greatest(part.relpages, pg_stat_get_live_tuples(part.oid) / 100))
    FROM pg_catalog.pg_class AS part
    LEFT JOIN pg_catalog.pg_class AS toast ON toast.oid = part.reltoastrelid
    WHERE part.oid = ANY (ARRAY(TABLE below))
) AS parts (long_values, pages)
CROSS JOIN LATERAL (
    SELECT coalesce(pg_relation_size(nullif(c.reltoastrelid, 0)) > 0, parts.long_values), coalesce(parts.pages::int8 * 8192, pg_relation_size(c.oid)) OFFSET 0
) AS stored (long_values, bytes)
ORDER BY wanted.place
