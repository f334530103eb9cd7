package advice

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/hotleaf/plan/facts"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/units"
)

// A trigram index can serve a pattern only if it has three word characters in a row.
var threeLetters = regexp.MustCompile(`[\pL\pN]{3}`)

// unanchoredPatterns returns the LIKE conditions that start with a wildcard, which no B-tree can serve.
func unanchoredPatterns(w *needs) []sqltext.Condition {
	return slices.DeleteFunc(slices.Clone(w.filtered), func(c sqltext.Condition) bool {
		return c.Test != sqltext.Like || !strings.HasPrefix(c.Constant, "%") && !strings.HasPrefix(c.Constant, "_") || !threeLetters.MatchString(c.Constant)
	})
}

// likeWantsTrigrams finds a search inside text that reads every row.
func likeWantsTrigrams(r *review) []Finding {
	var findings []Finding
	for _, g := range r.scans {
		if g.removed < leastDiscarded*(g.removed+g.rows) || !strings.Contains(g.costliest.Fields.Text("Filter"), "~~") || !r.matters(&g.work) {
			continue
		}
		w := r.needsOf(g)
		if w == nil {
			continue
		}
		for _, c := range unanchoredPatterns(w) {
			k := key{column: c.Column, function: c.Function}
			f := Finding{Rule: "like-trigram", Title: "LIKE with a leading wildcard reads every row", Node: g.costliest, Stake: g.work}
			f.Message = fmt.Sprintf("%s of %s are read to match a pattern in %s, and %s are kept. That takes %s. "+
				"A B-tree cannot search for the middle of a text; a trigram index can.",
				units.Plural(g.removed+g.rows, "row"), g.name(), c.Column, units.Count(g.rows), r.cost(&g.work))
			textual := w.root == nil || isText(w.column(c.Column))
			if textual && (w.leaf == nil || !slices.ContainsFunc(w.leaf.Indexes, func(index facts.Index) bool {
				return index.Valid && index.Method != "btree" &&
					slices.ContainsFunc(index.Keys, func(other string) bool { return bare(other) == bare(k.expression()) })
			})) {
				const extension = "CREATE EXTENSION IF NOT EXISTS pg_trgm"
				f.Fix = w.indexFix([]string{c.Column, "trgm"}, "USING gin ("+k.expression()+" gin_trgm_ops)")
				f.Fix.Statements, f.Fix.Script = slices.Insert(f.Fix.Statements, 0, extension), extension+";\n"+f.Fix.Script
			}
			findings = append(findings, f)
			break
		}
	}
	return findings
}
