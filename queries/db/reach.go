package db

import (
	"context"
	_ "embed"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/sqleffects"
)

var (
	//go:embed reach.sql
	reachSQL string
	//go:embed operators.sql
	operatorsSQL string
	//go:embed plain.sql
	plainSQL string
)

var (
	// harmless lists the volatile functions of pg_catalog that change nothing.
	harmless = []string{
		"random", "random_normal", "array_sample", "array_shuffle", "gen_random_uuid", "uuidv4", "uuidv7",
		"timezone", // AT TIME ZONE, whose form for timetz is volatile before PostgreSQL 15
		"clock_timestamp", "timeofday", "pg_sleep", "pg_sleep_for", "pg_sleep_until",
		"pg_relation_size", "pg_table_size", "pg_indexes_size", "pg_total_relation_size", "pg_database_size",
		"pg_partition_tree", "pg_partition_ancestors", "pg_is_in_recovery", "pg_lock_status", "pg_blocking_pids",
	}
	// indirect lists functions that are declared stable, yet run a query or read a view that a string names.
	indirect = []string{
		"table_to_xml", "table_to_xml_and_xmlschema", "schema_to_xml", "schema_to_xml_and_xmlschema",
		"database_to_xml", "database_to_xml_and_xmlschema",
		"crosstab", "crosstab2", "crosstab3", "crosstab4", "connectby", "xpath_table",
	}
)

// What a write does to a table. Each can run all that the one before it can.
const (
	deletes = iota
	updates
	inserts
)

// A narrowing is what a search of the catalog may leave out.
type narrowing struct {
	write             int
	operators         []string // OIDs of those that cannot apply
	functions, bodies []string // OIDs, and the text in which to look for their calls
}

// hazards lists what a statement can reach. The first search goes by names alone, in one round trip, and so may find too much.
// If it finds a volatile call, a second search leaves out what cannot apply. That result counts only if none of the functions
// that it still finds could reach what was left out.
func (tx *Tx) hazards(ctx context.Context, e sqleffects.Effects) ([]hazard, error) {
	plain, err := tx.isPlainRead(ctx, e)
	if err != nil || plain {
		return nil, err
	}
	wide, err := tx.reach(ctx, e, narrowing{write: inserts})
	if err != nil || !slices.ContainsFunc(wide, hazard.isCall) {
		return wide, err
	}
	narrow := narrowing{write: writeOf(e)}
	if slices.ContainsFunc(wide, hazard.isBehindOperator) {
		narrow.operators, err = tx.idleOperators(ctx, e, wide)
		if err != nil {
			return nil, err
		}
	}
	narrow.readBodies(wide, func(body sqleffects.Body) string { return body.Code })
	found := wide
	if narrow.narrows() {
		found, err = tx.reach(ctx, e, narrow)
	}
	// A function that runs strings may get them from any other, and one that writes may write this very table.
	if err != nil || !slices.ContainsFunc(found, func(h hazard) bool { return h.undoes(narrow) }) {
		return found, err
	}
	narrow.write = inserts
	if slices.ContainsFunc(wide, hazard.runsStrings) {
		narrow.readBodies(wide, func(body sqleffects.Body) string { return body.Uncommented })
	}
	if !narrow.narrows() {
		return wide, nil
	}
	return tx.reach(ctx, e, narrow)
}

// isPlainRead reports whether a statement can reach nothing that anyone has defined but its tables, as most cannot.
func (tx *Tx) isPlainRead(ctx context.Context, e sqleffects.Effects) (bool, error) {
	if len(e.Targets) > 0 {
		return false, nil
	}
	rows, err := tx.askCatalog(ctx, plainSQL, set(slices.Concat(e.Functions, e.Attributes)), set(e.Operators), set(e.Types), set(e.Relations), Texts(indirect))
	return err == nil && string(rows[0][0]) == "t", err
}

func writeOf(e sqleffects.Effects) int {
	switch {
	case len(e.Targets) == 0 || !e.NoDefaults:
		return inserts
	case e.OnlyDeletes:
		return deletes
	default:
		return updates
	}
}

func (n *narrowing) narrows() bool {
	return n.write != inserts || len(n.operators) > 0 || len(n.functions) > 0
}

