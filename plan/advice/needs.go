package advice

import (
	"cmp"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/facts"
	"example.com/hotleaf/plan/sqltext"
)

// needs is what a query asks of one table: what an index would have to serve.
type needs struct {
	table       facts.Name // the parent, for a partition
	partitioned bool
	root, leaf  *facts.Table // nil without a catalog
	scope       sqltext.Scope

	searched, filtered []sqltext.Condition // by the index, and after it
	reads              []string            // every column that the scan has to give; nil if unknown
	outputs            []string            // those of them that it hands on
	implied            string              // the predicate of the partial index in use, which the plan leaves out of the conditions
	mentions           *sqltext.Mentions   // nil without the query
}

// needsOf reads a group's conditions. It returns nil if any cannot be parsed or the table
// cannot be named, since no advice is better than wrong advice.
func (r *review) needsOf(g *scanGroup) *needs {
	n := g.costliest
	if !slices.Contains([]string{"Seq Scan", "Index Scan", "Index Only Scan", "Bitmap Heap Scan"}, n.Type) ||
		strings.HasPrefix(cmp.Or(n.Schema, n.Relation), "pg_") {
		return nil
	}
	w := &needs{table: facts.NameOf(n), leaf: r.factsOf(n), scope: sqltext.Scope{cmp.Or(n.Alias, n.Relation)}}
	if w.leaf != nil {
		w.table, w.root = w.leaf.Root, r.Catalog[w.leaf.Root]
		if w.root == nil || w.leaf.IsPartition() && !w.root.Partitioned {
			return nil
		}
		if w.partitioned = w.root.Partitioned; w.root.Columns == nil {
			w.root = nil // a redacted run keeps no columns
		} else if !w.root.Indexable {
			return nil
		}
		if used := n.Indexes(); len(used) == 1 && w.leaf.Index(used[0]) != nil {
			w.implied = w.leaf.Index(used[0]).Predicate
		}
	} else if g.leaf != nil {
		if !strings.HasPrefix(n.Relation, g.leaf.Table.Name) {
			return nil
		}
		w.table, w.partitioned = facts.Name{Schema: n.Schema, Name: g.leaf.Table.Name}, true
	}
	var searchErr, filterErr error
	w.searched, searchErr = w.conditions(n, "Index Cond", "Recheck Cond")
	w.filtered, filterErr = w.conditions(n, "Filter")
	if searchErr != nil || filterErr != nil || strings.Contains(w.implied, sqltext.Mask) {
		return nil
	}
	if mentions, err := sqltext.Mentioned(r.SQL); err == nil && r.SQL != "" {
		w.mentions = &mentions
	}
	// A subplan reads columns that the plan does not name.
	if !strings.Contains(n.Fields.Text("Filter")+n.Fields.Text("Output"), "SubPlan ") {
		w.reads = w.columnsRead(r.Plan, n)
	}
	return w
}

func (w *needs) conditions(n *plan.Node, keys ...string) ([]sqltext.Condition, error) {
	var all []sqltext.Condition
	for _, key := range keys {
		if text := n.Fields.Text(key); text != "" {
			some, err := w.scope.Conditions(text)
			if err != nil {
				return nil, err
			}
			all = append(all, some...)
		}
	}
	for i, c := range all {
		// An index on the column does not serve a cast, unless that only relabels a varchar.
		if c.AsText && !isText(w.column(c.Column)) {
			all[i] = sqltext.Condition{Reads: c.Reads}
		}
	}
	return all, nil
}

func isText(column facts.Column) bool {
	return column.Type == "text" || strings.HasPrefix(column.Type, "character varying") && !strings.HasSuffix(column.Type, "]")
}

// column returns what the catalog says of a column, which may be nothing.
func (w *needs) column(name string) facts.Column {
	if w.root != nil {
		for _, column := range w.root.Columns {
			if column.Name == name {
				return column
			}
		}
	}
	return facts.Column{}
}

func (w *needs) all() []sqltext.Condition { return slices.Concat(w.searched, w.filtered) }

// columnsRead needs a VERBOSE plan. A scan that has no reason to trim its rows lists every
// column, so the list is narrowed to those that the query mentions.
func (w *needs) columnsRead(p *plan.Plan, n *plan.Node) []string {
	outputs := n.Fields.Items("Output")
	if _, verbose := p.Root.Fields.Get("Output"); !verbose && outputs == nil {
		return nil
	}
	reads := []string{}
	for _, output := range outputs {
		columns, err := w.scope.Reads(output.Value)
		if err != nil {
			return nil
		}
		reads = append(reads, columns...)
	}
	// A view or a whole-row value reads columns that the text does not name.
	if m := w.mentions; m != nil && !m.Star && w.root != nil && len(reads) == len(w.root.Columns) && !w.throughName(m) && topOf(n).Parent != nil &&
		(topOf(n).Parent.IsJoin() || topOf(n).Parent.Type == "Aggregate") {
		reads = slices.DeleteFunc(reads, func(column string) bool { return !slices.Contains(m.Columns, column) })
	}
	w.outputs = slices.Clone(reads)
	for _, c := range w.all() {
		reads = append(reads, c.Reads...)
	}
	if slices.ContainsFunc(reads, func(column string) bool { return column == "*" || column == "ctid" || column == "tableoid" }) {
		return nil
	}
	return reads
}

// throughName reports whether the query leaves the table or a condition's columns unnamed, as with a view.
func (w *needs) throughName(m *sqltext.Mentions) bool {
	return !slices.Contains(m.Tables, w.table.Name) || slices.ContainsFunc(w.all(), func(c sqltext.Condition) bool {
		return slices.ContainsFunc(c.Reads, func(column string) bool { return !slices.Contains(m.Columns, column) })
	})
}

// limitingSort returns the Sort that stands between the group and a Limit, or nil.
func limitingSort(g *scanGroup) *plan.Node {
	above := func(n *plan.Node) *plan.Node {
		for !n.IsSubplan() && n.Parent != nil {
			if n = n.Parent; !n.IsGather() && n.Type != "Result" && n.Type != "LockRows" {
				return n
			}
		}
		return nil
	}
	sort := above(g.top)
	if sort == nil || sort.Type != "Sort" {
		return nil
	}
	if limit := above(sort); limit == nil || limit.Type != "Limit" {
		return nil
	}
	return sort
}

// order returns a Sort's keys as index keys, or nil if any is not a column of the table.
func (w *needs) order(sort *plan.Node) []key {
	scope := w.scope
	// Above an Append, the table goes by its alias without a leaf's number.
	if stem, numbered := strings.CutSuffix(strings.TrimRight(scope[0], "0123456789"), "_"); numbered && w.partitioned {
		scope = sqltext.Scope{scope[0], stem}
	}
	var keys []key
	for _, item := range sort.Fields.Items("Sort Key") {
		column, order := scope.SortKey(item.Value)
		if column == "" || w.root != nil && w.column(column).Name == "" {
			return nil
		}
		keys = append(keys, key{column: column, order: order})
	}
	return keys
}
