package statements

import (
	"cmp"
	"maps"
	"slices"

	"example.com/hotleaf/plan/units"
)

// A Ranking is the statements in order. Each share is of the TotalMS.
type Ranking struct {
	Statements []Statement
	// Nested ran inside functions, procedures and triggers. Their time is also in that of the Statements that called them.
	Nested []Statement
	// TotalMS is the time of all the statements that clients other than hotleaf sent. OtherMS and HiddenMS are the parts that are not listed.
	TotalMS, OtherMS, HiddenMS float64
	Hidden                     int64 // statements whose text the role may not see

	outdated string
}

// Orders lists what statements can be ranked by, the usual one first.
func Orders() []string { return []string{"total", "mean", "calls", "buffers", "read", "rows"} }

func (s Statement) amount(order string) float64 {
	switch order {
	case "mean":
		return s.TotalMS / float64(max(1, s.Calls))
	case "calls":
		return float64(s.Calls)
	case "buffers":
		return float64(s.Blocks)
	case "read":
		return float64(s.ReadBlocks)
	case "rows":
		return float64(s.Rows)
	default:
		return s.TotalMS
	}
}

// Rank sums each statement over the roles that ran it, and sorts by one of the Orders.
func (s Statistics) Rank(order string) Ranking {
	r := Ranking{outdated: s.outdated}
	sums := map[bool]map[int64]Statement{false: {}, true: {}}
	for _, e := range s.entries {
		if e.Calls == 0 || IsOwn(e.SQL) {
			continue
		}
		ms := e.TotalMS
		if e.Nested {
			ms = 0
		}
		r.TotalMS += ms
		switch {
		case e.Hidden:
			r.Hidden, r.HiddenMS = r.Hidden+1, r.HiddenMS+ms
		case e.SQL == "" || HasPlan(e.SQL) || startsWith(e.SQL, "call", "do", "copy", "refresh", "fetch", "execute"):
			sum := sums[e.Nested][e.ID]
			e.SQL = min(e.SQL, cmp.Or(sum.SQL, e.SQL))
			sums[e.Nested][e.ID] = e.plus(sum, 1)
		default:
			r.OtherMS += ms
		}
	}
	r.Statements, r.Nested = r.sorted(sums[false], order), r.sorted(sums[true], order)
	return r
}

func (r Ranking) sorted(sums map[int64]Statement, order string) []Statement {
	all := slices.SortedFunc(maps.Values(sums), func(a, b Statement) int {
		return cmp.Or(cmp.Compare(b.amount(order), a.amount(order)), cmp.Compare(b.TotalMS, a.TotalMS), cmp.Compare(a.ID, b.ID))
	})
	for i := range all {
		all[i].Share = r.shareOf(all[i].TotalMS)
	}
	return all
}

// shareOf returns the part of the total that some time makes up.
func (r Ranking) shareOf(ms float64) float64 {
	if r.TotalMS == 0 {
		return 0
	}
	return min(1, ms/r.TotalMS)
}

// Notices says what the ranking leaves out or counts twice.
func (r Ranking) Notices() (notices []string) {
	if r.Hidden > 0 {
		notices = append(notices, "Other roles ran statements whose text is hidden from this role. Those took "+units.Percent(r.shareOf(r.HiddenMS))+
			" of the time. To see them, this role needs pg_read_all_stats.")
	}
	if r.outdated != "" {
		notices = append(notices, r.outdated)
	}
	return notices
}
