-- Every session but this one and parallel workers. pg_blocking_pids holds up the lock manager, so only waiters are asked.
-- query_id is read from the row as JSON, since older servers lack it.
WITH locks AS (
    SELECT pid, granted, locktype, mode, relation, database FROM pg_catalog.pg_locks WHERE NOT granted OR locktype IN ('virtualxid', 'tuple')
),
activity AS (
    SELECT a.*, pg_catalog.to_jsonb(a) AS newer FROM pg_catalog.pg_stat_activity AS a
)
SELECT pg_catalog.json_build_object(
    'pid', a.pid, 'role', a.usename, 'database', a.datname, 'application', a.application_name, 'state', a.state, 'kind', a.backend_type,
    'client', CASE WHEN a.client_port = -1 THEN 'local' ELSE pg_catalog.host(a.client_addr) END, 'started', a.backend_start,
    'here', a.datname = pg_catalog.current_database(),
    'hidden', a.query = '<insufficient privilege>',
    'inTransaction', a.pid IN (SELECT pid FROM locks),
    'sql', a.query,
    -- The server keeps one byte less than the setting, and then drops a character that it has cut in two.
    'cut', pg_catalog.octet_length(a.query) >= pg_catalog.pg_size_bytes(pg_catalog.current_setting('track_activity_query_size')) - 4,
    'queryID', a.newer -> 'query_id',
    'stateMS', extract(epoch FROM pg_catalog.clock_timestamp() - CASE a.state WHEN 'active' THEN a.query_start ELSE a.state_change END) * 1000,
    'transactionMS', extract(epoch FROM pg_catalog.clock_timestamp() - a.xact_start) * 1000,
    'waitKind', a.wait_event_type, 'waitEvent', a.wait_event,
    'lockKind', w.locktype, 'lockMode', w.mode,
    -- One who waits for a row holds that row's tuple lock meanwhile, which names its table.
    'lockTable', (SELECT c.relname FROM locks AS l JOIN pg_catalog.pg_class AS c ON c.oid = l.relation
                  WHERE l.pid = w.pid AND l.database = a.datid AND a.datname = pg_catalog.current_database() ORDER BY l.granted LIMIT 1),
    'blockedBy', CASE WHEN w.pid IS NOT NULL THEN pg_catalog.pg_blocking_pids(a.pid) END)
FROM activity AS a
LEFT JOIN locks AS w ON w.pid = a.pid AND NOT w.granted
WHERE a.pid <> pg_catalog.pg_backend_pid() AND a.backend_type IS DISTINCT FROM 'parallel worker'
