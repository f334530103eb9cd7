// Package locate finds the parts of a query's text that a node of its plan stands for. A plan keeps no positions,
// so they are matched by their tables, aliases, columns and constants.
package locate

import (
	"cmp"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/units"
)

// A Query is SQL beside its plan. It serves one caller at a time.
type Query struct {
	pieces
	analysis  *analysis.Analysis
	aliases   map[string]bool // of the plan's scans, as the query has them
	relations map[string]bool // that they read, and their partitioned tables
	tablesOf  map[*plan.Node][]*piece
}

// Read prepares a query. In SQL that does not scan, nothing is found.
func Read(a *analysis.Analysis, sql string) *Query {
	q := &Query{pieces: pieces{tokens: scan(sql)}, analysis: a, aliases: map[string]bool{}, relations: map[string]bool{}, tablesOf: map[*plan.Node][]*piece{}}
	q.read(stretch{0, len(q.tokens)}, q.newBlock(-1), other)
	for _, n := range a.Plan.Nodes {
		if n.Relation == "" {
			continue
		}
		q.aliases[n.Alias], q.aliases[plan.AliasStem(n.Alias)], q.relations[n.Relation] = true, true, true
		if leaf := a.Partitions.LeafOf(n); leaf != nil {
			q.relations[leaf.Table.Name] = true
		}
	}
	return q
}

// Named returns the nodes that the query names, in the order of its text. Of several that stand for the same, it has the costliest.
func (q *Query) Named() []*plan.Node {
	const most = 300
	measure := q.analysis.Plan.Measure()
	nodes := slices.Clone(q.analysis.Plan.Nodes)
	slices.SortStableFunc(nodes, func(a, b *plan.Node) int { return cmp.Compare(measure.Of(&b.Self), measure.Of(&a.Self)) })
	var named []*plan.Node
	places := map[*plan.Node][][2]int{}
	for _, n := range nodes[:min(most, len(nodes))] {
		own := q.ranges(q.own(n))
		if len(own) > 0 && !slices.ContainsFunc(named, func(other *plan.Node) bool { return slices.Equal(places[other], own) }) {
			named, places[n] = append(named, n), own
		}
	}
	slices.SortStableFunc(named, func(a, b *plan.Node) int { return places[a][0][0] - places[b][0][0] })
	return named
}

// Of returns the byte ranges that a node stands for, in order. A node that the query does not name, such as a Hash, gets those of its tables.
// The Append of a partitioned table stands for what its partitions do.
func (q *Query) Of(n *plan.Node) [][2]int {
	member := n
	for member.IsAppend() && len(member.Inputs()) > 0 {
		member = member.Inputs()[0]
	}
	if q.isOnlyTableOf(member, n) {
		n = member
	}
	found := q.own(n)
	if len(found) == 0 {
		found = q.tablesBelow(n)
	}
	return q.ranges(found)
}

// isOnlyTableOf tells a partitioned table's Append from that of a UNION ALL.
func (q *Query) isOnlyTableOf(leaf, above *plan.Node) bool {
	return q.analysis.Partitions.LeafOf(leaf) != nil && slices.Equal(q.ranges(q.tables(leaf)), q.ranges(q.tablesBelow(above)))
}

func (q *Query) ranges(found []*piece) (all [][2]int) {
	for _, p := range found {
		all = append(all, [2]int{q.tokens[p.from].start, q.tokens[p.to-1].end})
	}
	slices.SortFunc(all, func(a, b [2]int) int { return cmp.Or(a[0]-b[0], a[1]-b[1]) })
	return slices.Compact(all)
}

func (q *Query) own(n *plan.Node) []*piece {
	found, block := q.tables(n), q.blockOf(n)
	found = append(slices.Clone(found), q.conditions(n, block)...)
	if name, ok := strings.CutPrefix(n.SubplanName, "CTE "); ok {
		found = append(found, q.where(func(p *piece) bool { return p.clause == with && p.name == name })...)
	}
	keys := q.keysOf(n)
	switch {
	case n.Type == "Limit":
		return append(found, q.nearest(block, mentions{}, limit)...)
	case n.Type == "WindowAgg":
		return append(found, q.nearest(block, mentions{}, window)...)
	case n.Type == "Unique":
		return append(found, q.nearest(block, mentions{}, distinct)...)
	case n.Fields.Text("Group Key") != "" || n.Fields.Items("Grouping Sets") != nil:
		return append(found, q.nearest(block, keys, grouping, distinct)...)
	case n.Type == "Sort" || n.Type == "Incremental Sort":
		return append(found, q.nearest(block, keys, sortedFor(n)...)...)
	default:
		return found
	}
}

// sortedFor returns the clauses that may have asked for a sort.
func sortedFor(sort *plan.Node) []clause {
	above := sort.Parent
	passesOrderOn := func(n *plan.Node) bool { return n.IsGather() || n.IsAppend() || n.Type == "Materialize" }
	for above != nil && passesOrderOn(above) {
		above = above.Parent
	}
	switch {
	case above == nil || sort.IsSubplan():
		return []clause{ordering}
	case above.Type == "WindowAgg":
		return []clause{window}
	case above.Type == "Aggregate" || above.Type == "Group":
		return []clause{grouping}
	case above.Type == "Merge Join":
		return nil
	default:
		return []clause{ordering, distinct}
	}
}

func (q *Query) keysOf(n *plan.Node) mentions {
	ts := scan(units.Clip(n.Fields.Text("Sort Key")+" "+n.Fields.Text("Group Key"), longestExpression))
	return ts.mentions(stretch{0, len(ts)})
}

func (q *Query) where(wanted func(*piece) bool) (found []*piece) {
	for i := range q.all {
		if wanted(&q.all[i]) {
			found = append(found, &q.all[i])
		}
	}
	return found
}

// nearest returns the clause of these kinds that is in the block or the closest around it. The keys choose among several.
func (q *Query) nearest(block int, keys mentions, kinds ...clause) []*piece {
	var best []*piece
	most := -1.0
	for penalty := 0.0; block >= 0; block, penalty = q.parents[block], penalty+0.01 {
		for _, p := range q.where(func(p *piece) bool { return p.block == block && slices.Contains(kinds, p.clause) }) {
			score := part(keys.columns, p.columns, q.sameColumn) - penalty
			if score > most {
				best, most = []*piece{p}, score
			}
		}
	}
	return best
}

// blockOf returns the innermost SELECT that holds all the tables that a node works on.
func (q *Query) blockOf(n *plan.Node) int {
	tables := q.tablesBelow(n.TableScan())
	if len(tables) == 0 {
		return 0
	}
	block := tables[0].block
	for _, table := range tables {
		// A block's number is above its parent's.
		for other := table.block; other != block; {
			if other > block {
				other = q.parents[other]
			} else {
				block = q.parents[block]
			}
		}
	}
	return block
}

// tablesBelow returns the items of FROM that feed a node.
func (q *Query) tablesBelow(n *plan.Node) []*piece {
	const mostMembers = 20 // the partitions of a table all stand for the same
	found := slices.Clone(q.tables(n))
	if len(found) > 0 {
		return found
	}
	inputs := n.Inputs()
	for _, input := range inputs[:min(len(inputs), mostMembers)] {
		found = append(found, q.tablesBelow(input)...)
	}
	return found
}
