package sqltree

import (
	"maps"
	"testing"
)

func TestAPlanShowsHowParametersWereBound(t *testing.T) {
	numeric := Binding{Type: "numeric"}
	for _, c := range []struct {
		where, condition string
		values           map[string]string
		want             map[string]Binding
	}{
		{"id = $1", "((id)::numeric = '77'::numeric)", nil, map[string]Binding{"1": {"numeric", "77", true}}},
		{"$1 < t.id", "((id)::numeric > 7.5)", nil, map[string]Binding{"1": {"numeric", "7.5", true}}},
		{"id = $1", "((id)::numeric = $1)", nil, map[string]Binding{"1": numeric}},
		{"id = $1", "(id = $1)", nil, nil},
		{"id = $1::numeric", "((id)::numeric = '77'::numeric)", nil, nil},
		{"id = ANY ($1)", "((id)::numeric = ANY ('{1,2}'::numeric[]))", nil, map[string]Binding{"1": {"numeric[]", "{1,2}", true}}},
		{"id IN ($1, $2)", "((id)::numeric = ANY ('{1,2}'::numeric[]))", nil, map[string]Binding{"1": numeric, "2": numeric}},
		{
			"id BETWEEN $1 AND $2", "((id >= 1) AND ((id)::double precision <= '9'::double precision))", nil,
			map[string]Binding{"1": {"integer", "1", true}, "2": {"double precision", "9", true}},
		},
		{
			"id = $1 AND code = $2 LIMIT $3", "((id = 7) AND ((code)::text = '7'::text))", map[string]string{"1": "7", "2": "7", "3": "7"},
			map[string]Binding{"1": {"integer", "7", true}, "2": {"text", "7", true}},
		},
		{"a.id = $1 OR b.id = $2", "((a.id = 1) OR ((b.id)::numeric = '2'::numeric))", nil, nil},
		{
			"a.id = $1 OR b.id = $2", "((a.id = 1) OR ((b.id)::numeric = '2'::numeric))", map[string]string{"1": "1", "2": "2"},
			map[string]Binding{"1": {Type: "integer"}, "2": numeric},
		},
		{"id = 1.5 OR id = $1", "((id)::numeric = 1.5)", nil, nil},
	} {
		if got := Bindings("SELECT FROM t WHERE "+c.where, []string{c.condition}, c.values); !maps.Equal(got, c.want) {
			t.Errorf("%s with %s gives %v", c.where, c.condition, got)
		}
	}
}
