-- For each name in $1, the table at the top of its partition tree, or null if that is no table whose rows are stored here.
WITH asked AS (
    SELECT position, coalesce(pg_catalog.pg_partition_root(found), found) AS root
    FROM pg_catalog.unnest($1::pg_catalog.text[]) WITH ORDINALITY AS asked (name, position), pg_catalog.to_regclass(name) AS found
), foreign_keys AS (
    SELECT k.conrelid, k.confrelid, k.confdeltype, pg_catalog.json_build_object(
        'table', k.conrelid::pg_catalog.regclass::pg_catalog.text, 'columns', pg_catalog.array_agg(own.attname ORDER BY pair.position),
        'parent', k.confrelid::pg_catalog.regclass::pg_catalog.text, 'keys', pg_catalog.array_agg(theirs.attname ORDER BY pair.position)) AS description
    FROM pg_catalog.pg_constraint AS k
    CROSS JOIN ROWS FROM (pg_catalog.unnest(k.conkey), pg_catalog.unnest(k.confkey)) WITH ORDINALITY AS pair (own, theirs, position)
    JOIN pg_catalog.pg_attribute AS own ON own.attrelid = k.conrelid AND own.attnum = pair.own
    JOIN pg_catalog.pg_attribute AS theirs ON theirs.attrelid = k.confrelid AND theirs.attnum = pair.theirs
    WHERE $2 AND k.contype = 'f' AND k.conparentid = 0 AND ARRAY[k.conrelid, k.confrelid] && ARRAY(SELECT root::pg_catalog.oid FROM asked)
    GROUP BY k.oid, k.conrelid, k.confrelid, k.confdeltype
)
SELECT pg_catalog.json_agg(CASE WHEN c.relkind IN ('r', 'p', 'm') THEN pg_catalog.json_build_object(
    'sql', root::pg_catalog.text,
    'columns', ARRAY(
        SELECT pg_catalog.json_build_object('name', a.attname, 'category', t.typcategory)
        FROM pg_catalog.pg_attribute AS a JOIN pg_catalog.pg_type AS t ON t.oid = a.atttypid
        WHERE $2 AND a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum),
    -- The columns of an index's expressions are known only from its dependencies.
    'unique', ARRAY(
        SELECT pg_catalog.to_json(ARRAY(
            SELECT a.attname FROM pg_catalog.pg_attribute AS a
            WHERE a.attrelid = c.oid AND a.attnum > 0 AND (a.attnum = ANY ((x.indkey::pg_catalog.int2[])[0:x.indnkeyatts - 1]) OR x.indexprs IS NOT NULL AND EXISTS (
                SELECT FROM pg_catalog.pg_depend AS d
                WHERE d.classid = 'pg_catalog.pg_class'::pg_catalog.regclass AND d.objid = x.indexrelid AND d.refobjid = c.oid AND d.refobjsubid = a.attnum))
            ORDER BY pg_catalog.array_position(x.indkey::pg_catalog.int2[], a.attnum), a.attnum))
        FROM pg_catalog.pg_index AS x WHERE $2 AND x.indrelid = c.oid AND x.indisunique ORDER BY x.indnkeyatts, x.indexrelid),
    'parents', ARRAY(SELECT description FROM foreign_keys WHERE conrelid = c.oid),
    'blockers', ARRAY(SELECT description FROM foreign_keys WHERE confrelid = c.oid AND confdeltype IN ('a', 'r'))
) END ORDER BY position)
FROM asked LEFT JOIN pg_catalog.pg_class AS c ON c.oid = root
