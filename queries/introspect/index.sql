-- The definition of the index x, a row of pg_index. It is part of every query that reads indexes.
-- The functions that describe an index wait for a lock on its table. If "locked" is true, they are not called, and '…' stands for an expression.
SELECT (SELECT amname FROM pg_catalog.pg_am WHERE oid = (SELECT relam FROM pg_catalog.pg_class WHERE oid = x.indexrelid)) AS method,
       array_agg(part.sql || (ARRAY['', ' DESC NULLS LAST', ' NULLS FIRST', ' DESC'])[1 + (x.indoption[k - 1] & 3)]) FILTER (WHERE is_key) AS keys,
       coalesce(array_agg(part.sql) FILTER (WHERE NOT is_key), '{}') AS include,
       array_agg(part.class) FILTER (WHERE is_key) AS classes,
       array_agg(part.collation_name) FILTER (WHERE is_key) AS collations,
       CASE WHEN x.indpred IS NULL THEN '' WHEN locked THEN '…' ELSE pg_get_expr(x.indpred, x.indrelid, true) END AS predicate,
       x.indisunique AS "unique"
FROM (
    SELECT k, k <= x.indnkeyatts,
           CASE WHEN locked THEN coalesce(quote_ident(a.attname), '…') ELSE pg_get_indexdef(x.indexrelid, k, true) END,
           -- A class may be the default of another type than the key's, as bpchar_ops is on a varchar. The server then names it in the definition.
           (SELECT CASE WHEN opcdefault AND CASE WHEN opcintype = a.atttypid THEN true
                                                 WHEN locked THEN (SELECT typispreferred OR typtype = 'p' FROM pg_catalog.pg_type WHERE oid = opcintype)
                                                 ELSE strpos(pg_get_indexdef(x.indexrelid), quote_ident(opcname)) = 0 END THEN ''
                        WHEN pg_opclass_is_visible(oid) THEN quote_ident(opcname)
                        ELSE format('%s.%I', opcnamespace::regnamespace, opcname) END
            FROM pg_catalog.pg_opclass WHERE oid = x.indclass[k - 1] LIMIT 1),
           -- 100 is the database's default collation, and 0 is none.
           CASE WHEN x.indcollation[k - 1] IN (0, coalesce(a.attcollation, 100)) THEN '' ELSE x.indcollation[k - 1]::regcollation::text END
    FROM generate_series(1, x.indnatts) AS k
    LEFT JOIN LATERAL (
        SELECT attname, atttypid, attcollation FROM pg_catalog.pg_attribute WHERE (attrelid, attnum) = (x.indrelid, x.indkey[k - 1]) OFFSET 0
    ) AS a ON true
    ORDER BY k
) AS part (k, is_key, sql, class, collation_name)
