-- The recursive step of a query named tree, which adds the partitions of its tables. It waits for no lock, unlike pg_partition_tree.
-- tree.constant lists the columns that a list bound of one value fixes, on this partition or above it.
SELECT c.oid, tree.root, tree.constant || ARRAY(
    SELECT a.attname FROM pg_catalog.pg_attribute AS a
    WHERE p.partstrat = 'l' AND a.attrelid = p.partrelid AND a.attnum = p.partattrs[0]
      AND pg_get_expr(c.relpartbound, 0) ~ $one$^FOR VALUES IN \(('([^']|'')*'|[^,']+)\)\Z$one$)
FROM tree
JOIN pg_catalog.pg_partitioned_table AS p ON p.partrelid = tree.oid
JOIN pg_catalog.pg_inherits AS i ON i.inhparent = tree.oid
JOIN pg_catalog.pg_class AS c ON c.oid = i.inhrelid AND c.relkind <> 'f'
