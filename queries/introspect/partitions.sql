-- The recursive step of a query named tree, which adds the partitions of its tables. It waits for no lock, unlike pg_partition_tree.
-- tree.constant lists the columns that a list bound of one value fixes, on this partition or above it.
SELECT c.oid, tree.root, tree.constant || ARRAY(
    SELECT a.attname FROM pg_catalog.pg_attribute AS a
    WHERE p.partstrat = 'l' AND a.attrelid = p.partrelid AND a.attnum = p.partattrs[0]
      AND pg_get_expr(c.relpartbound, 0) ~ $one$^FOR VALUES IN \(('([^']|'')*'|[^,']+)\)\Z$one$)
FROM tree
-- This may run for each of thousands of foreign keys. OFFSET 0 keeps the planner from reading a whole catalog each time.
CROSS JOIN LATERAL (SELECT * FROM pg_catalog.pg_partitioned_table WHERE partrelid = tree.oid OFFSET 0) AS p
CROSS JOIN LATERAL (SELECT inhrelid FROM pg_catalog.pg_inherits WHERE inhparent = p.partrelid OFFSET 0) AS i
CROSS JOIN LATERAL (SELECT oid, relpartbound FROM pg_catalog.pg_class WHERE oid = i.inhrelid AND relkind <> 'f' OFFSET 0) AS c
