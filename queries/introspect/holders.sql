-- What keeps VACUUM from removing dead rows in this database, the oldest first. Every role may see a session's transaction IDs.
WITH holders (kind, name, role, since, horizon, own) AS (
    -- A process without a database sends to a standby, whose feedback holds rows in all of them. A running VACUUM holds none.
    SELECT CASE WHEN datid IS NULL THEN 'standby' ELSE 'session' END, pid::text, usename, xact_start,
        CASE WHEN backend_xmin IS NULL OR age(backend_xid) > age(backend_xmin) THEN backend_xid ELSE backend_xmin END, backend_xid
    FROM pg_catalog.pg_stat_activity
    WHERE (datname = current_database() OR datid IS NULL) AND pid <> pg_backend_pid()
      AND pid NOT IN (SELECT pid FROM pg_catalog.pg_stat_progress_vacuum)
    UNION ALL
    SELECT 'prepared', gid, owner, prepared, transaction, transaction FROM pg_catalog.pg_prepared_xacts WHERE database = current_database()
    UNION ALL
    SELECT 'slot', slot_name::text, NULL, NULL, xmin, NULL FROM pg_catalog.pg_replication_slots
)
SELECT json_build_object('kind', kind, 'name', name, 'role', role, 'since', since, 'age', later), horizon::text
FROM holders, LATERAL (SELECT age(horizon) - CASE WHEN horizon = own THEN 1 ELSE 0 END) AS counted (later)
WHERE later > 0
-- A snapshot is as old as the oldest transaction that was open when it was taken, and that one is the cause.
ORDER BY age(horizon) DESC, (horizon = own) IS TRUE DESC, since, name
