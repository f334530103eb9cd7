package propose

import (
	"context"
	"math"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
)

// estimate chooses without building anything.
func (w *search) estimate(ctx context.Context) error {
	w.hasHypoPG = slices.ContainsFunc(w.queries, func(q *query) bool {
		_, installed := q.Run.Facts.Server.Extensions["hypopg"]
		return installed
	})
	err := w.explore(ctx, w.wanted(), w.estimateBundle)
	w.set = w.choose(w.Budget)
	return err
}

// guessTheRest chooses at once, and goes by the findings for what has not been tried.
func (w *search) guessTheRest() {
	for _, bundle := range slices.DeleteFunc(w.wanted(), w.hasTried) {
		for _, q := range w.concerned(bundle) {
			q.guess(bundle)
		}
	}
	w.set = w.choose(w.Budget)
}

// estimateBundle is an experiment that asks the planner, where HypoPG is installed and knows the kind of index, and otherwise goes by the findings.
func (w *search) estimateBundle(ctx context.Context, bundle []*candidate) error {
	indexes := sqltree.IndexesAmong(statementsFor(bundle))
	for _, q := range w.concerned(bundle) {
		if !w.hasHypoPG || !q.askPlanner(ctx, bundle, indexes) {
			q.guess(bundle)
		}
	}
	return ctx.Err()
}

func (q *query) askPlanner(ctx context.Context, bundle []*candidate, indexes []sqltree.CreateIndex) (answered bool) {
	plans, hypothetical, err := q.ExplainHypothetical(ctx, indexes)
	if err != nil || len(hypothetical) != len(bundle) {
		return false
	}
	var uses []*candidate
	for i, x := range bundle {
		if hypothetical[i].Bytes > 0 {
			x.bytes = hypothetical[i].Bytes
		}
		if slices.ContainsFunc(plans[0].Nodes, func(n *plan.Node) bool { return n.Index == hypothetical[i].Name }) {
			uses = append(uses, x)
		}
	}
	q.note(uses, q.base*plans[0].Root.Estimate.TotalCost/max(1, q.Run.Plan.Root.Estimate.TotalCost))
	return true
}

// likelyLeft is the part of the work at stake that an index is taken to leave.
const likelyLeft = 0.05

func (q *query) guess(bundle []*candidate) {
	for _, wanted := range q.wants {
		serves := func(x *candidate) bool {
			return slices.ContainsFunc(wanted.indexes, func(index catalog.Index) bool { return x.Covers(index) })
		}
		lacks := func(index catalog.Index) bool {
			return !slices.ContainsFunc(bundle, func(x *candidate) bool { return x.Covers(index) })
		}
		if !slices.ContainsFunc(wanted.indexes, lacks) {
			q.note(slices.DeleteFunc(slices.Clone(bundle), func(x *candidate) bool { return !serves(x) }), q.base*(1-wanted.share*(1-likelyLeft)))
		}
	}
}

const (
	pageBytes    = 8192
	unknownWidth = 24
)

// estimateBytes goes by the statistics of the table.
func estimateBytes(index catalog.Index, queries []*query) int64 {
	var root catalog.Table
	leaves := map[catalog.Name]float64{}
	for _, q := range queries {
		for _, t := range q.Run.Facts.Tables {
			if t.Name == index.Table && len(t.Columns) >= len(root.Columns) {
				root = t
			} else if t.Root == index.Table {
				leaves[t.Name] = max(0, t.EstimatedRows)
			}
		}
	}
	rows := 0.0
	for _, own := range leaves {
		rows += own
	}
	rows = max(rows, root.EstimatedRows, float64(root.LiveRows)) * (1 - index.Omitted)
	columns := slices.Concat(index.Include, index.KeyExpressions())
	width, distinct := 0.0, 1.0
	for _, text := range columns {
		c := columnIn(text, root.Columns)
		width, distinct = width+c.Width, distinct*max(1, c.Distinct)
		if !c.Analyzed() {
			distinct = rows
		}
	}
	const header, pointer, fill = 12, 6, 0.9
	entry := header + 8*math.Ceil(width/8)
	switch {
	case index.Method == "brin":
		rows, entry = rows/1000, entry*2
	case index.IsBTree() && len(index.Include) == 0:
		entry = min(entry, pointer+entry*min(1, distinct/max(1, rows))) // equal keys are stored once
	}
	return pageBytes * int64(2+rows*entry/fill/pageBytes)
}

// columnIn returns the column that a key is, or else only the width of one that it mentions.
func columnIn(key string, columns []catalog.Column) catalog.Column {
	found := catalog.Column{Width: unknownWidth}
	for _, c := range columns {
		if key == sqltext.Identifier(c.Name) && c.Width > 0 {
			return c
		}
		if strings.Contains(key, "("+sqltext.Identifier(c.Name)+")") && c.Width > 0 {
			found.Width = c.Width
		}
	}
	return found
}
