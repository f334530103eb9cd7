package sqltree

import (
	"slices"
	"testing"
)

func TestComparedFindsTheColumnOfEachValue(t *testing.T) {
	for condition, want := range map[string][]ColumnTest{
		"($2 < o.at)":                          {{Alias: "o", Column: "at", Operator: ">", Param: 2}},
		"(lower((email)::text) = 'a'::text)":   {{Column: "email", Function: "lower", Operator: "=", Constant: "a"}},
		"(id = ANY ($1))":                      {{Column: "id", Operator: "=", List: true, Param: 1}},
		"(id = ANY (ARRAY[$1, $2]))":           {{Column: "id", Operator: "=", Param: 1}, {Column: "id", Operator: "=", Param: 2}},
		"(ROW(o.at, o.id) < ROW($1, $2))":      {{Alias: "o", Column: "at", Operator: "<", Param: 1}, {Alias: "o", Column: "id", Operator: "<", Param: 2}},
		"((a.id = b.id) AND ((a.n + 1) = $1))": {{Alias: "a", Column: "n", Computed: true, Operator: "=", Param: 1}},
		"((a.n + b.n) = $1)":                   nil,
		"($1 = ANY (h.perks))":                 {{Alias: "h", Column: "perks", Element: true, Operator: "=", Param: 1}},
		"(tags @> ARRAY[$1])":                  {{Column: "tags", Element: true, Operator: "@>", Param: 1}},
		"(hash = decode($1, 'hex'::text))":     {{Column: "hash", Hex: true, Operator: "=", Param: 1}},
		"(to_tsvector('english'::regconfig, body) @@ plainto_tsquery($1))": {{Column: "body", Word: true, Operator: "@@", Param: 1}},
		"(seq > COALESCE(($1)[1], 0))":                                     {{Column: "seq", List: true, Operator: ">", Param: 1}},
		"((data ->> 'k'::text) = $1)":                                      {{Column: "data", Key: "k", Operator: "=", Param: 1}},
		"((data ->> $1) = $2)":                                             nil,
		"(a ~~* (('%'::text || $1) || '%'::text))":                         {{Column: "a", Operator: "~~*", Part: true, Param: 1}},
		"(a ~~ (b || $1))":                                                 nil,
		"(((":                                                              nil,
	} {
		key, _ := ParseExpression(condition)
		got := ColumnTests(key.Expr)
		for i := range got {
			got[i].SQL = ""
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %+v, want %+v", condition, got, want)
		}
	}
}

func TestOnlyTheColumnsOwnConstantIsReplaced(t *testing.T) {
	got, found := WithConstant("SELECT 7 FROM t WHERE t.shop = 7 AND kind = 7 AND shop > 7 /* 7 */ LIMIT 7", "shop", "7", "o'x")
	if want := "SELECT 7 FROM t WHERE t.shop = 'o''x' AND kind = 7 AND shop > 7 /* 7 */ LIMIT 7"; !found || got != want {
		t.Errorf("got %s", got)
	}
	if got, found = WithConstant("SELECT FROM t WHERE shop = 8", "shop", "7", "1"); found {
		t.Errorf("got %s", got)
	}
}

func TestPagingParams(t *testing.T) {
	limits, offsets := PagingParams("SELECT FROM t WHERE a = $1 LIMIT NULLIF($3::int, 0) OFFSET $2")
	if !slices.Equal(limits, []int{3}) || !slices.Equal(offsets, []int{2}) {
		t.Errorf("got %v and %v", limits, offsets)
	}
}
