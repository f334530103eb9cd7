package propose

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/queries/db"
)

const (
	pageBytes    = 8192
	unknownWidth = 24
)

// A shape is what the size of an index depends on. HypoPG's sizes are not used, since they know nothing of deduplication.
type shape struct {
	method   string // "" for a B-tree
	rows     float64
	width    float64 // the bytes of one entry's values
	distinct float64 // how many different entries there are
	// deduplicated is true of a B-tree that stores equal keys once, with a list of their rows.
	deduplicated bool
}

// bytes follows the layout of a freshly built index.
func (s shape) bytes() int64 {
	const (
		header, linePointer, rowPointer = 8, 4, 6
		longestList                     = 808         // a build cuts a list of rows at a tenth of a page
		leafBytes                       = 0.9 * 8152  // the default fillfactor, of what a page has room for
		bucketBytes                     = 0.66 * 8152 // a hash index is built for 75%, and its buckets are rounded up
		rowsPerRange                    = 1000
	)
	entry := header + 8*math.Ceil(s.width/8) + linePointer
	total, perPage := s.rows*entry, leafBytes
	switch {
	case s.method == "brin":
		total = 2 * entry * s.rows / rowsPerRange
	case s.method == "hash":
		total, perPage = s.rows*(header+8+linePointer), bucketBytes
	case s.deduplicated:
		// A key that has one row needs no list. Where keys have few rows each, many have just one.
		perKey := s.rows / max(1, s.distinct)
		listed := s.rows * min(1, 2*(perKey-1)/perKey)
		lists := s.distinct + s.rows*rowPointer/max(entry, longestList-entry)*min(1, perKey*rowPointer/longestList)
		total = min(total, lists*entry+listed*(rowPointer+3/max(1, perKey)))
	}
	leaves := math.Ceil(total / perPage)
	above := math.Ceil((leaves - 1) * entry / (0.7 * pageBytes))
	return pageBytes * int64(1+max(1, leaves)+above)
}

// tableOf returns an index's table, with the rows of those of its partitions that the queries read.
func (w *search) tableOf(index catalog.Index) (root catalog.Table) {
	leaves := map[catalog.Name]catalog.Table{}
	for _, q := range w.queries {
		for _, t := range q.Run.Facts.Tables {
			if t.Name == index.Table && len(t.Columns) >= len(root.Columns) {
				root = t
			} else if t.Root == index.Table && !t.Partitioned {
				leaves[t.Name] = t
			}
		}
	}
	var rows float64
	for _, leaf := range leaves {
		rows += rowsIn(leaf)
	}
	root.EstimatedRows = max(rows, rowsIn(root))
	return root
}

// rowsIn scales the last count to the table's present size, as the planner does. The counter of live rows can be far off.
func rowsIn(t catalog.Table) float64 {
	if t.EstimatedRows <= 0 || t.Pages <= 0 {
		return max(t.EstimatedRows, float64(t.LiveRows))
	}
	return t.EstimatedRows * float64(t.Bytes/pageBytes) / float64(t.Pages)
}

// shapeOf goes by the statistics of the table, and takes its columns to be independent.
func shapeOf(index catalog.Index, t catalog.Table) shape {
	s := shape{rows: t.EstimatedRows * (1 - index.Omitted), distinct: 1, deduplicated: index.IsBTree() && len(index.Include) == 0}
	if !index.IsBTree() {
		s.method = index.Method
	}
	for _, text := range index.Columns() {
		c := columnIn(text, t.Columns)
		s.width, s.deduplicated = s.width+c.Width, s.deduplicated && hasEqualImages(c.Type)
		if c.Analyzed() {
			s.distinct *= max(1, c.Distinct)
		} else {
			s.distinct = s.rows
		}
	}
	s.distinct = min(s.distinct, s.rows)
	return s
}

// hasEqualImages reports whether equal values of a type have the same bytes, without which a B-tree cannot deduplicate.
func hasEqualImages(typeName string) bool {
	name, _, _ := strings.Cut(typeName, "(")
	isContainer := strings.HasSuffix(typeName, "[]") || strings.HasSuffix(name, "range")
	return !isContainer && !slices.Contains([]string{"numeric", "real", "double precision", "jsonb", "interval", "citext"}, name)
}

// columnIn returns the column that a key is. For an expression it returns the first column that it names, whose statistics are a fair guess.
func columnIn(key string, columns []catalog.Column) catalog.Column {
	tokens, _ := sqltext.Tokens(key) // it is hotleaf's own
	for _, token := range tokens {
		at := slices.IndexFunc(columns, func(c catalog.Column) bool { return key[token.Start:token.End] == sqltext.Identifier(c.Name) })
		if at < 0 || columns[at].Width == 0 {
			continue
		}
		c := columns[at]
		if len(tokens) > 1 && strings.HasPrefix(c.Type, "json") {
			c.Width, c.Type = min(c.Width, unknownWidth), "text" // the key is one member of it
		}
		return c
	}
	return catalog.Column{Width: unknownWidth}
}

