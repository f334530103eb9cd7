package trial

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/tune"
)

const (
	// The table's stand-ins have sampleRows, less every heldOut-th, which are what is inserted.
	sampleRows   = 20_000
	heldOut      = 20
	insertRounds = 5
)

// InsertCost inserts into two small copies of the table, with its indexes, of which one has the candidate's too.
// In the table itself, even inserts that are rolled back would leave dead rows.
func (w *workshop) InsertCost(ctx context.Context, statements []string) (cost tune.InsertCost, err error) {
	indexes := tune.IndexesAmong(statements)
	if len(indexes) == 0 {
		return cost, nil
	}
	cost.Table = indexes[0].Relation()
	indexes = slices.DeleteFunc(indexes, func(index sqltree.CreateIndex) bool { return index.Relation() != cost.Table })
	leaves, err := w.leavesOf(ctx, []string{cost.Table})
	if err != nil || len(leaves) == 0 {
		return cost, err
	}
	schema, inside := schemaOf(leaves[0]), []string(nil)
	err = w.rehearse(ctx, func() error {
		s, err := w.scriptOf(ctx, slices.DeleteFunc(slices.Clone(statements), func(s string) bool { return !createsExtension.MatchString(s) }))
		if err == nil {
			_, err = w.applyOutside(ctx, s)
		}
		if err != nil || w.copy == nil {
			inside = append(s.inside, standIns(schema, leaves[0], indexes)...)
			return err
		}
		// The private server writes no log for a table that is new in its transaction.
		return w.copy.Prepare(ctx, func(own string) []string {
			schema = own
			return standIns(schema, leaves[0], indexes)
		})
	}, func(r db.Rehearsal) error {
		err := buildEach(ctx, r, inside)
		if err != nil {
			return err
		}
		return w.timeInserts(ctx, r, schema, &cost)
	})
	if err != nil {
		return tune.InsertCost{}, fmt.Errorf("measuring inserts into %s: %w", cost.Table, err)
	}
	return cost, nil
}

// standIns returns the statements that make hotleaf_without, hotleaf_with and hotleaf_batch.
func standIns(schema, table string, indexes []sqltree.CreateIndex) []string {
	part := func(test string) string {
		return fmt.Sprintf(`SELECT (whole).* FROM (SELECT t.*::%[1]s AS whole, row_number() OVER () AS n FROM ONLY %[1]s AS t LIMIT %[2]d) AS sample WHERE n %% %[3]d %[4]s`,
			table, sampleRows, heldOut, test)
	}
	statements := []string{"CREATE TABLE " + schema + ".hotleaf_batch AS " + part("= 1")}
	for _, name := range []string{".hotleaf_without", ".hotleaf_with"} {
		statements = append(statements, "CREATE TABLE "+schema+name+" (LIKE "+table+" INCLUDING INDEXES INCLUDING STORAGE)", "INSERT INTO "+schema+name+" "+part("<> 1"))
	}
	for _, index := range indexes {
		statements = append(statements, "CREATE INDEX ON "+schema+".hotleaf_with "+index.Definition)
	}
	return statements
}

type batch struct {
	MS   float64 `json:"Execution Time"`
	Plan struct {
		WAL float64 `json:"WAL Bytes"`
	}
}

func (w *workshop) timeInserts(ctx context.Context, r db.Rehearsal, schema string, cost *tune.InsertCost) error {
	counts, err := db.Select(ctx, r.Tx, pgx.RowTo[int64], "SELECT pg_catalog.count(*) FROM "+schema+".hotleaf_batch")
	if err != nil || counts[0] == 0 {
		return err
	}
	var ms, wal [2][]float64
	// The sides take turns at going first. Round 0 warms both up.
	for turn := range 2 * (1 + insertRounds) {
		side := (turn + turn/2) % 2
		b, err := insertOnce(ctx, r, "INSERT INTO "+schema+[]string{".hotleaf_without", ".hotleaf_with"}[side]+" TABLE "+schema+".hotleaf_batch")
		if err != nil {
			return err
		}
		if turn >= 2 {
			ms[side] = append(ms[side], b.MS)
		}
		wal[side] = append(wal[side], b.Plan.WAL)
	}
	cost.Rows = counts[0]
	rows := float64(cost.Rows)
	median := func(batches []float64) float64 { return slices.Sorted(slices.Values(batches))[insertRounds/2] }
	cost.MSWithout, cost.MSWith = median(ms[0])/rows, median(ms[1])/rows
	// The leanest batch has the fewest page splits and full-page images, which fall on either side by chance.
	cost.WALWithout, cost.WALWith = slices.Min(wal[0])/rows, slices.Min(wal[1])/rows
	return nil
}

func insertOnce(ctx context.Context, r db.Rehearsal, sql string) (batch, error) {
	var plans [1]batch
	err := r.Attempt(ctx, func() error {
		raw, err := r.Explain(ctx, db.Call{Query: queries.Query{Main: sqltext.Bound{SQL: sql}}}, db.Detail{NoTiming: true})
		if err != nil {
			return err
		}
		return json.Unmarshal(raw, &plans)
	})
	return plans[0], err
}
