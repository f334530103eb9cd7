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
	mentions           *sqltext.Mentions   // nil without the query
}

// needsOf reads a group's conditions. It returns nil if any cannot be parsed or the table
// cannot be named, since no advice is better than wrong advice.
func (r *review) needsOf(g *scanGroup) *needs {
	n := g.costliest
	if !slices.Contains([]string{"Seq Scan", "Index Scan", "Index Only Scan", "Bitmap Heap Scan"}, n.Type) || strings.HasPrefix(n.Schema, "pg_") {
		return nil
	}
	w := &needs{table: nameOf(n), leaf: r.factsOf(n), scope: sqltext.Scope{cmp.Or(n.Alias, n.Relation)}}
	if w.leaf != nil {
		w.table, w.root = w.leaf.Root, r.Catalog[w.leaf.Root]
		if w.root == nil || w.leaf.IsPartition() && !w.root.Partitioned || !w.root.Indexable {
			return nil
		}
		w.partitioned = w.root.Partitioned
	} else if g.leaf != nil {
		if !strings.HasPrefix(n.Relation, g.leaf.Table.Name) {
			return nil
		}
		w.table, w.partitioned = facts.Name{Schema: n.Schema, Name: g.leaf.Table.Name}, true
	}
	var searchErr, filterErr error
	w.searched, searchErr = w.conditions(n, "Index Cond", "Recheck Cond")
	w.filtered, filterErr = w.conditions(n, "Filter")
	if searchErr != nil || filterErr != nil {
		return nil
	}
	if mentions, err := sqltext.Mentioned(r.SQL); err == nil && r.SQL != "" {
		w.mentions = &mentions
	}
	w.reads = w.columnsRead(r.Plan, n)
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
		if c.AsText && !strings.HasPrefix(w.column(c.Column).Type, "character varying") {
			all[i] = sqltext.Condition{Reads: c.Reads}
		}
	}
	return all, nil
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
	for _, c := range w.all() {
		reads = append(reads, c.Reads...)
	}
	if slices.ContainsFunc(reads, func(column string) bool { return column == "*" || column == "ctid" || column == "tableoid" }) {
		return nil
	}
	return reads
}

// throughName reports whether the scan's conditions use columns that the query does not mention, as a view's do.
func (w *needs) throughName(m *sqltext.Mentions) bool {
	return slices.ContainsFunc(w.all(), func(c sqltext.Condition) bool {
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
	// Above an Append, the table goes by its alias without a leaf's number.
	scope := append(slices.Clip(w.scope), strings.TrimSuffix(strings.TrimRight(w.scope[0], "0123456789"), "_"))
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
