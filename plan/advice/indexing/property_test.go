package indexing

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/plantest"
)

// drawScan draws conditions, an order and outputs. drawEstimates adds all that only statistics and row counts tell.
func drawScan(t *rapid.T) string {
	some := func(label string, least int, from ...string) []string {
		return rapid.SliceOfNDistinct(rapid.SampledFrom(from), least, 4, rapid.ID).Draw(t, label)
	}
	lines := []string{"where " + strings.Join(some("where", 1,
		"a = 1", "b = ANY ('{1,2}'::integer[])", "c > 5", "b IS NULL", "a = other.id", "(a = 2 OR c = 3)", "lower(name) = 'x'::text", "name ~~ 'abc%'::text",
		"essay = 'x'::text", "essay > 'x'::text", "derived = 1", "name::integer = 1", "a / b = 1", "random() < c"), " AND ")}
	if order := some("order", 0, "a", "c DESC", "essay", "derived", "a / b"); len(order) > 0 {
		lines = append(lines, "order "+strings.Join(order, ", "), "limit 10")
	}
	return strings.Join(append(lines, "select "+strings.Join(some("select", 1, "a", "b", "c", "name", "essay", "derived"), ", ")), "\n")
}

func drawEstimates(t *rapid.T) string {
	text := "\nlong-values\ncolumn essay text | longest=9000\ncolumn name text | longest=40\ncolumn derived integer | virtual\n"
	for _, name := range []string{"a", "b", "c"} {
		text += fmt.Sprintf("column %s integer | distinct=%d nulls=%g correlation=%g\n", name,
			rapid.IntRange(0, 1_000_000).Draw(t, "distinct"), rapid.Float64Range(0, 1).Draw(t, "nulls"), rapid.Float64Range(-1, 1).Draw(t, "correlation"))
	}
	return text + fmt.Sprintf("matches %d", rapid.IntRange(1, 1_000_000).Draw(t, "matches"))
}

func TestCandidatesAreSafeAndInOrder(t *testing.T) {
	plantest.Check(t, func(t *rapid.T) {
		r := requirementsOf(t, drawScan(t)+drawEstimates(t))
		all := r.Candidates()
		if best := r.BestNew(); best != nil && !all[0].BuildsSameAs(best) {
			t.Fatalf("the first is not %s:\n%s", definitionsOf(best), describe(r))
		}
		for i, c := range all {
			if math.IsNaN(c.Blocks) || c.Blocks <= 0 || i > 1 && c.Blocks < all[i-1].Blocks {
				t.Fatalf("candidate %d is out of order:\n%s", i, describe(r))
			}
			if slices.ContainsFunc(all[:i], c.BuildsSameAs) || slices.ContainsFunc(c.Indexes, breaksWrites) {
				t.Fatalf("candidate %d is repeated or unsafe:\n%s", i, describe(r))
			}
		}
	})
}

// breaksWrites knows which of drawScan's columns and expressions an index must not hold.
func breaksWrites(index catalog.Index) bool {
	columns := strings.Join(index.Columns(), " ")
	mayRaise := strings.Contains(columns, "a / b") || strings.Contains(columns, "::integer")
	tooLong := index.IsBTree() && strings.Contains(columns, "essay") || slices.Contains(index.Include, "name")
	cannotBuild := strings.Contains(index.Definition(), "derived") || strings.Contains(index.Definition(), "random")
	return tooLong || cannotBuild || mayRaise && index.Predicate == ""
}

func TestEstimatesRuleNoIndexOut(t *testing.T) {
	plantest.Check(t, func(t *rapid.T) {
		scan := drawScan(t)
		r := requirementsOf(t, scan+drawEstimates(t))
		// Whatever the statistics say, some candidate has every key that a B-tree can use, and each key is a candidate alone.
		keys := slices.DeleteFunc(r.Terms(), func(term *Term) bool { return !r.canBeKey(term) })
		all := r.Candidates()
		if len(keys) > 0 && !slices.ContainsFunc(all, func(c *Candidate) bool { return hasKeysOf(c, keys) }) {
			t.Fatalf("none has all the keys of\n%s\n%s", scan, describe(r))
		}
		for i, term := range keys {
			if !slices.ContainsFunc(all, func(c *Candidate) bool { return len(c.Keys()) == 1 && hasKeysOf(c, keys[i:i+1]) }) {
				t.Fatalf("none is on %s alone:\n%s", term.Key.SQL, describe(r))
			}
		}
	})
}

func hasKeysOf(c *Candidate, terms []*Term) bool {
	return !slices.ContainsFunc(terms, func(term *Term) bool { return !slices.ContainsFunc(c.Keys(), term.hasKey) })
}

func TestBTreeOnRefusesUnsafeKeys(t *testing.T) {
	table := requirementsOf(t, `long-values
		column id integer
		column derived integer | virtual
		column shape point | most-bytes=16
		column essay text | longest=9000
		column unmeasured text
		column x text | longest=900
		column y text | longest=900
		column z text | longest=900`).Table
	for columns, want := range map[string]string{
		"id x": "(id, x DESC)", "x y": "(x, y DESC)",
		"x y z": "", "id derived": "", "id shape": "", "id essay": "", "id unmeasured": "",
	} {
		var keys []catalog.Key
		for name := range strings.FieldsSeq(columns) {
			keys = append(keys, catalog.Key{Expression: name})
		}
		keys[1].Order = "DESC"
		index, safe := table.BTreeOn(keys)
		if safe != (want != "") || safe && index.Definition() != want {
			t.Errorf("%s gives %s, safe %v; want %q", columns, index.Definition(), safe, want)
		}
	}
}
