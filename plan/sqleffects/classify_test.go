package sqleffects

import (
	"slices"
	"testing"
)

// Skim stands in for Classify on newer syntax, so it must see at least what Classify sees.
func TestEffects(t *testing.T) {
	for sql, want := range map[string]Effects{
		"SELECT 1":                              {},
		"select 'delete', \"update\" -- insert": {},
		"INSERT INTO t VALUES (1)":              {Write: "INSERT", Targets: []string{"t"}},
		`UPDATE "S".t SET a = 1`:                {Write: "UPDATE", Targets: []string{`"S".t`}},
		"MERGE INTO t USING u ON true WHEN MATCHED THEN DO NOTHING":    {Write: "MERGE", Targets: []string{"t"}},
		"WITH gone AS (DELETE FROM t RETURNING *) SELECT * FROM gone;": {Write: "DELETE", WriteInCTE: true, Targets: []string{"t"}},
		"SELECT 1 INTO made":                            {SelectInto: true},
		"SELECT * FROM (SELECT FROM t FOR KEY SHARE) s": {LocksRows: true},
		"SELECT S.Poke(1) ORDER BY Peek()":              {Functions: []string{"poke", "peek"}, Schemas: []string{"s"}},
		"SELECT t.poke, (t).peek FROM t":                {Attributes: []string{"poke", "peek"}},
		"SELECT a::s.odd, a OPERATOR(o.<%>) b":          {Types: []string{"odd"}, Operators: []string{"<%>"}, Schemas: []string{"s", "o"}},
		"SELECT a BETWEEN 1 AND 2 ORDER BY a USING ~<~": {Operators: []string{"<=", ">=", "~<~"}},
		"SELECT CASE a WHEN 1 THEN 2 END":               {Operators: []string{"="}},
		"SELECT a IN (SELECT 1) FROM t":                 {Operators: []string{"="}, Relations: []string{"t"}},
		"SELECT FROM t JOIN u USING (a)":                {Operators: []string{"="}, Relations: []string{"t", "u"}},
	} {
		classified, err := Classify(sql)
		skimmed, ok := Skim(sql)
		if err != nil || !ok || !skimmed.Skimmed || classified.WriteInCTE != want.WriteInCTE {
			t.Errorf("%s: %+v, %v, skimmed %t", sql, classified, err, ok)
		}
		for _, got := range []Effects{classified, skimmed} {
			holds := func(have, want []string) bool {
				return !slices.ContainsFunc(want, func(name string) bool { return !slices.Contains(have, name) })
			}
			if got.Write != want.Write || got.SelectInto != want.SelectInto || got.LocksRows != want.LocksRows ||
				!holds(got.Targets, want.Targets) || !holds(got.Functions, want.Functions) || !holds(got.Attributes, want.Attributes) ||
				!holds(got.Types, want.Types) || !holds(got.Operators, want.Operators) || !holds(got.Schemas, want.Schemas) || !holds(got.Relations, want.Relations) {
				t.Errorf("%s: %+v, want %+v", sql, got, want)
			}
		}
	}
}

func TestWhatIsNotOneQuery(t *testing.T) {
	for sql, command := range map[string]string{"/* a */ drop table t": "DROP", "COPY t TO STDOUT": "COPY", "CALL p()": "CALL", "SELECT 1; SELECT 2": "", "": "", "SELECT 'a": ""} {
		got, err := Classify(sql)
		_, skimmed := Skim(sql)
		if got.Command != command || command == "" && err == nil || skimmed {
			t.Errorf("%q: %+v, %v, skimmed %t", sql, got, err, skimmed)
		}
	}
	if _, ok := Skim(`SELECT U&"\0070oke"()`); ok {
		t.Error("a name in escapes was skimmed")
	}
}
