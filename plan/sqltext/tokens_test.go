package sqltext

import (
	"errors"
	"strings"
	"testing"
)

func TestAStatementPastTheLimitIsRefusedWhereItStarts(t *testing.T) {
	const before = "SELECT 1;\n"
	for name, sql := range map[string]string{
		"a list":   "SELECT 0" + strings.Repeat(",0", MaxStatementBytes),
		"strings":  "SELECT ''" + strings.Repeat(", '"+strings.Repeat("a", 100)+";'", MaxStatementBytes/100),
		"a string": "SELECT '" + strings.Repeat("é;", MaxStatementBytes/2) + "';",
	} {
		_, err := Split(before + sql)
		if refusal, ok := errors.AsType[*SyntaxError](err); !ok || refusal.Offset != len(before) || !strings.Contains(err.Error(), "4 MiB") {
			t.Errorf("%s gives %.200v", name, err)
		}
	}
}

func TestTheLimitIsForAStatementAndNotForItsFile(t *testing.T) {
	filler := strings.Repeat("é;", MaxStatementBytes/5)
	want := []string{"SELECT '" + filler + "'", "SELECT /* " + filler + " */ 2", "SELECT -- " + filler + "\n3", "SELECT $$" + filler + "$$"}
	pieces, err := Split(strings.Join(want, ";\n"))
	if err != nil || len(pieces) != len(want) {
		t.Fatalf("got %d statements and %.200v", len(pieces), err)
	}
	for i, piece := range pieces {
		if piece.Text != want[i] {
			t.Errorf("statement %d is %.40q", i+1, piece.Text)
		}
	}
}
