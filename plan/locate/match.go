package locate

import (
	"cmp"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/units"
)

// longestExpression spares scanning a megabyte of constants.
const longestExpression = 100_000

// tables returns the item of FROM that a node reads or writes, or all that fit alike.
func (q *Query) tables(n *plan.Node) []*piece {
	if n.Alias == "" && n.Relation == "" {
		return nil
	}
	found, known := q.tablesOf[n]
	if !known {
		found = q.findTables(n)
		q.tablesOf[n] = found
	}
	return found
}

func (q *Query) findTables(n *plan.Node) []*piece {
	names := []string{n.Target()}
	if leaf := q.analysis.Partitions.LeafOf(n); leaf != nil {
		names = append(names, leaf.Table.Name)
	}
	alias := cmp.Or(n.Alias, n.Relation)
	var found []*piece
	var most float64
	for _, p := range q.where(func(p *piece) bool { return p.clause == from }) {
		var score float64
		switch named := slices.Contains(names, p.name); {
		case p.alias == alias || p.alias == plan.AliasStem(alias):
			score = 10
			if named {
				score = 20
			}
		case named && p.alias == p.name && alias == n.Relation:
			score = 5 // before PostgreSQL 13 a partition has no alias of its table's
		default:
			continue
		}
		if score > most {
			found, most = nil, score
		}
		if score == most {
			found = append(found, p)
		}
	}
	if found == nil && n.IsScan() {
		return q.viewOf(n)
	}
	if len(found) < 2 {
		return found
	}
	// The same table in several subqueries is told apart by its conditions.
	ownConditions := func(table *piece) (count int) {
		for _, p := range q.conditions(n, -1) {
			if p.block == table.block {
				count++
			}
		}
		return count
	}
	best := ownConditions(slices.MaxFunc(found, func(a, b *piece) int { return ownConditions(a) - ownConditions(b) }))
	return slices.DeleteFunc(found, func(p *piece) bool { return ownConditions(p) < best })
}

var conditionKeys = []string{"Index Cond", "Recheck Cond", "TID Cond", "Hash Cond", "Merge Cond", "Join Filter", "One-Time Filter", "Run Condition", "Filter"}

// conditions returns, for each term of a node's conditions, the one in the query that is most like it.
func (q *Query) conditions(n *plan.Node, block int) (found []*piece) {
	for _, key := range conditionKeys {
		text := n.Fields.Text(key)
		if text == "" {
			continue
		}
		ts := scan(units.Clip(text, longestExpression))
		for _, term := range ts.terms(stretch{0, len(ts)}) {
			asked := ts.mentions(term)
			for i := range asked.columns {
				asked.columns[i].table = cmp.Or(asked.columns[i].table, n.Alias)
			}
			found = append(found, q.mostLike(asked, block)...)
		}
	}
	return found
}

func (q *Query) mostLike(asked mentions, block int) (best []*piece) {
	equal := func(a, b string) bool { return a == b }
	reversed := func(ofQuery, ofPlan column) bool { return q.sameColumn(ofPlan, ofQuery) }
	var most float64
	for _, p := range q.where(func(p *piece) bool { return p.clause == condition }) {
		columns := part(asked.columns, p.columns, q.sameColumn)
		// From a = b and b = 5 the planner makes a = 5, so an equality may match by one side.
		derived := columns > 0 && slices.Contains(asked.values, "=") && slices.Contains(p.values, "=")
		onlySubquery := len(asked.columns) == 0 && slices.Contains(asked.values, "subplan") && slices.Contains(p.values, "subplan")
		if columns < 1 && !derived && !onlySubquery {
			continue
		}
		score := 4*columns + 2*part(p.columns, asked.columns, reversed) + part(asked.values, p.values, equal) + part(p.values, asked.values, equal)
		if p.block == block {
			score += 0.5
		}
		if score > most {
			best, most = []*piece{p}, score
		}
	}
	return best
}

// sameColumn lets the alias of a view or a subquery stand for any table, since the plan names the one inside it.
func (q *Query) sameColumn(ofPlan, ofQuery column) bool {
	if ofPlan.name != ofQuery.name {
		return false
	}
	return ofPlan.table == "" || ofQuery.table == "" || !q.aliases[ofQuery.table] ||
		ofQuery.table == ofPlan.table || ofQuery.table == plan.AliasStem(ofPlan.table)
}

// part returns how many of some things are among others, from 0 to 1.
func part[T any](some, others []T, same func(a, b T) bool) float64 {
	var found float64
	for _, a := range some {
		if slices.ContainsFunc(others, func(b T) bool { return same(a, b) }) {
			found++
		}
	}
	return found / float64(max(1, len(some)))
}
