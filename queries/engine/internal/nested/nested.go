// Package nested collects the statements that run inside a query's functions and triggers, on the private server.
//
// auto_explain sends the plan of every call, which is too much for a function that is called a million times.
// So that run is stopped early, and in a second one pg_stat_statements counts the calls while only slow ones send their plans.
package nested

import (
	"cmp"
	"context"
	"slices"

	"example.com/hotleaf/fixtures/server"
	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/db"
)

const (
	// mostPlans and mostBytes bound what one run may send. A message grows with the depth of a recursion.
	mostPlans = 1000
	mostBytes = 16 << 20
	// plansIfTimingOut is enough to find the fault in a query that will not finish anyway.
	plansIfTimingOut = 50
	// plansOfOnePlace is how many slow calls of one statement are read in the second run.
	plansOfOnePlace = 20
	// mostStatements is how many are reported.
	mostStatements = 20
)

// A Query is ready to run on the private server.
type Query struct {
	Server   *server.Server
	Conn     *db.Conn
	Policy   db.Policy
	Call     db.Call
	Detail   db.Detail
	TimesOut bool // it is known not to finish
}

// Collect returns the statements, the costliest first, and a sentence on those that were left out.
func (q Query) Collect(ctx context.Context) (statements []plan.Statement, omitted string, err error) {
	limit := mostPlans
	if q.TimesOut {
		limit = plansIfTimingOut
	}
	var c collection
	whole, err := q.run(ctx, db.Listener{Take: func(message, context string) bool {
		c.add(message, context, true)
		return c.plans < limit && c.bytes < mostBytes
	}})
	if err != nil {
		return nil, "", err
	}
	if !whole {
		for _, e := range c.entries {
			e.AtLeast = true
		}
	}
	if !whole && !q.TimesOut {
		omitted = "There were too many calls to read every plan. Some statements that always took under 1 ms may be missing."
		if err := q.count(ctx, &c); db.IsFatal(ctx, err) {
			return nil, "", err
		}
	}
	for _, e := range c.entries {
		statements = append(statements, e.Statement)
	}
	slices.SortStableFunc(statements, func(a, b plan.Statement) int { return cmp.Compare(b.Blocks, a.Blocks) })
	if len(statements) > mostStatements {
		omitted = units.Plural(len(statements), "statement") + " ran inside functions and triggers. Only the " + units.Count(mostStatements) + " with the most buffers are shown."
	}
	return statements[:min(len(statements), mostStatements)], omitted, nil
}

// run reports whether the query ran to its end.
func (q Query) run(ctx context.Context, l db.Listener) (whole bool, err error) {
	stopped, err := db.Get(ctx, q.Conn, q.Policy, func(tx *db.Tx) (bool, error) { return tx.ExplainNested(ctx, q.Call, q.Detail, l) })
	if db.IsTimeout(err) {
		return false, nil
	}
	return !stopped, err
}

// count runs the whole query, and gives each statement the totals that pg_stat_statements has for it.
func (q Query) count(ctx context.Context, c *collection) error {
	before, err := q.Server.Tallies(ctx, q.Conn.Database())
	if err != nil {
		return err
	}
	c.plans, c.bytes = 0, 0
	read := map[string]int{}
	whole, err := q.run(ctx, db.Listener{LeastMS: 1, Track: true, Take: func(message, context string) bool {
		if c.plans < mostPlans && c.bytes < mostBytes && read[context] < plansOfOnePlace {
			read[context]++
			c.add(message, context, false)
		}
		return true
	}})
	if err != nil || !whole {
		return err
	}
	after, err := q.Server.Tallies(ctx, q.Conn.Database())
	if err != nil {
		return err
	}
	was, is := byKey(before), byKey(after)
	for _, e := range c.entries {
		calls := is[e.key].Calls - was[e.key].Calls
		if calls < e.Calls {
			continue // it has no text to be found by, or the server has forgotten it
		}
		e.Calls, e.AtLeast = calls, false
		if !e.recursive {
			e.Blocks, e.MS = is[e.key].Blocks-was[e.key].Blocks, is[e.key].MS-was[e.key].MS
		}
	}
	return nil
}

func byKey(tallies []server.Tally) map[string]server.Tally {
	sums := map[string]server.Tally{}
	for _, t := range tallies {
		key := keyOf(t.Query)
		sum := sums[key]
		sums[key] = server.Tally{Calls: sum.Calls + t.Calls, Blocks: sum.Blocks + t.Blocks, MS: sum.MS + t.MS}
	}
	return sums
}
