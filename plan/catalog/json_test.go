package catalog_test

import (
	"encoding/json"
	"reflect"
	"testing"

	"example.com/hotleaf/plan/catalog"
)

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestAnIndexIsStoredAsTheReleasesStoredIt(t *testing.T) {
	for stored, want := range map[string]string{
		`{"name": "i", "root": "r", "method": "btree", "keys": ["a DESC", "\"b DESC\"", "(c + 1) DESC NULLS LAST", "d NULLS FIRST"],
		  "include": ["e"], "predicate": "f", "unique": true, "valid": true}`: `(a DESC, "b DESC", (c + 1) DESC NULLS LAST, d NULLS FIRST) INCLUDE (e) WHERE f`,
		`{"name": "i", "root": "i", "method": "btree", "keys": ["a DESC", "b"], "include": [], "predicate": "", "unique": false, "valid": false,
		  "classes": ["text_pattern_ops", ""], "collations": ["", "\"C\""]}`: `(a text_pattern_ops DESC, b COLLATE "C")`,
	} {
		index := decode[catalog.Index](t, stored)
		if index.Definition() != want {
			t.Errorf("got %s, want %s", index.Definition(), want)
		}
		again, err := json.Marshal(index)
		if err != nil || !reflect.DeepEqual(decode[any](t, string(again)), decode[any](t, stored)) {
			t.Errorf("%s is stored again as %s (%v)", stored, again, err)
		}
	}
}

func TestAForecastOfTheSecondReleaseKeepsItsIndex(t *testing.T) {
	forecast := decode[catalog.Forecast](t, `{"cost": 1, "indexes": [{"Name": "i", "Table": {"schema": "s", "name": "t"}, "Partitioned": true, "Method": "gin",
		"Keys": [{"Expression": "a", "Class": "gin_trgm_ops", "Order": ""}], "Equal": 1, "Include": ["b"], "Options": "o = 1", "Predicate": "p",
		"Omitted": 0.5, "MostBytes": 8, "Extension": "pg_trgm"}]}`)
	want := []catalog.Index{{
		Name: "i", Table: catalog.Name{Schema: "s", Name: "t"}, Partitioned: true, Method: "gin", Keys: []catalog.Key{{Expression: "a", Class: "gin_trgm_ops"}},
		Equal: 1, Include: []string{"b"}, Options: "o = 1", Predicate: "p", Omitted: 0.5, MostBytes: 8, Extension: "pg_trgm",
	}}
	if !reflect.DeepEqual(forecast.Indexes, want) {
		t.Errorf("got %+v", forecast.Indexes)
	}
}

func TestASchemaOfTheSecondReleaseOpensWhole(t *testing.T) {
	schema := decode[catalog.Schema](t, `{"time_zone": "UTC", "relations": [
		{"schema": "s", "name": "t", "written": {"schema": "", "name": "t"}, "sql": "t", "kind": "p", "whole": true, "rows": 9,
		 "attributes": [{"name": "Id", "type": "numeric", "category": "N", "not_null": true, "loose": true, "distinct": 9}],
		 "keys": [["Id"]], "orders": [[{"column": "Id"}], [{"column": "Id"}, {"column": "b", "descending": true}]],
		 "parents": [{"column": "b", "sql": "u", "key": "id", "rows": 3}]},
		{"schema": "s", "name": "v", "kind": "v", "picks": true, "definition": "SELECT"}]}`)
	id := catalog.Key{Expression: `"Id"`}
	want := catalog.Schema{TimeZone: "UTC", Tables: []catalog.Table{{
		Name: catalog.Name{Schema: "s", Name: "t"}, Written: catalog.Name{Name: "t"}, SQL: "t",
		Partitioned: true, FullyReadable: true, EstimatedRows: 9, ConstraintsHold: true,
		Columns: []catalog.Column{{Name: "Id", BaseType: "numeric", Category: "N", NotNull: true, Inexact: true, Distinct: 9}},
		Indexes: []catalog.Index{
			{Valid: true, Unique: true, Keys: []catalog.Key{id}},
			{Valid: true, Keys: []catalog.Key{id, {Expression: "b", Order: "DESC NULLS LAST"}}},
		},
		References: []catalog.Reference{{Column: "b", SQL: "u", Key: "id", Rows: 3}},
	}, {Name: catalog.Name{Schema: "s", Name: "v"}, View: true, Nondeterministic: true, Definition: "SELECT"}}}
	if !reflect.DeepEqual(schema, want) {
		t.Errorf("got %+v\nwant %+v", schema, want)
	}
}