// sampleSQL counts the entries that some pages of a table would give an index. No value leaves the server.
// A row has a header of 24 bytes, and then lays out its values as an entry does.
const sampleSQL = `
	SELECT coalesce(pg_catalog.sum(n), 0)::float8, pg_catalog.count(*)::float8, (pg_catalog.count(*) FILTER (WHERE n = 1))::float8,
	       coalesce(pg_catalog.sum(bytes), 0)::float8, coalesce(pg_catalog.min(types), '{}')
	FROM (
		SELECT pg_catalog.count(*) AS n, pg_catalog.sum((pg_catalog.pg_column_size(ROW(%[1]s)) - 24 + 7) / 8 * 8) AS bytes,
		       pg_catalog.min(ARRAY[%[2]s]) AS types
		FROM %[3]s TABLESAMPLE SYSTEM (%[4]g) REPEATABLE (1) WHERE %[5]s GROUP BY %[6]s
	) AS entries`

// A sample is what sampleSQL returns.
type sample struct {
	Rows, Distinct, Singles, Bytes float64
	Share                          float64 `db:"-"` // of the table's pages
	Types                          []string
}

// sampleSize corrects a B-tree's size for what the statistics do not tell: the values of an expression, the rows that pass
// a predicate, and keys that depend on each other. If the table cannot be sampled, the size from the statistics stands.
func (w *search) sampleSize(ctx context.Context, x *candidate) {
	t := w.tableOf(x.Index)
	mayReadRows := !t.RowSecurity && !w.Request.NoAnalyze
	if x.sampled || !x.IsBTree() || !mayReadRows {
		return
	}
	x.sampled = true
	found, err := db.Get(ctx, w.Site.Conn, w.Site.LookUpPolicy(w.Request), func(tx *db.Tx) (sample, error) { return takeSample(ctx, tx, x) })
	if err != nil || found.Rows == 0 {
		return
	}
	s, share := shapeOf(x.Index, t), found.Share
	s.width = found.Bytes / found.Rows
	s.deduplicated = len(x.Include) == 0 && lists.Every(found.Types, hasEqualImages)
	s.rows = found.Rows / share
	// This is the estimator of Haas and Stokes, which ANALYZE uses.
	s.distinct = found.Rows * found.Distinct / (found.Rows - found.Singles + found.Singles*share)
	for _, key := range x.Keys {
		// Whole pages show too few values of a column by which the table is ordered.
		s.distinct = max(s.distinct, min(s.rows, t.Column(key.Column()).Distinct*min(1, s.rows/max(1, t.EstimatedRows))))
	}
	x.bytes = s.bytes()
}

// treeBytesSQL gives a table's size with all its partitions, or 0 if one is a foreign table, which a sample would read whole.
const treeBytesSQL = `
	SELECT CASE WHEN pg_catalog.bool_or(relkind = 'f') THEN 0 ELSE pg_catalog.sum(pg_catalog.pg_relation_size(oid))::float8 END
	FROM pg_catalog.pg_class
	WHERE oid = ANY (ARRAY(SELECT relid::oid FROM pg_catalog.pg_partition_tree($1::regclass)) || $1::regclass::oid)`

// takeSample reads about samplePages, however large the table is.
func takeSample(ctx context.Context, tx *db.Tx, x *candidate) (sample, error) {
	const samplePages = 500
	for _, index := range sqltree.IndexesAmong(statementsFor([]*candidate{x})) {
		err := tx.CheckIndex(ctx, index)
		if err != nil {
			return sample{}, err
		}
	}
	bytes, err := db.SelectOne[float64](ctx, tx, treeBytesSQL, x.Table.Qualified())
	if err != nil || bytes == 0 {
		return sample{}, err
	}
	share := min(1, samplePages*pageBytes/bytes)
	rows, err := db.Select(ctx, tx, pgx.RowToStructByPos[sample], sampleQuery(x.Index, share))
	if err != nil {
		return sample{}, err
	}
	rows[0].Share = share
	return rows[0], nil
}

// fromItem writes the index's table for a FROM clause, without the children that only inherit from it.
func fromItem(index catalog.Index) string {
	if index.Partitioned {
		return index.Table.Qualified()
	}
	return "ONLY " + index.Table.Qualified()
}

func sampleQuery(index catalog.Index, share float64) string {
	var types []string
	for _, key := range index.KeyExpressions() {
		types = append(types, "pg_catalog.pg_typeof("+key+")::pg_catalog.text")
	}
	table, predicate := fromItem(index), cmp.Or(index.Predicate, "true")
	return fmt.Sprintf(sampleSQL, strings.Join(index.Columns(), ", "), strings.Join(types, ", "), table, 100*share, predicate, strings.Join(index.KeyExpressions(), ", "))
}
