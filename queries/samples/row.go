package samples

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/db"
)

// A search is one try at finding a row of a join. Each later one asks for less.
type search struct {
	typical    bool // the row has a typical value in the column by which the query looks rows up
	narrow     bool // each range is one that few rows pass
	conditions bool // the row passes the query's conditions
}

var searches = []search{{typical: true, narrow: true, conditions: true}, {typical: true, conditions: true}, {conditions: true}, {}}

// mostRowsRead bounds a search that has no value to start from, and so cannot use the query's index.
const mostRowsRead = 100_000

// chooseFromRow gives the parameters that a join tests the values of one row that passes all its conditions.
func (c *chooser) chooseFromRow(ctx context.Context, j *join) {
	tried := ""
	for _, s := range searches {
		q := c.rowQuery(j, s)
		sql := q.sql()
		// A query that has only ranges takes no value from the row. The row then shows that the narrow ranges are not empty.
		hasNarrowRange := s.narrow && len(q.guesses) > 0
		if len(q.outputs) == 0 && !hasNarrowRange || sql == tried {
			continue
		}
		tried = sql
		row := c.firstRow(ctx, sql)
		if row != nil {
			q.accept(row)
			return
		}
	}
}

// firstRow runs a query whose columns are all text. It goes through the guard, since it holds the user's conditions.
// It returns nil if there is no row or the query fails, as other sources of values are left.
func (c *chooser) firstRow(ctx context.Context, sql string) (values []*string) {
	if c.overloaded {
		return nil
	}
	q := queries.Query{Name: "a search for values", Source: sql, Main: sqltext.Bound{SQL: sql + db.OwnMark}}
	err := c.tx.Attempt(ctx, func() error {
		return c.tx.Fetch(ctx, db.Call{Query: q}, func(row pgx.CollectableRow) error {
			for _, raw := range row.RawValues() {
				values = append(values, nil)
				if raw != nil {
					values[len(values)-1] = new(string(raw))
				}
			}
			return nil
		})
	})
	c.overloaded = db.IsTransient(err)
	if err != nil {
		return nil
	}
	return values
}

// asText is a value in its type's own text, as the statistics have it. A cast gives another for a boolean or an inet.
func asText(sql string) string {
	return fmt.Sprintf("CASE WHEN %[1]s IS DISTINCT FROM NULL THEN pg_catalog.format('%%s', %[1]s) END", sql)
}

// A rowQuery selects one row of a join. It has the query's conditions, with each parameter replaced by the column
// that will give its value. So "a.x = $1 AND b.y = $1" asks for rows in which b.y = a.x.
type rowQuery struct {
	*chooser
	join    *join
	meaning map[int]string // by parameter, the SQL that stands for it
	guesses map[int]Choice // from the statistics; they hold only if a row is found
	outputs []output
	where   []string
	bounded *member // the table of which only the first rows are read
}

// An output is a value that the row gives to a use.
type output struct {
	use   Use
	sql   string
	inRow bool // the selected row itself holds it
}

func (c *chooser) rowQuery(j *join, s search) *rowQuery {
	q := &rowQuery{chooser: c, join: j, meaning: map[int]string{}, guesses: map[int]Choice{}}
	for param := 1; param <= len(c.types); param++ {
		if value, ok := c.value(param); ok {
			q.meaning[param] = c.literal(param, value)
		}
	}
	// An equality says most about a parameter, so it comes before the parameter's other uses.
	for _, wanted := range []func(Use) bool{Use.matches, func(Use) bool { return true }} {
		for i, use := range j.uses {
			if wanted(use) && q.isOpen(use) {
				q.define(i, s)
			}
		}
	}
	hasStart := s.typical && q.startFromTypical() || s.narrow && len(q.guesses) > 0
	if !hasStart && len(q.outputs) > 0 {
		q.bounded = j.member(q.outputs[0].use.Alias)
	}
	if s.conditions {
		q.addConditions()
	}
	return q
}

func (c *chooser) literal(param int, value string) string {
	sql := sqltext.Quote(value)
	if value == queries.Null {
		sql = "NULL"
	}
	return "CAST(" + sql + " AS " + c.types[param-1].SQL + ")"
}

func (q *rowQuery) isOpen(use Use) bool {
	_, isDefined := q.meaning[use.Param]
	return q.lacks(use.Param) && !isDefined && q.join.member(use.Alias).table != nil
}

// define decides where the parameter of one use gets its value.
func (q *rowQuery) define(i int, s search) {
	use := q.join.uses[i]
	guess, hasGuess := guessFor(q.join.uses, i)
	repeats := slices.ContainsFunc(q.outputs, func(o output) bool { return o.use.SQL == use.SQL && o.inRow })
	isNarrowed := use.side() != 0 && s.narrow && len(use.Bounds) >= leastBounds
	mustDiffer := use.excludes() || use.matches() && repeats
	held := q.heldBy(use)
	switch {
	case hasGuess && (isNarrowed || mustDiffer):
		q.guesses[use.Param] = use.choiceOf(guess, FromStatistics)
		q.meaning[use.Param] = q.literal(use.Param, q.guesses[use.Param].Text)
	case use.excludes():
	case use.side() != 0:
		// The widest range starts at the least value, or ends at the greatest.
		order := map[int]string{-1: "ASC", 1: "DESC"}[use.side()]
		extreme := fmt.Sprintf("(SELECT %s FROM %s WHERE %[1]s IS NOT NULL ORDER BY 1 %[3]s LIMIT 1)", held, q.join.member(use.Alias).firstRows(), order)
		q.addOutput(output{use: use, sql: extreme})
	case use.stored:
		q.addOutput(output{use: use, sql: held})
	default:
		q.addOutput(output{use: use, sql: held, inRow: true})
		q.where = append(q.where, held+" IS NOT NULL", use.SQL+" IS NOT NULL")
	}
}

