package study

import (
	"slices"
	"strings"
	"testing"

	"example.com/hotleaf/plan/sqleffects"
)

func TestEveryVariantIsADescribedReadOnlyQuery(t *testing.T) {
	var names, ownCursors []string
	for _, q := range Variants() {
		names = append(names, q.Name)
		if perTopic(q) {
			ownCursors = append(ownCursors, q.Name)
		}
		effects, err := sqleffects.Classify(q.Main.SQL)
		if err != nil || effects.Write != "" || effects.Command != "" {
			t.Errorf("%s: effects %+v, error %v", q.Name, effects, err)
		}
		if q.Description == "" || !TakesCursors(q) || (len(q.Setup()) > 0) != (q.Name == "V5") {
			t.Errorf("%s: description %q, parameters %v, %d set-up statements", q.Name, q.Description, q.Params(), len(q.Setup()))
		}
	}
	if want := strings.Fields("V0 V0b V0c V0d V1 V1b V2b V3b V3b-merged V3b-prod V4 V5"); !slices.Equal(names, want) {
		t.Errorf("variants %v, want %v", names, want)
	}
	if want := strings.Fields("V1 V1b V2b V3b V4 V5"); !slices.Equal(ownCursors, want) {
		t.Errorf("per-topic variants %v, want %v", ownCursors, want)
	}
}

func TestVariantNames(t *testing.T) {
	for name, want := range map[string]string{"v3B": "V3b", "V3B-PROD": "V3b-prod", "v6": "V0d"} {
		if q, err := Variant(name); err != nil || q.Name != want {
			t.Errorf("Variant(%q) = %q, %v; want %q", name, q.Name, err, want)
		}
	}
	if _, err := Variant("V9"); err == nil || !strings.Contains(err.Error(), "V0, V0b") {
		t.Errorf("an unknown variant should list the valid ones, got %v", err)
	}
}
