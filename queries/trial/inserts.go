package trial

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/db"
)

const (
	// sampleRows are read from the table. Every heldOut-th goes into the batch that is inserted, and the rest fill the stand-in tables.
	sampleRows = 20_000
	heldOut    = 20
	// sampleBytes bounds the sample of a table with wide rows, so that the stand-ins fit in the disk that a copy keeps free.
	sampleBytes  = 20 << 20
	insertRounds = 5
)

// An InsertCost is what one inserted row costs, without and with the new indexes.
type InsertCost struct {
	Table             string
	Rows              int64 // in each batch; 0 if nothing was measured
	MSWithout, MSWith float64
	// WAL is in bytes.
	WALWithout, WALWith float64
}

// PerRowJSON writes what one inserted row costs.
func (c InsertCost) PerRowJSON(o doc.Object) {
	o.Figure("ms_per_row_without", plan.Known(c.MSWithout))
	o.Figure("ms_per_row_with", plan.Known(c.MSWith))
	o.Figure("wal_bytes_per_row_without", plan.Known(c.WALWithout))
	o.Figure("wal_bytes_per_row_with", plan.Known(c.WALWith))
}

// InsertCost measures what the indexes among the statements cost on inserts into the table of the first of them.
func (d *Database) InsertCost(ctx context.Context, statements []string) (InsertCost, error) {
	indexes := sqltree.IndexesAmong(statements)
	if len(indexes) == 0 {
		return InsertCost{}, nil
	}
	if _, err := d.Site(ctx); err != nil {
		return InsertCost{}, err
	}
	table := indexes[0].Relation()
	indexes = slices.DeleteFunc(indexes, func(index sqltree.CreateIndex) bool { return index.Relation() != table })
	extensions := lists.Filter(statements, createsExtension().MatchString)
	return d.measureInserts(ctx, table, extensions, indexes)
}

// measureInserts inserts into two small copies of the table, or of its largest partition. Both have the table's indexes, and one has the new ones too.
// In the table itself, even inserts that are rolled back would leave dead rows.
func (d *Database) measureInserts(ctx context.Context, table string, extensions []string, indexes []sqltree.CreateIndex) (InsertCost, error) {
	cost := InsertCost{Table: table}
	leaves, err := d.partitionsOf(ctx, []string{table})
	if err != nil || len(leaves) == 0 {
		return cost, err
	}
	schema := schemaOf(leaves[0])
	create := func(in string) []string {
		schema = in
		return standIns(schema, leaves[0], indexes)
	}
	var inside []string
	// The private server writes no WAL for a table that is new in its transaction, so there the stand-ins are committed first.
	prepare := func() error {
		switch {
		case d.isClone():
			inside = append(extensions, create(schema)...)
			return nil
		case d.isScratch():
			if _, err := d.scratch.Apply(ctx, extensions...); err != nil {
				return err
			}
			return d.scratch.Prepare(ctx, create)
		}
		s, err := d.scriptOf(ctx, extensions)
		if err == nil {
			_, err = d.applyOutside(ctx, s)
		}
		if err != nil {
			return err
		}
		return d.twin.Prepare(ctx, create)
	}
	err = d.rehearse(ctx, prepare, func(r db.Rehearsal) (err error) {
		if d.isScratch() {
			inside, err = db.Select(ctx, r.Tx, pgx.RowTo[string], dropBuiltSQL, db.Ints(d.scratch.Built()), leaves[0], schema+".hotleaf_without")
		}
		if err == nil {
			err = buildEach(ctx, r, inside)
		}
		if err != nil {
			return err
		}
		return timeInserts(ctx, r, schema, &cost)
	})
	if err != nil {
		return InsertCost{}, fmt.Errorf("measuring inserts into %s: %w", table, err)
	}
	return cost, nil
}

// dropBuiltSQL writes the statements that take from the stand-in $3 its copies of the new indexes $1, which a lesson has already built on the table $2.
const dropBuiltSQL = `
	SELECT DISTINCT 'DROP INDEX ' || max(copied.indexrelid)::regclass
	FROM pg_index AS built JOIN pg_index AS copied ON copied.indisunique = built.indisunique
		AND substring(pg_get_indexdef(copied.indexrelid) FROM ' USING .*') = substring(pg_get_indexdef(built.indexrelid) FROM ' USING .*')
	WHERE built.indexrelid = ANY ($1::oid[]) AND built.indrelid = $2::regclass AND copied.indrelid = $3::regclass
	GROUP BY built.indexrelid`

// standIns returns the statements that make the stand-in tables hotleaf_without and hotleaf_with, and hotleaf_batch with the rows to insert.
func standIns(schema, table string, indexes []sqltree.CreateIndex) []string {
	// The table is read once, since another scan may begin elsewhere in it, and the batch must share no key with the stand-ins.
	sample := schema + ".hotleaf_sample"
	part := func(test string) string {
		return fmt.Sprintf("SELECT (whole).* FROM %s WHERE n %% %d %s", sample, heldOut, test)
	}
	limit := fmt.Sprintf("SELECT least(%d, %d + %d / pg_catalog.avg(bytes)) FROM (SELECT pg_catalog.pg_column_size(t.*) AS bytes FROM ONLY %s AS t LIMIT 100) AS first",
		sampleRows, heldOut, sampleBytes, table)
	statements := []string{
		fmt.Sprintf("CREATE TABLE %s AS SELECT t.*::%[2]s AS whole, row_number() OVER () AS n FROM ONLY %[2]s AS t LIMIT (%[3]s)", sample, table, limit),
		"CREATE TABLE " + schema + ".hotleaf_batch AS " + part("= 1"),
	}
	for _, name := range []string{".hotleaf_without", ".hotleaf_with"} {
		statements = append(statements, "CREATE TABLE "+schema+name+" (LIKE "+table+" INCLUDING INDEXES INCLUDING STORAGE)", "INSERT INTO "+schema+name+" "+part("<> 1"))
	}
	for _, index := range indexes {
		statements = append(statements, "CREATE INDEX ON "+schema+".hotleaf_with "+index.Definition)
	}
	return append(statements, "DROP TABLE "+sample)
}

type batch struct {
	MS   float64 `json:"Execution Time"`
	Plan struct {
		WAL float64 `json:"WAL Bytes"`
	}
}

func timeInserts(ctx context.Context, r db.Rehearsal, schema string, cost *InsertCost) error {
	count, err := db.SelectOne[int64](ctx, r.Tx, "SELECT pg_catalog.count(*) FROM "+schema+".hotleaf_batch")
	if err != nil || count == 0 {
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
	cost.Rows = count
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
