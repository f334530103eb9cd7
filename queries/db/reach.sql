-- What a statement can reach from its names: $1 functions, $2 attributes, $3 operators, $4 types,
-- $5 relations, $6 relations that it writes, $7 schemas. $8 are harmless functions, $9 indirect ones.
-- pg_depend leaves built-in functions out, so stored expressions are searched instead.
-- The tests of $6 spare a read the planning of the branches for writes.
-- An OID below 16384 is built in. No built-in operator, cast or type calls a volatile function.
WITH RECURSIVE schemas AS (
    SELECT oid FROM pg_catalog.pg_namespace
    WHERE nspname = ANY (pg_catalog.current_schemas(true)) OR nspname = ANY ($7::pg_catalog.name[])
),
-- planned: inside a function that the planner may evaluate. written: part of a table's own way of writing.
reached (kind, id, through, planned, written) AS (
    SELECT kind, id, through COLLATE "C", false, false
    FROM (
        SELECT 'function', oid, CASE WHEN provolatile <> 'v' AND oid >= 16384 THEN proname::text ELSE '' END
        FROM pg_catalog.pg_proc
        WHERE proname = ANY ($1::pg_catalog.name[] || $2::pg_catalog.name[]) AND pronamespace IN (SELECT oid FROM schemas)
          AND (proname = ANY ($1) OR pronargs > 0 AND pronargs - pronargdefaults <= 1)
        UNION ALL
        SELECT 'function', oprcode::oid, 'the operator ' || oprname::text FROM pg_catalog.pg_operator
        WHERE oprname = ANY ($3::pg_catalog.name[]) AND oid >= 16384 AND oprnamespace IN (SELECT oid FROM schemas)
        UNION ALL
        SELECT 'type', oid, 'the type ' || typname::text FROM pg_catalog.pg_type
        WHERE typname = ANY ($4::pg_catalog.name[] || $1 || $2) AND typnamespace IN (SELECT oid FROM schemas)
        UNION ALL
        SELECT 'read', pg_catalog.to_regclass(name)::oid, name FROM pg_catalog.unnest($5::text[]) AS name
        UNION ALL
        SELECT 'write', pg_catalog.to_regclass(name)::oid, name FROM pg_catalog.unnest($6::text[]) AS name
    ) AS named (kind, id, through)
    WHERE id IS NOT NULL
    UNION
    SELECT next.kind, next.id, r.through, r.planned OR next.planned, r.written OR r.kind = 'write' AND next.kind <> 'read'
    FROM reached AS r, LATERAL (
        SELECT CASE WHEN found[1] = 'resulttype' THEN 'type' WHEN found[1] <> 'relid' THEN 'function'
                    WHEN r.kind = 'write' AND stored.writes THEN 'write' ELSE 'read' END,
               found[2]::oid, stored.planned
        FROM (
            SELECT pg_catalog.concat(w.ev_action, w.ev_qual), true, false FROM pg_catalog.pg_rewrite AS w
            WHERE w.ev_class = r.id AND (r.kind = 'write' OR r.kind = 'read' AND w.ev_type = '1')
              AND (SELECT relkind FROM pg_catalog.pg_class WHERE oid = r.id) <> 'm'
            UNION ALL
            SELECT pg_catalog.concat(y.polqual, CASE WHEN r.kind = 'write' THEN y.polwithcheck END), false, false FROM pg_catalog.pg_policy AS y
            WHERE y.polrelid = r.id AND (r.kind = 'write' OR r.kind = 'read' AND y.polcmd IN ('r', '*'))
              AND (SELECT relrowsecurity FROM pg_catalog.pg_class WHERE oid = r.id)
            UNION ALL
            SELECT adbin::text, false, false FROM pg_catalog.pg_attrdef WHERE $6 <> '{}' AND r.kind = 'write' AND adrelid = r.id
            UNION ALL
            SELECT conbin::text, false, false FROM pg_catalog.pg_constraint WHERE $6 <> '{}' AND r.kind = 'write' AND conrelid = r.id
            UNION ALL
            SELECT conbin::text, false, false FROM pg_catalog.pg_constraint WHERE r.kind = 'type' AND contypid = r.id
            UNION ALL
            SELECT tgqual::text, false, false FROM pg_catalog.pg_trigger WHERE $6 <> '{}' AND r.kind = 'write' AND tgrelid = r.id
            UNION ALL
            SELECT pg_catalog.concat(p.proargdefaults, p.prosqlbody), false, p.provolatile <> 'v' FROM pg_catalog.pg_proc AS p
            WHERE r.kind = 'function' AND r.id >= 16384 AND p.oid = r.id
        ) AS stored (tree, writes, planned),
        pg_catalog.regexp_matches(stored.tree, ':(funcid|opfuncid|aggfnoid|winfnoid|relid|resulttype) ([0-9]+)', 'g') AS found
        WHERE found[1] <> 'resulttype' OR found[2]::oid >= 16384
        UNION ALL
        -- A function can be declared stable and call anything.
        SELECT 'function', called.oid, p.provolatile <> 'v'
        FROM pg_catalog.pg_proc AS p, pg_catalog.pg_proc AS called
        WHERE r.kind = 'function' AND r.id >= 16384 AND p.oid = r.id AND called.proname = ANY (ARRAY(
            SELECT (CASE WHEN word[2] = '' THEN pg_catalog.lower(word[1]) ELSE word[1] END)::name
            FROM pg_catalog.regexp_matches(p.prosrc, '([\w$]+)("?)\s*\(', 'g') AS word))
        UNION ALL
        SELECT 'function', pg_catalog.unnest(ARRAY[aggtransfn, aggfinalfn, aggcombinefn, aggserialfn, aggdeserialfn,
                                                   aggmtransfn, aggminvtransfn, aggmfinalfn])::oid, false
        FROM pg_catalog.pg_aggregate WHERE r.kind = 'function' AND r.id >= 16384 AND aggfnoid::oid = r.id
        UNION ALL
        SELECT 'function', castfunc, false FROM pg_catalog.pg_cast
        WHERE r.kind IN ('type', 'column') AND oid >= 16384
          AND (r.kind = 'type' AND casttarget = r.id OR castcontext <> 'e' AND r.id IN (castsource, casttarget))
        UNION ALL
        SELECT 'type', pg_catalog.unnest(ARRAY[typbasetype, typelem]), false FROM pg_catalog.pg_type
        WHERE r.kind = 'type' AND r.id >= 16384 AND oid = r.id
        UNION ALL
        SELECT CASE r.kind WHEN 'write' THEN 'type' ELSE 'column' END, atttypid, false FROM pg_catalog.pg_attribute
        WHERE r.kind IN ('read', 'write') AND attrelid = r.id AND atttypid >= 16384
        UNION ALL
        SELECT 'function', tgfoid, false FROM pg_catalog.pg_trigger
        WHERE $6 <> '{}' AND r.kind = 'write' AND tgrelid = r.id AND NOT tgisinternal AND tgenabled <> 'D'
        UNION ALL
        -- A foreign key that cascades, or sets its columns, writes the table that has it.
        SELECT 'write', conrelid, false FROM pg_catalog.pg_constraint
        WHERE $6 <> '{}' AND r.kind = 'write' AND (confdeltype IN ('c', 'n', 'd') OR confupdtype IN ('c', 'n', 'd'))
          AND oid = ANY (ARRAY(SELECT tgconstraint FROM pg_catalog.pg_trigger WHERE tgrelid = r.id)) AND confrelid = r.id
        UNION ALL
        -- A partition that is only read matters only if it is foreign.
        SELECT CASE r.kind WHEN 'write' THEN 'write' ELSE 'partition' END, inhrelid, false FROM pg_catalog.pg_inherits
        WHERE (r.kind = 'write' OR r.kind IN ('read', 'partition') AND EXISTS (SELECT FROM pg_catalog.pg_foreign_table)) AND inhparent = r.id
    ) AS next (kind, id, planned)
    WHERE next.id <> 0
)
SELECT kind, name, CASE WHEN through <> name THEN through ELSE '' END, planned
FROM (
    SELECT CASE WHEN p.prorettype = 'pg_catalog.trigger'::regtype THEN 'trigger' WHEN p.provolatile = 'v' THEN 'volatile' ELSE 'indirect' END,
           p.proname::text, r.through, r.planned OR p.provolatile <> 'v'
    FROM reached AS r, LATERAL (SELECT * FROM pg_catalog.pg_proc WHERE oid = r.id OFFSET 0) AS p
    WHERE r.kind = 'function' AND (p.provolatile = 'v' OR p.proname = ANY ($9::pg_catalog.name[]))
      AND p.proargtypes[0] IS DISTINCT FROM 'pg_catalog.internal'::regtype::oid
      AND NOT (p.oid < 16384 AND (p.proname = ANY ($8::pg_catalog.name[]) OR r.written AND p.proname IN ('nextval', 'pg_notify')))
    UNION
    SELECT CASE r.kind WHEN 'write' THEN 'foreign write' ELSE 'foreign read' END, r.id::regclass::text, r.through, false
    FROM reached AS r JOIN pg_catalog.pg_foreign_table AS f ON f.ftrelid = r.id
    WHERE r.kind IN ('read', 'write', 'partition')
) AS hazards (kind, name, through, planned)
ORDER BY planned DESC, 3, name
