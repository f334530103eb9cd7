package queries

import "testing"

func TestAsTyped(t *testing.T) {
	for pasted, want := range map[string]string{
		"```sql\nSELECT 1\n```\n":                                        "\nSELECT 1\n;",
		"Here's one:\r\n~~~\r\nSELECT 1\r\n~~~\r\nIt's slow.":            "\n\nSELECT 1\r\n;",
		"```go\nx := 1\n```\n```postgresql\nSELECT 1\n```\n```\nTABLE t": "\n\n\n\nSELECT 1\n;\n\nTABLE t",
		"```SELECT 1```":           "SELECT 1",
		"SELECT '\n```\na\n```\n'": "SELECT '\n```\na\n```\n'",
		"SELECT\u00a0'a\u00a0b',\u202f$$\u00a0$$ AS\u00a0\"c\u00a0d\"\u200b": "SELECT 'a\u00a0b', $$\u00a0$$ AS \"c\u00a0d\" ",
	} {
		if got := asTyped(pasted); got != want {
			t.Errorf("asTyped(%q) = %q, want %q", pasted, got, want)
		}
	}
}

func TestEachFenceIsAStatement(t *testing.T) {
	all, err := Parse("notes.md", "Two:\n```sql\nSELECT\u00a01\n```\nand\n```sql\nSELECT 2;\n```\n", nil)
	if err != nil || len(all) != 2 || all[0].Main.SQL != "SELECT 1" || all[1].linesBefore != 6 {
		t.Errorf("got %+v, %v", all, err)
	}
}

func TestSqlcEmbedSelectsATablesColumns(t *testing.T) {
	all, err := Read("q.sql", "SELECT sqlc.embed(t), 'sqlc.embed(u)' FROM t", nil)
	if err != nil || all[0].OneLine() != "SELECT t.* , 'sqlc.embed(u)' FROM t" {
		t.Errorf("got %+v, %v", all, err)
	}
}