// heldBy returns the SQL for the value that a use takes from a row.
func (q *rowQuery) heldBy(use Use) string {
	if use.Computed {
		return use.SQL
	}
	return formOf(use.ColumnTest).of(q.join.member(use.Alias).column(use.Column))
}

// addOutput also gives the parameter a meaning. One whose value is derived in Go has an empty one, so its conditions are left out.
func (q *rowQuery) addOutput(o output) {
	q.outputs = append(q.outputs, o)
	sql, form := o.sql, formOf(o.use.ColumnTest)
	if o.inRow && !form.Element {
		sql = o.use.SQL
	}
	if form.List {
		sql = "ARRAY[" + sql + "]"
	}
	q.meaning[o.use.Param] = "CAST(" + sql + " AS " + q.types[o.use.Param-1].SQL + ")"
	if form.Hex || form.Word || o.use.stored {
		q.meaning[o.use.Param] = ""
	}
}

// startFromTypical asks for a row with a typical value in the first column of the query's index, or else in its most selective column.
// It reports whether the statistics have such a value.
func (q *rowQuery) startFromTypical() bool {
	var start *Use
	var typical string
	for i, use := range q.join.uses {
		isOutput := slices.ContainsFunc(q.outputs, func(o output) bool { return o.inRow && o.use.ColumnTest == use.ColumnTest })
		guess, hasGuess := guessFor(q.join.uses, i)
		isEquality := use.Operator == "=" && use.Key == ""
		if !isOutput || !hasGuess || !isEquality {
			continue
		}
		if start == nil || use.isBetterStartThan(*start) {
			start, typical = &use, guess
		}
	}
	if start == nil {
		return false
	}
	// The test is spelled as the query spells it, so that the query's index serves it.
	typical, _ = Form{Case: start.Function}.apply(typical)
	q.where = append(q.where, start.SQL+" = "+sqltext.Quote(typical))
	return true
}

func (use Use) isBetterStartThan(earlier Use) bool {
	return !earlier.indexed && (use.indexed || use.Values[0].Share < earlier.Values[0].Share)
}

// addConditions adds those of the query's conditions whose tables and parameters are all known.
func (q *rowQuery) addConditions() {
	for _, term := range q.join.terms {
		isForeign := func(alias string) bool { return q.join.member(alias) == nil || q.join.member(alias).table == nil }
		isOpen := func(param int) bool { return q.meaning[param] == "" }
		if !slices.ContainsFunc(term.Aliases(), isForeign) && !slices.ContainsFunc(sqltree.ParamsIn(term), isOpen) {
			q.where = append(q.where, sqltext.Substitute(term.Operand(), func(param int) string { return q.meaning[param] }))
		}
	}
	for _, m := range q.join.members {
		if m.table == nil || !isDeleted(m.scan) {
			continue
		}
		for _, key := range m.table.Blockers {
			var tests []string
			for i, column := range key.Columns {
				tests = append(tests, "child."+sqltext.Identifier(column)+" = "+m.column(key.Keys[i]))
			}
			q.where = append(q.where, "NOT EXISTS (SELECT FROM "+key.Table+" AS child WHERE "+strings.Join(tests, " AND ")+")")
		}
	}
}

// isDeleted reports whether a DELETE removes the rows that the scan finds.
func isDeleted(scan *plan.Node) bool {
	writer := writerAbove(scan)
	return writer != nil && writer.Fields.Text("Operation") == "Delete" && plan.AliasStem(writer.Alias) == plan.AliasStem(scan.Alias)
}

func (m *member) firstRows() string {
	return fmt.Sprintf("(SELECT tableoid, ctid, * FROM %s LIMIT %d) AS %s", m.table.SQL, mostRowsRead, m.alias)
}

// Each output takes three columns: the value, and the table and the place of its row. A last column shows that a row was found.
func (q *rowQuery) sql() string {
	var columns, from []string
	for _, o := range q.outputs {
		columns = append(columns, asText(o.sql), o.use.Alias+".tableoid::pg_catalog.regclass::pg_catalog.text", o.use.Alias+".ctid::pg_catalog.text")
	}
	rest := " WHERE " + strings.Join(append(q.where, "true"), " AND ") + " LIMIT 1"
	for _, m := range q.join.members {
		switch {
		case m.table == nil, !strings.Contains(strings.Join(columns, "")+rest, m.alias+"."):
		case m == q.bounded:
			from = append(from, m.firstRows())
		default:
			from = append(from, m.table.SQL+" AS "+m.alias)
		}
	}
	return "SELECT " + strings.Join(append(columns, "'found'"), ", ") + " FROM " + strings.Join(from, ", ") + rest
}

// accept gives the parameters the values of the row that was found.
func (q *rowQuery) accept(row []*string) {
	for param, guess := range q.guesses {
		q.give(guess, param)
	}
	for i, o := range q.outputs {
		held, partition, ctid := row[3*i], *row[3*i+1], *row[3*i+2]
		if held == nil {
			q.give(storedValue(nil, formOf(o.use.ColumnTest)), o.use.Param)
			continue
		}
		choice := o.use.choiceOf(*held, FromRow)
		if o.inRow && choice.Pin != (Pin{}) {
			choice.Pin = choice.Pin.at(q.join.member(o.use.Alias).table.SQL, partition, ctid)
		}
		q.give(choice, o.use.Param)
	}
}
