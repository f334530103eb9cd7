-- The query of the view $1, or '' unless the role would get the same rows by running it. A view reads its tables as its owner does.
SELECT CASE WHEN NOT EXISTS (SELECT FROM pg_options_to_table(v.reloptions) WHERE CASE WHEN option_name = 'security_barrier' THEN option_value::bool END)
             AND NOT EXISTS (
                 SELECT FROM pg_catalog.pg_rewrite AS r
                 JOIN pg_catalog.pg_depend AS d ON (d.classid, d.objid, d.refclassid) = (r.tableoid, r.oid, v.tableoid)
                 JOIN pg_catalog.pg_class AS c ON c.oid = d.refobjid
                 WHERE r.ev_class = v.oid
                   AND (c.relrowsecurity OR c.relkind = 'f' OR NOT has_schema_privilege(c.relnamespace, 'USAGE') OR NOT has_table_privilege(c.oid, 'SELECT'))
             )
            THEN rtrim(pg_get_viewdef(v.oid, true), ';') ELSE '' END
FROM pg_catalog.pg_class AS v
WHERE v.oid = $1::text::regclass
