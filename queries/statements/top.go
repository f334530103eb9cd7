package statements

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries"
)

// Options says which statements to list.
type Options struct {
	Count  int
	Sort   string        // one of the Orders
	Window time.Duration // count only what ends within it, from now on
	Home   string        // the folder that keeps the snapshots, or "" for none
}

// Top is the costliest statements in pg_stat_statements.
type Top struct {
	Where      string
	Statements []Statement
	// Nested ran inside functions, procedures and triggers. Their time is also in that of the Statements that called them.
	Nested []Statement

	counted Statistics
	options Options
	ranking Ranking
}

// newTop lists what has been counted.
func newTop(where string, counted Statistics, o Options) *Top {
	t := &Top{Where: where, counted: counted, options: o, ranking: counted.Rank(o.Sort)}
	first := func(all []Statement, nested bool) []Statement {
		all = slices.Clone(all[:min(len(all), max(0, o.Count))])
		for i := range all {
			all[i].SQL, all[i].Slower = sqltext.FromStatistics(all[i].SQL), counted.slower[snapshotKey(all[i].ID, nested)]
		}
		return all
	}
	t.Statements, t.Nested = first(t.ranking.Statements, false), first(t.ranking.Nested, true)
	return t
}

// Sorted lists the same counts in another order, and unmasked.
func (t *Top) Sorted(order string) *Top {
	o := t.options
	o.Sort = cmp.Or(order, Orders()[0])
	return newTop(t.Where, t.counted, o)
}

// Redact masks the constants that the statements' text still holds.
func (t *Top) Redact() {
	for _, list := range [][]Statement{t.Statements, t.Nested} {
		for i := range list {
			list[i].SQL = sqltext.Redact(list[i].SQL)
		}
	}
}

var orderWords = map[string]string{"total": "total time", "mean": "mean time", "read": "buffers read"}

// Document shows the Statements in its first block, and any Nested in its second.
func (t *Top) Document() doc.Document {
	order := cmp.Or(orderWords[t.options.Sort], t.options.Sort)
	block := doc.Block{Heading: "Statements by " + order, Table: markedTable(t.Statements)}
	if t.options.Window > 0 {
		block.Heading += ", in the last " + t.options.Window.String()
	}
	switch {
	case len(t.Statements) == 0 && t.ranking.Hidden > 0:
		block.Lines = []string{"There is no statement that this role may see."}
	case len(t.Statements) == 0 && t.options.Window > 0:
		block.Lines = []string{"No statement ended in that time. To see statements that are still running, use top --live."}
	case len(t.Statements) == 0:
		block.Lines = []string{"No statement has been recorded in this database yet."}
	case t.ranking.shareOf(t.ranking.OtherMS) >= 0.01:
		block.Lines = []string{"Commands such as COMMIT, VACUUM and CREATE are not listed. They took " + units.Percent(t.ranking.shareOf(t.ranking.OtherMS)) + " of the time."}
	}
	block.Lines = slices.Concat(t.slowest(), block.Lines, t.notices())
	if len(t.Nested) == 0 {
		return doc.Document{block}
	}
	return doc.Document{block, {
		Heading: "Inside functions, procedures and triggers", Table: markedTable(t.Nested),
		Lines: []string{"Their time is already included in the statements that called them."},
	}}
}

func isSlower(s Statement) bool { return s.Slower != nil }

// slowest gives the figures of the first statement that has become slower.
func (t *Top) slowest() []string {
	slower := slices.DeleteFunc(slices.Concat(t.Statements, t.Nested), func(s Statement) bool { return !isSlower(s) })
	switch len(slower) {
	case 0:
		return nil
	case 1:
		return []string{"1 statement has become slower: " + slower[0].Slower.String() + "."}
	default:
		return []string{units.Count(len(slower)) + " statements have become slower. For the first of them, " + slower[0].Slower.String() + "."}
	}
}

func (t *Top) notices() []string {
	notices := t.ranking.Notices()
	if fault := t.counted.snapshotFault; fault != nil {
		notices = append(notices, "These statistics could not be saved, so a statement that becomes slower may not be marked next time: "+fault.Error()+".")
	}
	if slices.ContainsFunc(slices.Concat(t.Statements, t.Nested), func(s Statement) bool { return queries.SquashedList().MatchString(s.SQL) }) {
		notices = append(notices, "pg_stat_statements has shortened the lists that end in \", …\". hotleaf plans each such list as one value.")
	}
	return notices
}

func table(all []Statement) *doc.Table {
	table := &doc.Table{Columns: doc.Columns(">total", ">share", ">calls", "?>mean", "?>buffers", "?>read", "?>rows", "statement")}
	count := func(n int64) doc.Cell { return doc.Count(plan.Known(float64(n))) }
	for _, s := range all {
		line := units.Clip(OneLine(s.SQL), 160)
		if s.SQL == "" {
			line = "(the server has lost its text)"
		}
		table.Add(doc.Duration(plan.Known(s.TotalMS)), doc.Share(s.Share), count(s.Calls),
			doc.Duration(plan.Known(s.amount("mean"))), count(s.Blocks), count(s.ReadBlocks), count(s.Rows), doc.Text(line))
	}
	return table
}

// markedTable has a first column for the statements that have become slower, if any has.
func markedTable(all []Statement) *doc.Table {
	marked := table(all)
	if slices.ContainsFunc(all, isSlower) {
		marked.Columns = append(doc.Columns(">slower"), marked.Columns...)
		for i, s := range all {
			marked.Rows[i] = slices.Insert(marked.Rows[i], 0, s.Slower.cell())
		}
	}
	return marked
}

// Table lists the Statements for CSV, whose columns are always the same.
func (t *Top) Table() *doc.Table { return table(t.Statements) }

// JSON writes the statements.
func (t *Top) JSON(o doc.Object) {
	one := func(o doc.Object, s Statement) {
		o.Text("query_id", strconv.FormatInt(s.ID, 10)) // too large for a JavaScript number
		o.Text("query", s.SQL)
		o.Int("calls", s.Calls)
		o.Figure("total_ms", plan.Known(s.TotalMS))
		o.Figure("share", plan.Known(s.Share))
		o.Int("rows", s.Rows)
		o.Int("shared_blocks", s.Blocks)
		o.Int("shared_read_blocks", s.ReadBlocks)
		s.Slower.json(o)
	}
	o.Text("where", t.Where)
	o.Text("sort", t.options.Sort)
	o.Figure("window_ms", plan.Figure{Value: float64(t.options.Window.Milliseconds()), Known: t.options.Window > 0})
	o.Figure("total_ms", plan.Known(t.ranking.TotalMS))
	doc.List(o, "statements", t.Statements, one)
	doc.List(o, "nested", t.Nested, one)
	o.Int("hidden", t.ranking.Hidden)
	o.Texts("notices", t.notices())
}

// OneLine is sqltext.OneLine, but keeps the mark of a squashed list, which is a comment.
func OneLine(sql string) string {
	return sqltext.OneLine(queries.SquashedList().ReplaceAllString(sql, "$1, …"))
}
