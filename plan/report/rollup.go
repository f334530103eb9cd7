package report

import (
	"cmp"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/outline"
	"example.com/hotleaf/plan/units"
)

// A Rollup is a plan's own work as a flat table, the costliest row first.
type Rollup struct {
	Table   *doc.Table
	Members [][]*plan.Node // for each row, the costliest first
}

// A bundle is the nodes of one row. Those that only serve another, as a bitmap's index scans do, add their work but not their rows.
type bundle struct {
	names            []string
	members, counted []*plan.Node
}

// ByNode has a row for every node.
func ByNode(a *analysis.Analysis) Rollup {
	bundles := make([]bundle, len(a.Plan.Nodes))
	for i, n := range a.Plan.Nodes {
		var does []string
		if n.Type == "Bitmap Index Scan" {
			does = []string{"using " + indexName(a, n, n.Index)}
		}
		for _, clause := range actions(a, n, false) {
			clause.Outcome = "" // it has a column
			does = append(does, clause.String())
		}
		// Sibling nodes differ in what they read, so that goes first, where a narrow column does not cut it off.
		name := strings.TrimPrefix(a.Target(n.TableScan())+": "+n.Title(), ": ")
		alone := a.Plan.Nodes[i : i+1]
		bundles[i] = bundle{names: []string{name, strings.Join(does, " · ")}, members: alone, counted: alone}
	}
	r := rollUp(a, doc.Columns("node", "?what it does"), bundles, true)
	// The words are the first to give way, and a narrow screen drops columns from the right.
	r.Table.Columns = toEnd(r.Table.Columns, 1)
	for i, row := range r.Table.Rows {
		r.Table.Rows[i] = toEnd(row, 1)
	}
	return r
}

func toEnd[T any](list []T, at int) []T {
	moved := list[at]
	return append(slices.Delete(list, at, at+1), moved)
}

// ByTable has a row for every table that is read or written, with its partitions and its indexes.
func ByTable(a *analysis.Analysis) Rollup {
	return rollUp(a, doc.Columns("table"), bundleBy(a, (*plan.Node).IsScan, func(n *plan.Node) [2]string {
		return [2]string{tableName(a, n.TableScan())}
	}), false)
}

// ByIndex has a row for every index that is read. The partitions of an index share one, as far as their names or the catalog tell.
func ByIndex(a *analysis.Analysis) Rollup {
	all := func(*plan.Node) bool { return true }
	return rollUp(a, doc.Columns("index", "?table"), bundleBy(a, all, func(n *plan.Node) [2]string {
		if n.Index == "" {
			return [2]string{}
		}
		return [2]string{indexName(a, n, n.Index), tableName(a, n.TableScan())}
	}), false)
}

func tableName(a *analysis.Analysis, scan *plan.Node) string {
	if leaf := a.Partitions.LeafOf(scan); leaf != nil {
		return catalog.Name{Schema: leaf.Table.Schema, Name: leaf.Table.Name}.Short()
	}
	return catalog.NameOf(scan).Short()
}

// bundleBy gathers the nodes that have the same names, and leaves out those with none.
func bundleBy(a *analysis.Analysis, counts func(*plan.Node) bool, namesOf func(*plan.Node) [2]string) []bundle {
	var bundles []bundle
	places := map[[2]string]int{}
	for _, n := range a.Plan.Nodes {
		names := namesOf(n)
		if names[0] == "" {
			continue
		}
		at, known := places[names]
		if !known {
			at, places[names] = len(bundles), len(bundles)
			bundles = append(bundles, bundle{names: names[:]})
		}
		b := &bundles[at]
		b.members = append(b.members, n)
		if counts(n) {
			b.counted = append(b.counted, n)
		}
	}
	return bundles
}

func rollUp(a *analysis.Analysis, names []doc.Column, bundles []bundle, single bool) Rollup {
	p, o := a.Plan, outline.New(a)
	measure := p.Measure()
	whole := wholeOf(p)
	columns := rollupColumns(o, single, whole)
	sums := make([]figures, len(bundles))
	order := make([]int, len(bundles))
	for i, b := range bundles {
		order[i], sums[i] = i, o.Own(b.counted...)
		if len(b.members) > len(b.counted) {
			sums[i].Sums = o.Own(b.members...).Sums
		}
		slices.SortStableFunc(b.members, func(m, n *plan.Node) int { return cmp.Compare(measure.Of(&n.Self), measure.Of(&m.Self)) })
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Or(cmp.Compare(sums[j].Of(measure), sums[i].Of(measure)), i-j) })
	r := Rollup{Table: &doc.Table{Columns: slices.Clone(names)}}
	if !single {
		r.Table.Columns = append(r.Table.Columns, doc.Columns("?>scans")...)
	}
	r.Table.Columns = append(r.Table.Columns, titlesOf(columns)...)
	for _, i := range order {
		row := make([]doc.Cell, 0, len(r.Table.Columns))
		for c := range names {
			row = append(row, doc.Text(bundles[i].names[c]))
		}
		if !single {
			row = append(row, doc.Count(plan.Known(float64(len(bundles[i].counted)))))
		}
		r.Table.Add(append(row, cellsOf(columns, sums[i], units.Count[float64])...)...)
		r.Members = append(r.Members, bundles[i].members)
	}
	return r
}

// rollupColumns adds the share and the rows removed to the tree's figures. An estimate is judged only for a single node.
func rollupColumns(o *outline.Outline, single bool, whole float64) (columns []FigureColumn) {
	p := o.Plan()
	share := FigureColumn{Column: doc.Column{Title: "share", Right: true}, Cell: func(f figures, _ counter) doc.Cell {
		return doc.Share(min(1, f.Of(p.Measure())/whole))
	}}
	for _, column := range FigureColumns(o) {
		if column.Title == fetchesColumn.Title {
			column.Optional = true
		}
		if single || column.Title != missColumn.Title {
			columns = append(columns, column)
		}
		if column.Measures && whole > 0 {
			columns = append(columns, share)
		}
		if column.Title == rowsColumn.Title && slices.ContainsFunc(p.Nodes, func(n *plan.Node) bool { return n.RowsRemoved() > 0 }) {
			columns = append(columns, removedColumn)
		}
	}
	return columns
}
