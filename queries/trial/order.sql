-- The session's settings, and the OIDs of the relations in $1 (schemas) and $2 (names), in $3 and in $4.
-- pg_settings lacks an application's settings, so those are sought among the role's, the database's and the names in $5.
SELECT pg_catalog.json_build_object(
    'Settings', (
        SELECT pg_catalog.json_object_agg(name, setting) FROM (
            SELECT name, setting FROM pg_catalog.pg_settings WHERE context = 'user' AND name <> 'search_path' AND (name NOT LIKE '%.%' OR source <> 'default')
            UNION
            SELECT 'search_path', coalesce(pg_catalog.string_agg(pg_catalog.quote_ident(schema), ', '), '') FROM pg_catalog.unnest(pg_catalog.current_schemas(false)) AS schema
            UNION
            SELECT name, pg_catalog.current_setting(name, true) FROM (
                SELECT pg_catalog.split_part(pg_catalog.unnest(setconfig), '=', 1) FROM pg_catalog.pg_db_role_setting WHERE setrole IN (0, pg_catalog.quote_ident(session_user)::regrole::oid)
                UNION SELECT pg_catalog.unnest($5::text[])
            ) AS given (name)
            -- A module's own may be for superusers alone to read.
            WHERE name LIKE '%.%' AND pg_catalog.split_part(name, '.', 1) !~ '^(pg_|auto_explain$|pgaudit$|rds$|cloudsql$|supautils$)'
        ) AS settings WHERE setting IS NOT NULL
    ),
    'Schemas', pg_catalog.current_schemas(true),
    'Scanned', ARRAY(
        SELECT coalesce(c.oid, 0)::int8 FROM ROWS FROM (pg_catalog.unnest($1::name[]), pg_catalog.unnest($2::name[])) WITH ORDINALITY AS wanted (schema, name, place)
        LEFT JOIN pg_catalog.pg_namespace AS n ON n.nspname = wanted.schema
        LEFT JOIN pg_catalog.pg_class AS c ON c.relname = wanted.name AND c.relnamespace = n.oid ORDER BY place),
    'Named', ARRAY(SELECT coalesce(pg_catalog.to_regclass(name)::oid, 0)::int8 FROM pg_catalog.unnest($3::text[]) AS name),
    'Written', ARRAY(SELECT coalesce(pg_catalog.to_regclass(name)::oid, 0)::int8 FROM pg_catalog.unnest($4::text[]) AS name)
)
