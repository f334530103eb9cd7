package sqltree

import (
	"reflect"
	"testing"

	"pgregory.net/rapid"
)

func TestExpressionsAreSpelledOneWay(t *testing.T) {
	for want, spellings := range map[string][]string{
		`lower("E-mail"::text) = 'a'`:              {`(lower((u."E-mail")::text) = 'a'::text)`, `lower("E-mail"::text) = 'a'::character varying::text`},
		"(id % '1000'::bigint) IS NOT NULL":        {"((id % '1000'::bigint) IS NOT NULL)", "id % 1000::bigint IS NOT NULL"},
		"timezone('UTC', at)::date":                {"((t.at AT TIME ZONE 'UTC'::text))::date", "timezone('UTC'::text, at)::date"},
		"(a AND b) IS NULL":                        {"((a AND b) IS NULL)"},
		"a OR (b AND NOT c)":                       {"(a OR (b AND (NOT c)))"},
		"EXTRACT(year FROM at)":                    {"EXTRACT(year FROM at)"},
		"k = ANY ('{1,2}'::integer[])":             {"(k = ANY ('{1,2}'::integer[]))"},
		"k <> ALL (ARRAY[1, $1])":                  {"(k <> ALL (ARRAY[1, $1]))"},
		`note COLLATE "C"`:                         {`(note COLLATE "C")`},
		"price::\"numeric\"(10, 2)":                {"(price)::numeric(10,2)"},
		"COALESCE(NULLIF(a, 0), GREATEST(b, - c))": {"COALESCE(NULLIF(t.a, 0), GREATEST(b, (- c)))"},
		"CASE a WHEN 1 THEN (b)[2] ELSE NULL END":  {"CASE a WHEN 1 THEN b[2] ELSE NULL END"},
		"ROW(a, b) > ROW(CURRENT_DATE, 1.5)":       {"(ROW(a, b) > ROW(CURRENT_DATE, 1.5))"},
		"a OPERATOR(ext.%) 'it''s'":                {"(a OPERATOR(ext.%) 'it''s'::text)"},
		"(a IS DISTINCT FROM b) IS NOT TRUE":       {"((a IS DISTINCT FROM b) IS NOT TRUE)"},
		"NOT (SubPlan 1)":                          {"(NOT (hashed SubPlan 1))", "(NOT (ANY (id = (SubPlan 1).col1)))", "(NOT EXISTS(SubPlan 1))"},
		"(SubPlan 2)":                              {"(alternatives: SubPlan 1 or hashed SubPlan 2)"},
		"a = (InitPlan 1)":                         {"(a = (InitPlan 1).col1)"},
		"note = 'hashed SubPlan 1'":                {"(note = 'hashed SubPlan 1'::text)"},
		"count(*) + (count(DISTINCT a) + rank())":  {"(PARTIAL count(*) + (count(DISTINCT a) + rank() OVER (?)))"},
		"(…) = (…)":                                {"(tags[1:2] = B'01')"},
	} {
		for _, text := range spellings {
			got, err := ParseExpression(text)
			if err != nil || got.SQL != want {
				t.Errorf("%s: %+v, %v; want %s", text, got.Expr, err, want)
			}
		}
	}
	for _, text := range []string{"", "a, b", "a LIMIT 1", "a; SELECT 1", "((a = 7) AND (pla"} {
		if got, err := ParseExpression(text); err == nil {
			t.Errorf("%q reads as %s", text, got.SQL)
		}
	}
}

func TestSortKeysKeepTheirDirection(t *testing.T) {
	for _, order := range []string{"", "DESC", "DESC NULLS LAST", "NULLS FIRST"} {
		key, err := ParseExpression("t.at " + order)
		if err != nil || key.Order() != order || key.Alias != "t" || key.Reversed().Reversed() != key {
			t.Errorf("%q: %+v, %v", order, key, err)
		}
	}
	if key, err := ParseExpression("a USING ~<~"); err != nil || key.Kind != Opaque {
		t.Errorf("%+v, %v", key, err)
	}
}

// What is written for an index must mean what was read, so it has to read back as the same tree.
func TestAnExpressionsSQLReadsBackTheSame(t *testing.T) {
	var build func(t *rapid.T, depth int) string
	build = func(t *rapid.T, depth int) string {
		if depth == 0 {
			return rapid.SampledFrom([]string{"a", `"B c"`, "1", "'x'::text", "'-1'::integer", "$1"}).Draw(t, "leaf")
		}
		left, right := build(t, depth-1), build(t, rapid.IntRange(0, depth-1).Draw(t, "depth"))
		return rapid.SampledFrom([]string{
			"(" + left + " - " + right + ")", "(" + left + " * " + right + ")", "(" + left + " OR " + right + ")", "(" + right + " AND " + left + ")",
			"(NOT " + left + ")", "(" + left + " IS NULL)", "(- " + left + ")", "f(" + left + ")::date", "(" + left + " = ANY (" + right + "))",
			"(" + left + " AT TIME ZONE " + right + ")", "(" + left + ` COLLATE "C")`,
		}).Draw(t, "form")
	}
	kinds := func(e *Expr) (all []Kind) {
		for part := range e.All() {
			all = append(all, part.Kind)
		}
		return all
	}
	rapid.Check(t, func(t *rapid.T) {
		first, err := ParseExpression(build(t, 3))
		if err != nil {
			t.Fatal(err)
		}
		again, err := ParseExpression(first.SQL)
		// The parser joins a chain of one connective into one node.
		if err != nil || len(kinds(again.Expr)) > len(kinds(first.Expr)) || again.SQL != first.SQL && !first.Has(And, Or) {
			t.Fatalf("%s reads back as %+v, %v", first.SQL, again.Expr, err)
		}
	})
}

func TestClausesOf(t *testing.T) {
	got, err := ClausesOf("EXPLAIN SELECT max(a), b FROM t WHERE b = @b AND a NOT IN (SELECT 1) ORDER BY b DESC")
	if err != nil || len(got.Targets) != 2 || got.Order[0].Order() != "DESC" || !got.HasParameter || !got.HasNotIn {
		t.Errorf("%+v, %v", got, err)
	}
	got, err = ClausesOf("DELETE FROM t WHERE NOT EXISTS (SELECT 1) AND a IN (SELECT 1)")
	if err != nil || got.Targets != nil || got.HasParameter || got.HasNotIn {
		t.Errorf("%+v, %v", got, err)
	}
	for _, sql := range []string{"SELEC", "SELECT 1; SELECT 2", "SELECT $0"} {
		if _, err := ClausesOf(sql); err == nil {
			t.Errorf("%s was read", sql)
		}
	}
}

func TestAPlainColumnReadsAsTheParserReadsIt(t *testing.T) {
	for _, text := range []string{"id", "o.id", "name", "o.value", "true", "user", "current_date", "o.user", "a.b.c", "1", "o.1", "x_1.", "null", "time"} {
		direct, directErr := ParseExpression(text)
		parsed, parsedErr := ParseExpression(" " + text)
		if !reflect.DeepEqual(direct, parsed) || (directErr == nil) != (parsedErr == nil) {
			t.Errorf("%s: %+v (%v), but parsed %+v (%v)", text, direct.Expr, directErr, parsed.Expr, parsedErr)
		}
	}
}
