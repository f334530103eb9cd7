package workload

import (
	"context"
	"maps"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/db"
)

// conditionsOf returns the conditions of a logged plan, in which the parameters show with their types.
func conditionsOf(p *plan.Plan) (conditions []string) {
	for _, n := range p.Nodes {
		for _, field := range n.Fields {
			if strings.HasSuffix(field.Key, " Cond") || field.Key == "Filter" || field.Key == "Join Filter" {
				conditions = append(conditions, field.Value)
			}
		}
	}
	return conditions
}

// takeBindings keeps the types that a logged plan shows. Its values stand in for those that servers before 16 do not log.
func (it *Item) takeBindings(conditions []string) {
	if len(conditions) == 0 {
		return
	}
	values := map[string]string{}
	it.boundAs = map[string]string{}
	for name, b := range sqltree.Bindings(it.Query.Main.SQL, conditions, it.Values) {
		it.boundAs[name] = b.Type
		if b.HasValue {
			values[name] = b.Value
		}
	}
	it.fill(values, fromLog)
}

// retype casts each parameter that the application bound as another type than the server would choose,
// since that type may be what keeps an index from being used. If the server rejects the casts, the text stays.
func (b *batch) retype(ctx context.Context, o *Outcome) {
	if len(o.boundAs) == 0 {
		return
	}
	// A fault of the query or of the connection shows again when the query is run.
	_ = b.Site.LookUp(ctx, b.request(o.Item), func(tx *db.Tx) error {
		var inferred []string
		_ = tx.Attempt(ctx, func() (err error) { // without its types, the server may not take the text at all
			inferred, err = tx.ParamTypes(ctx, o.Query)
			return err
		})
		casts := maps.Clone(o.boundAs)
		for i, name := range inferred {
			if param := o.Query.Main.Params[i]; isEquivalentType(name, casts[param]) {
				delete(casts, param)
			}
		}
		if len(casts) == 0 {
			return nil
		}
		typed, said := withCasts(o.Query, casts)
		q, err := queries.ParseFirst(o.Name, typed)
		if err != nil {
			return err
		}
		if _, err := tx.ParamTypes(ctx, q); err != nil {
			return err
		}
		o.firstDigest, o.Query = o.Digest(), q
		o.notice("The logged plan shows that the application binds " + units.List(said, 3) + ", so hotleaf casts the query's parameters in the same way.")
		return nil
	})
}

// isEquivalentType reports whether the type that the server infers takes the same values and indexes as the bound one.
func isEquivalentType(inferred, bound string) bool {
	inferred, bound = strings.TrimSuffix(inferred, "[]"), strings.TrimSuffix(bound, "[]")
	integers := []string{"smallint", "integer", "bigint"}
	narrower := slices.Contains(integers, bound) && slices.Index(integers, bound) < slices.Index(integers, inferred)
	synonyms := inferred == "character" && bound == "bpchar"
	return inferred == bound || narrower || synonyms
}

func withCasts(q queries.Query, casts map[string]string) (sql string, said []string) {
	var out strings.Builder
	copied := 0
	for _, use := range q.Main.Uses {
		param := q.Source[use.Start:use.End]
		if name := casts[strings.TrimPrefix(param, "$")]; name != "" {
			out.WriteString(q.Source[copied:use.End] + "::" + name)
			copied, said = use.End, append(said, param+" as "+name)
		}
	}
	slices.Sort(said)
	return out.String() + q.Source[copied:], slices.Compact(said)
}
