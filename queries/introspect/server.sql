-- The server's extensions, and the functions that are named in $1.
SELECT json_build_object(
    'standby', pg_is_in_recovery(),
    'search_path', (SELECT nullif(string_agg(quote_ident(name), ', '), 'public') FROM unnest(current_schemas(false)) AS name),
    'extensions', (
        SELECT json_object_agg(e.extname, CASE WHEN n.nspname = ANY (current_schemas(true)) THEN '' ELSE quote_ident(n.nspname) END)
        FROM pg_catalog.pg_extension AS e JOIN pg_catalog.pg_namespace AS n ON n.oid = e.extnamespace
    ),
    'functions', (
        SELECT json_agg(json_build_object(
            'name', proname,
            'arguments', string_to_array(oidvectortypes(proargtypes), ', '),
            'result', format_type(prorettype, NULL),
            -- timezone(text, timetz) is marked volatile before PostgreSQL 15, only because it reads the clock for today's offset.
            'volatility', CASE WHEN provolatile = 'i' THEN 'immutable'
                               WHEN provolatile = 's' OR oid = 'pg_catalog.timezone(pg_catalog.text, pg_catalog.timetz)'::regprocedure THEN 'stable' ELSE 'volatile' END,
            'builtin', pronamespace = 'pg_catalog'::regnamespace,
            'interpreted', oid >= 16384 AND prolang NOT IN (SELECT oid FROM pg_catalog.pg_language WHERE lanname IN ('c', 'internal'))
        ) ORDER BY oid)
        FROM pg_catalog.pg_proc WHERE proname = ANY ($1::name[]) AND (prokind = 'f' OR pronargs = 0 OR proargtypes[0] = 'integer'::regtype)
    )
)