func (n *narrowing) readBodies(reached []hazard, text func(sqleffects.Body) string) {
	n.functions, n.bodies = nil, nil
	for _, h := range reached {
		if h.source == "" || slices.Contains(n.functions, h.id) {
			continue
		}
		if body := text(h.body()); body != h.source {
			n.functions, n.bodies = append(n.functions, h.id), append(n.bodies, body)
		}
	}
}

func (h hazard) runsStrings() bool {
	return h.isFunction() && h.body().Dynamic
}

// undoes reports whether a function may reach what the narrowing left out.
func (h hazard) undoes(n narrowing) bool {
	return h.runsStrings() || n.write != inserts && h.source != "" && h.body().Writes
}

func (h hazard) isBehindOperator() bool { return strings.HasPrefix(h.through, "the operator ") }

var word = lazyregexp.New(`[\pL\d_]+`)

// idleOperators takes each word of a body for a type, a table and a function, since the body may use the operator too.
func (tx *Tx) idleOperators(ctx context.Context, e sqleffects.Effects, reached []hazard) ([]string, error) {
	names := slices.Concat(e.Functions, e.Attributes)
	for _, h := range reached {
		if h.kind == "trigger" {
			return nil, nil // its rows have types that nothing names
		}
		if h.isFunction() && !h.isBehindOperator() {
			text := h.body().Uncommented
			names = append(names, h.name)
			names = append(names, word().FindAllString(text+" "+strings.ToLower(text), -1)...)
		}
	}
	rows, err := tx.askCatalog(ctx, operatorsSQL, set(names), set(e.Types), set(e.Operators), set(e.Relations), set(e.Schemas))
	var ids []string
	for _, row := range rows {
		ids = append(ids, string(row[0]))
	}
	return ids, err
}

func (tx *Tx) reach(ctx context.Context, e sqleffects.Effects, n narrowing) ([]hazard, error) {
	sql := reachSQL
	if tx.conn.major() < 14 {
		sql = strings.ReplaceAll(sql, "p.prosqlbody", "NULL")
	}
	var fields, relations []string
	for _, field := range e.RowFields {
		fields, relations = append(fields, field.Name), append(relations, field.Relation)
	}
	attributes := slices.DeleteFunc(distinct(e.Attributes), func(name string) bool { return slices.Contains(fields, name) })
	rows, err := tx.askCatalog(ctx, sql,
		set(e.Functions), Texts(attributes), set(e.Operators), set(e.Types), set(e.Relations), set(e.Targets), set(e.Schemas),
		Texts(harmless), Texts(indirect), Texts(fields), Texts(relations), strconv.FormatBool(tx.policy.AllowWrites),
		strconv.Itoa(n.write), Texts(n.operators), Texts(n.functions), Texts(n.bodies))
	var hazards []hazard
	for _, row := range rows {
		hazards = append(hazards, hazard{
			kind: string(row[0]), name: string(row[1]), through: string(row[2]), planned: string(row[3]) == "t",
			id: string(row[4]), schema: string(row[5]), source: string(row[6]),
		})
	}
	return hazards, err
}

func distinct(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

// set writes names as an array parameter, each once.
func set(names []string) string { return Texts(distinct(names)) }

// askCatalog takes one round trip. Its savepoint undoes the settings, as the user's are not meant for this query.
func (tx *Tx) askCatalog(ctx context.Context, sql string, args ...string) ([][][]byte, error) {
	timeout := max(tx.policy.Timeout, DefaultTimeout)
	var batch pgconn.Batch
	for _, statement := range []string{"SAVEPOINT reach", "SET LOCAL jit = off", "SET LOCAL statement_timeout = " + milliseconds(timeout)} {
		batch.ExecParams(statement, nil, nil, nil, nil)
	}
	batch.ExecParams(sql+OwnMark, textArgs(args...), nil, nil, nil)
	batch.ExecParams("ROLLBACK TO reach", nil, nil, nil, nil)
	batch.ExecParams("RELEASE reach", nil, nil, nil, nil)
	results, err := tx.execBatch(ctx, timeout, &batch)
	if err != nil {
		return nil, err
	}
	var rows [][][]byte
	for _, result := range results {
		rows = append(rows, result.Rows...)
	}
	return rows, nil
}
