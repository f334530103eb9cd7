package indexes

import (
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/catalog"
)

// A Query is one whose plan shows which indexes are used.
type Query struct {
	Name string
	Plan *plan.Plan // nil if it could not even be planned
	// Generic is set if the plan is for any values of the parameters.
	Generic bool
	Err     error // why it was not run
}

func (q Query) basis() string {
	switch {
	case q.Plan == nil:
		return "failed"
	case q.Plan.Analyzed:
		return "measured"
	case q.Generic:
		return "generic"
	default:
		return "estimated"
	}
}

// A use is what one query did with an index.
type use struct {
	query         int
	scan          *plan.Node // the one that returns most rows
	rows, lookups float64    // zero unless measured
}

// Add records which indexes the query's VERBOSE plan reads.
func (c *Catalog) Add(q Query) {
	c.queries = append(c.queries, q)
	if q.Plan == nil {
		return
	}
	type visit struct {
		*index
		*plan.Node
	}
	counted, id := map[visit]bool{}, len(c.queries)-1
	for _, n := range q.Plan.Nodes {
		scan := n.TableScan()
		x := c.byName[catalog.Name{Schema: scan.Schema, Name: n.Index}]
		if x == nil {
			continue
		}
		if len(x.uses) == 0 || x.uses[len(x.uses)-1].query != id {
			x.uses = append(x.uses, use{query: id, scan: n})
		}
		if n.Loops().Value == 0 {
			continue
		}
		u, top := &x.uses[len(x.uses)-1], lookup(scan)
		if n.Rows().Value > u.scan.Rows().Value {
			u.scan = n
		}
		// A row that a filter discards came out of the index all the same.
		u.rows += n.Rows().Value + n.RowsRemoved()
		if !counted[visit{x, top}] {
			counted[visit{x, top}] = true
			u.lookups += top.Loops().Value
		}
	}
}

// lookup returns the node that starts once for each search, however many leaves and workers share in it.
func lookup(scan *plan.Node) *plan.Node {
	top := scan
	for n := scan; n.Parent != nil && !n.IsSubplan(); n = n.Parent {
		if n.Relationship == "Inner" && n.Parent.Type == "Nested Loop" {
			break
		}
		if n.Parent.IsGather() || n.Parent.IsAppend() && n.Parent.Loops().Value > 0 {
			top = n.Parent
		}
	}
	return top
}

// typicalRows is the rows that a lookup finds, in the median query.
func (x *index) typicalRows() plan.Figure {
	var rows []float64
	for _, u := range x.uses {
		if u.lookups > 0 {
			rows = append(rows, u.rows/u.lookups)
		}
	}
	if rows == nil {
		return plan.Figure{}
	}
	slices.Sort(rows)
	return plan.Known(rows[len(rows)/2])
}

// The most rows that a lookup of high or medium selectivity finds, in a table of up to usualRows.
const highRows, mediumRows, usualRows = 100, 10_000, 1_000_000

func (x *index) selectivity() string {
	rows, scale := x.typicalRows(), max(1, x.table.rows/usualRows)
	switch {
	case !rows.Known:
		return ""
	case rows.Value > mediumRows*scale, x.table.rows > 1 && rows.Value > x.table.rows/2:
		return "low"
	case rows.Value > highRows*scale:
		return "medium"
	default:
		return "high"
	}
}

// unused reports whether no query reads the index. That is not known until some query has a plan.
func (c *Catalog) unused(x *index) (unused, known bool) {
	return len(x.uses) == 0, slices.ContainsFunc(c.queries, func(q Query) bool { return q.Plan != nil })
}

// Witness returns which of the added queries shows best what a row of the Document is about:
// for an index, the one that searches it most, and its scan. It returns false if no query uses the index.
func (c *Catalog) Witness(block, row int) (query int, scan *plan.Node, ok bool) {
	tables := c.shown()
	if block > len(tables)*blocksPerTable {
		return row, nil, c.queries != nil && block == len(tables)*blocksPerTable+1 // and not a foreign key
	}
	uses := tables[(block-1)/blocksPerTable].listed()[row].uses
	if len(uses) == 0 {
		return 0, nil, false
	}
	most := slices.MaxFunc(uses, func(a, b use) int { return int(a.lookups - b.lookups) })
	return most.query, most.scan, true
}
