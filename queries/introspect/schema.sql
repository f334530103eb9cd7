-- What a rewrite needs to know of the relations in $1 (schemas, or '' for the search path) and $2 (names), and of the
-- functions and operators in $3. Objects with an oid below 16384 are built in.
WITH RECURSIVE
-- The rewrites know what citext's type, functions and operators do.
citext (class, oid) AS (
    SELECT d.classid, d.objid FROM pg_catalog.pg_depend AS d
    JOIN pg_catalog.pg_extension AS x ON (d.refclassid, d.refobjid, d.deptype) = (x.tableoid, x.oid, 'e')
    WHERE x.extname = 'citext'
),
-- The operators by which a type that is not built in sorts and groups, where they have their usual names.
comparisons (type, oid) AS (
    SELECT class.opcintype, o.oid FROM pg_catalog.pg_opclass AS class
    JOIN pg_catalog.pg_am AS m ON m.oid = class.opcmethod AND m.amname = 'btree'
    JOIN pg_catalog.pg_amop AS member ON (member.amopfamily, member.amoplefttype, member.amoprighttype) = (class.opcfamily, class.opcintype, class.opcintype)
    JOIN pg_catalog.pg_operator AS o ON o.oid = member.amopopr AND o.oprname = (ARRAY['<', '<=', '=', '>=', '>'])[member.amopstrategy]
    WHERE class.opcdefault AND class.opcintype >= 16384 AND pg_operator_is_visible(o.oid)
),
added (name, left_type, right_type, routine) AS (
    SELECT o.oprname::text, o.oprleft, o.oprright, o.oprcode::oid FROM pg_catalog.pg_operator AS o
    WHERE o.oid >= 16384 AND o.oprname = ANY ($3::name[]) AND pg_operator_is_visible(o.oid) AND (o.tableoid, o.oid) NOT IN (TABLE citext)
      AND NOT EXISTS (SELECT FROM comparisons WHERE oid = o.oid OR o.oprname = '<>' AND oid = o.oprnegate)
    UNION ALL
    SELECT name, c.castsource, c.casttarget, c.castfunc FROM pg_catalog.pg_cast AS c, (VALUES ('::'), ('implicit')) AS kinds (name)
    WHERE c.oid >= 16384 AND c.castsource <> c.casttarget AND (c.tableoid, c.oid) NOT IN (TABLE citext) AND (name = '::' OR c.castcontext = 'i')
),
named (schema_name, table_name, oid) AS (
    SELECT *, to_regclass(concat(quote_ident(nullif(schema_name, '')) || '.', quote_ident(table_name)))::oid
    FROM unnest($1::text[], $2::text[]) AS written (schema_name, table_name)
),
-- Each type that is needed, and the types below it if it is a domain.
bases (oid, base) AS (
    SELECT oid, oid FROM (
        SELECT atttypid FROM pg_catalog.pg_attribute WHERE attrelid = ANY (ARRAY(SELECT oid FROM named))
        UNION SELECT unnest(ARRAY[left_type, right_type]) FROM added
    ) AS needed (oid)
    UNION ALL
    SELECT bases.oid, t.typbasetype FROM bases JOIN pg_catalog.pg_type AS t ON t.oid = bases.base AND t.typtype = 'd'
),
types AS MATERIALIZED (
    SELECT bases.oid, t.typcategory AS category,
           CASE WHEN t.oid < 16384 OR (t.tableoid, t.oid) IN (TABLE citext) THEN t.typname::text ELSE t.typnamespace::regnamespace || '.' || t.typname END AS name,
           t.oid >= 16384 AND t.typtype = 'b' AND t.typcategory <> 'A' AND (SELECT count(*) FROM comparisons WHERE type = t.oid) < 5 AS unordered,
           -- A B-tree's fourth support function says that equal values are the same in every byte.
           t.typtype = 'e' OR t.typname = 'varchar' OR EXISTS (
               SELECT FROM pg_catalog.pg_amproc AS p JOIN pg_catalog.pg_opfamily AS f ON f.oid = p.amprocfamily
               JOIN pg_catalog.pg_am AS m ON m.oid = f.opfmethod AND m.amname = 'btree'
               WHERE (p.amproclefttype, p.amprocnum) = (t.oid, 4) AND t.typname <> 'interval') AS exact
    FROM bases JOIN pg_catalog.pg_type AS t ON t.oid = bases.base AND t.typtype <> 'd'
)
SELECT json_build_object(
    'time_zone', current_setting('TimeZone'),
    'text_search', current_setting('default_text_search_config'),
    'routines', (
        SELECT json_agg(r) FROM (
            -- See server.sql on timezone.
            SELECT proname AS name, bool_or(provolatile = 'v' AND oid <> 'pg_catalog.timezone(pg_catalog.text, pg_catalog.timetz)'::regprocedure) AS volatile,
                   bool_or(prokind = 'a') AS aggregate, bool_or(proretset) AS set,
                   bool_or(oid >= 16384 AND pg_function_is_visible(oid) AND (tableoid, oid) NOT IN (TABLE citext)) AS custom
            FROM pg_catalog.pg_proc WHERE proname = ANY ($3::name[]) GROUP BY proname
        ) AS r
    ),
    'overloads', (
        SELECT json_agg(json_build_object(
            'name', added.name,
            'left', (SELECT json_build_object('name', name, 'category', category) FROM types WHERE oid = left_type),
            'right', (SELECT json_build_object('name', name, 'category', category) FROM types WHERE oid = right_type),
            'volatile', (SELECT provolatile = 'v' OR proretset FROM pg_catalog.pg_proc WHERE oid = routine)
        )) FROM added
    ),
    'shadowed', (SELECT bool_or(NOT pg_type_is_visible(oid)) FROM pg_catalog.pg_type WHERE oid < 16384 AND typtype = 'b' AND typnamespace = 'pg_catalog'::regnamespace),
    'tables', (
        SELECT json_agg(json_build_object(
            'schema', n.nspname, 'name', c.relname, 'sql', c.oid::regclass::text,
            'partitioned', c.relkind = 'p', 'view', c.relkind = 'v', 'foreign', c.relkind = 'f', 'constraints_hold', enforced,
            'written', json_build_object('schema', wanted.schema_name, 'name', wanted.table_name),
            'whole', has_table_privilege(c.oid, 'SELECT') AND NOT row_security_active(c.oid),
            'estimated_rows', greatest(c.reltuples, 0),
            'picks', c.relkind = 'v' AND (
                WITH RECURSIVE used (oid) AS (
                    SELECT c.oid
                    UNION
                    SELECT d.refobjid FROM used
                    JOIN pg_catalog.pg_rewrite AS r ON r.ev_class = used.oid
                    JOIN pg_catalog.pg_depend AS d ON (d.classid, d.objid, d.refclassid) = (r.tableoid, r.oid, c.tableoid)
                )
                SELECT bool_or(ev_action::text ~ ':limit(Count|Offset) \{|:has(DistinctOn|WindowFuncs) true|TABLESAMPLECLAUSE')
                FROM pg_catalog.pg_rewrite WHERE ev_class = ANY (ARRAY(TABLE used))
            ),
            'columns', (
                SELECT json_agg(a.facts || jsonb_build_object(
                    'base_type', t.name, 'category', t.category, 'unordered', t.unordered,
                    -- From 18, NOT NULL may be NOT VALID.
                    'not_null', enforced AND a.attnotnull AND NOT EXISTS (
                        SELECT FROM pg_catalog.pg_constraint WHERE conrelid = c.oid AND contype = 'n' AND conkey[1] = a.attnum AND NOT convalidated),
                    -- With a size, a numeric has one scale and a char has one length.
                    'loose', CASE WHEN t.name IN ('numeric', 'bpchar') THEN a.atttypmod < 0 ELSE NOT t.exact END
                             OR EXISTS (SELECT FROM pg_catalog.pg_collation WHERE oid = a.attcollation AND NOT collisdeterministic),
                    'labels', (SELECT json_agg(enumlabel) FROM pg_catalog.pg_enum WHERE enumtypid = t.oid)
                ) ORDER BY a.attnum)
                FROM ({{columns.sql}}) AS a
                JOIN types AS t ON t.oid = a.atttypid
            ),
            'indexes', (
                SELECT json_agg(listed) FROM pg_catalog.pg_index AS x, (SELECT false) AS state (locked),
                    LATERAL (SELECT *, x.indisvalid AS valid, NOT x.indimmediate AS "deferrable" FROM ({{index.sql}}) AS definition) AS listed
                WHERE x.indrelid = c.oid
            ),
            'parents', (
                SELECT json_agg(json_build_object('column', own.attname, 'sql', p.oid::regclass::text, 'key', key.attname, 'rows', p.reltuples))
                FROM pg_catalog.pg_constraint AS k
                JOIN pg_catalog.pg_class AS p ON p.oid = k.confrelid
                JOIN pg_catalog.pg_attribute AS own ON (own.attrelid, own.attnum) = (c.oid, k.conkey[1])
                JOIN pg_catalog.pg_attribute AS key ON (key.attrelid, key.attnum) = (p.oid, k.confkey[1])
                WHERE enforced AND k.conrelid = c.oid AND k.contype = 'f' AND k.convalidated AND NOT k.condeferrable AND k.conparentid = 0
                  AND cardinality(k.conkey) = 1 AND (own.atttypid, own.attcollation) = (key.atttypid, key.attcollation)
                  AND NOT (p.relkind = 'r' AND p.relhassubclass) AND has_schema_privilege(p.relnamespace, 'USAGE')
                  AND has_table_privilege(p.oid, 'SELECT') AND NOT row_security_active(p.oid)
                  -- Triggers enforce a foreign key, on both tables and on each of their partitions.
                  AND NOT EXISTS (
                      WITH RECURSIVE parts (oid) AS (SELECT k.oid UNION SELECT part.oid FROM parts JOIN pg_catalog.pg_constraint AS part ON part.conparentid = parts.oid)
                      SELECT FROM pg_catalog.pg_trigger WHERE tgconstraint IN (TABLE parts) AND tgenabled NOT IN ('O', 'A'))
            )
        ))
        FROM named AS wanted
        JOIN pg_catalog.pg_class AS c ON c.oid = wanted.oid
        JOIN pg_catalog.pg_namespace AS n ON n.oid = c.relnamespace
        CROSS JOIN (SELECT NULL::name, NULL::name, NULL::real) AS sample (schema, name, rows)
        -- Constraints bind neither a foreign table, which may be a partition, nor the tables that inherit from another.
        CROSS JOIN LATERAL (
            SELECT CASE WHEN c.relkind <> 'p' THEN c.relkind IN ('r', 'm') AND NOT c.relhassubclass ELSE NOT EXISTS (
                SELECT FROM pg_catalog.pg_foreign_table AS f WHERE c.oid IN (SELECT relid FROM pg_partition_ancestors(f.ftrelid))) END
        ) AS constraints (enforced)
    )
)
