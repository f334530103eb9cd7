-- The tables that an unqualified name reaches, each with its partitions.
-- "constant" lists the columns that a list bound of one value fixes, here or above.
WITH RECURSIVE tree (oid, root, constant) AS (
    SELECT c.oid, c.oid, '{}'::text[] COLLATE "C"
    FROM pg_catalog.pg_class AS c
    JOIN pg_catalog.pg_namespace AS n ON n.oid = c.relnamespace
    WHERE c.relkind IN ('r', 'p', 'm') AND NOT c.relispartition AND c.relpersistence <> 't'
      AND n.nspname NOT IN ('pg_catalog', 'information_schema') AND pg_table_is_visible(c.oid)
    UNION ALL
    SELECT c.oid, tree.root, tree.constant || ARRAY(
        SELECT quote_ident(a.attname) COLLATE "C" FROM pg_catalog.pg_attribute AS a
        WHERE p.partstrat = 'l' AND a.attrelid = p.partrelid AND a.attnum = p.partattrs[0]
          AND pg_get_expr(c.relpartbound, 0) ~ $one$^FOR VALUES IN \(('([^']|'')*'|[^,']+)\)\Z$one$)
    FROM tree
    JOIN pg_catalog.pg_partitioned_table AS p ON p.partrelid = tree.oid
    JOIN pg_catalog.pg_inherits AS i ON i.inhparent = tree.oid
    JOIN pg_catalog.pg_class AS c ON c.oid = i.inhrelid AND c.relkind <> 'f'
)
SELECT c.oid::bigint, tree.root::bigint, n.nspname::text, c.relname::text, c.relkind <> 'p', greatest(c.reltuples, 0)::float8, tree.constant
FROM tree
JOIN pg_catalog.pg_class AS c ON c.oid = tree.oid
JOIN pg_catalog.pg_namespace AS n ON n.oid = c.relnamespace
ORDER BY c.oid <> tree.root, c.relname, n.nspname
