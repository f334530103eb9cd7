package introspect

import (
	"context"
	"maps"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/queries/db"
)

// describeServer reads the extensions, and the functions and foreign keys that the plans mention.
func describeServer(ctx context.Context, tx *db.Tx, m mentions) (catalog.Server, error) {
	server, err := db.SelectOne[catalog.Server](ctx, tx, query("server.sql"), list(m.called))
	if err == nil && len(m.constraints) > 0 {
		server.ForeignKeys, err = db.SelectOne[[]catalog.ForeignKey](ctx, tx, query("named_keys.sql"), list(m.constraints))
	}
	return server, err
}

// mentions is the names in some plans' expressions. It may also hold words that are no names, which only makes the look-up a little longer.
type mentions struct {
	tested, called, constraints map[string]bool
}

// name matches a name and, if it is called, the bracket after it. It also matches a string constant, so that the words in one are skipped.
var name = lazyregexp.New(`'[^']*'|("(?:[^"]|"")+"|[\pL_][\pL\pN_$]*)(\(?)`)

func mentionsOf(plans []*plan.Plan) mentions {
	// AT TIME ZONE and TRIM are calls of these.
	m := mentions{tested: map[string]bool{}, called: map[string]bool{"timezone": true, "btrim": true}, constraints: map[string]bool{}}
	seen := map[[2]string]bool{} // The plans of a workload repeat many expressions.
	for _, p := range plans {
		for _, trigger := range p.Fields.Items("Triggers") {
			m.constraints[trigger.Items.Text("Constraint Name")] = true
		}
		for i, n := range p.Nodes {
			// The members of an Append have the same conditions, and there may be thousands.
			isLaterMember := i > 0 && n.Relationship == "Member" && n.Parent == p.Nodes[i-1].Parent
			if isLaterMember && n.IsScan() && len(n.Parent.Children) > 100 {
				continue
			}
			for _, f := range n.Fields {
				tests := strings.HasSuffix(f.Key, "Filter") || strings.HasSuffix(f.Key, " Cond")
				if !tests && f.Key != "Output" && f.Key != "Sort Key" {
					continue
				}
				if text := f.String(); !seen[[2]string{f.Key, text}] {
					seen[[2]string{f.Key, text}] = true
					m.note(text, tests)
				}
			}
		}
	}
	return m
}

func (m mentions) note(expression string, tests bool) {
	for _, match := range name().FindAllStringSubmatch(expression, -1) {
		word := strings.ToLower(match[1])
		if strings.HasPrefix(word, `"`) {
			word = strings.ReplaceAll(match[1][1:len(match[1])-1], `""`, `"`)
		}
		if match[2] != "" {
			m.called[word] = true
		} else if tests {
			m.tested[word] = true
		}
	}
}

func list(names map[string]bool) string { return db.Texts(slices.Sorted(maps.Keys(names))) }
