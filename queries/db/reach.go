package db

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"example.com/hotleaf/plan/sqltext"
)

//go:embed reach.sql
var reachSQL string

var (
	// harmless lists the volatile functions of pg_catalog that change nothing.
	harmless = []string{
		"random", "random_normal", "array_sample", "array_shuffle", "gen_random_uuid", "uuidv4", "uuidv7",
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

// A hazard is something that a statement can reach and a rollback may not undo.
type hazard struct {
	kind    string // volatile, indirect, trigger, foreign write or foreign read
	name    string
	through string // what the statement names that leads to it, or ""
	planned bool   // planning alone can run it
}

func (h hazard) String() string {
	if h.through == "" {
		return h.name
	}
	return h.name + " (through " + h.through + ")"
}

// checkReach refuses, or notes, what the catalog shows behind the statement's names.
func (tx *Tx) checkReach(ctx context.Context, e sqltext.Effects, runs bool) error {
	if !runs {
		e.Targets = nil
	}
	hazards, err := tx.hazards(ctx, e)
	if err != nil {
		return err
	}
	hazards = slices.DeleteFunc(hazards, func(h hazard) bool { return !runs && !h.planned })
	named := map[string][]string{}
	for _, h := range hazards {
		if reason := h.reason(); reason != "" && !tx.policy.AllowVolatile {
			if h.planned {
				return &RefusedError{reason + ". Even planning can run it. Use --allow-volatile if you know it to be safe"}
			}
			return &RefusedError{reason + ". " + planOnly + ", or --allow-volatile if you know it to be safe"}
		}
		if !slices.Contains(named[h.kind], h.name) {
			named[h.kind] = append(named[h.kind], h.name)
		}
	}
	note := func(names []string, format string) {
		if len(names) > 0 {
			tx.caution(fmt.Sprintf(format, brief(names)))
		}
	}
	functions := append(named["volatile"], named["indirect"]...)
	tx.mayHoldLocks = tx.mayHoldLocks || len(functions) > 0
	note(functions, "A rollback may not undo what these functions did: %s.")
	note(named["trigger"], "The write can fire these trigger functions, whose own statements were not checked: %s.")
	note(named["foreign write"], "A rollback may not undo a write to these foreign tables: %s.")
	note(named["foreign read"], "What these foreign tables run at their source was not checked: %s.")
	return nil
}

// reason is why the hazard is refused, or "" if it is only worth a caution.
func (h hazard) reason() string {
	switch h.kind {
	case "volatile":
		return fmt.Sprintf("the function %s is volatile, so a rollback may not undo what it does", h)
	case "indirect":
		return fmt.Sprintf("the function %s runs a query that hotleaf cannot check", h)
	case "foreign write":
		return fmt.Sprintf("%s is a foreign table, so a rollback may not undo a write to it", h)
	default:
		return ""
	}
}

func brief(names []string) string {
	const most = 5
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// hazards takes one round trip. Its savepoint undoes the settings, as the user's are not meant for this query.
func (tx *Tx) hazards(ctx context.Context, e sqltext.Effects) ([]hazard, error) {
	sql := reachSQL
	if tx.conn.major() < 14 {
		sql = strings.ReplaceAll(sql, "p.prosqlbody", "NULL")
	}
	var args [][]byte
	for _, names := range [][]string{e.Functions, e.Attributes, e.Operators, e.Types, e.Relations, e.Targets, e.Schemas, harmless, indirect} {
		args = append(args, []byte(Texts(slices.Compact(slices.Sorted(slices.Values(names))))))
	}
	var batch pgconn.Batch
	before := []string{"SAVEPOINT reach", "SET LOCAL jit = off", "SET LOCAL statement_timeout = " + milliseconds(max(tx.policy.Timeout, DefaultTimeout))}
	for _, statement := range before {
		batch.ExecParams(statement, nil, nil, nil, nil)
	}
	batch.ExecParams(sql, args, nil, nil, nil)
	batch.ExecParams("ROLLBACK TO reach", nil, nil, nil, nil)
	batch.ExecParams("RELEASE reach", nil, nil, nil, nil)
	results, err := tx.conn.pg.ExecBatch(ctx, &batch).ReadAll()
	if err != nil {
		return nil, tx.failure(ctx, err)
	}
	var hazards []hazard
	for _, result := range results {
		for _, row := range result.Rows {
			hazards = append(hazards, hazard{string(row[0]), string(row[1]), string(row[2]), string(row[3]) == "t"})
		}
	}
	return hazards, nil
}
