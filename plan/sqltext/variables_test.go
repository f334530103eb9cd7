package sqltext

import (
	"strings"
	"testing"
)

func TestVariablesAreInterpolatedAsByPsql(t *testing.T) {
	for file, want := range map[string]string{
		"\\set who 77\nSELECT :who, x::who, ':who', :other":                       "SELECT 77, x::who, ':who', :other",
		"\\set n 'O\\'Bri''en' \r\nSELECT :'n', :\"n\"":                           `SELECT 'O''Bri''en', "O'Bri'en"`,
		"\\set id 550e8400-e29b-41d4\nSELECT :'id'":                               "SELECT '550e8400-e29b-41d4'",
		"\\set d '''2024-01-01'''\n\\set t a b\nSELECT :d FROM :t":                "SELECT '2024-01-01' FROM ab",
		"\\set a 1 \\set b :a:a 'x\\x41\\101\\\\'\nSELECT :'b'":                   `SELECT  E'11xAA\\'`,
		"\\set at 10:30\n\\set n 5::int\nSELECT :'at', :n":                        "SELECT '10:30', 5::int",
		"\\set a 1\nSELECT :a; \\set a 2\nSELECT :a":                              "SELECT 1; SELECT 2",
		"\\set a 1\n\\unset a\nSELECT :a":                                         "SELECT :a",
		"\\set a 1\nSELECT :a; -- \\set a 2 \\set a 3\nSELECT :a, '\\set a 4'":    "SELECT 1; SELECT 1, '\\set a 4'",
		"\\set declared 1\nSELECT :declared":                                      "SELECT :declared",
		"\\set a 1\n\\set a `date`\nSELECT :a":                                    "SELECT :a",
		"\\if :x\n\\set a 1\n\\else\n\\set a 2\n\\endif\n\\set b 3\nSELECT :a+:b": "SELECT :a+3",
		"\\set aid random(1, 100)\n\\set n 10 * :scale\nSELECT :aid, :n":          "SELECT :aid, :n",
	} {
		sql, err := Interpolate(file, []string{"declared"})
		if err != nil {
			t.Fatal(err)
		}
		pieces, err := Split(sql)
		var statements []string
		for _, piece := range pieces {
			statements = append(statements, piece.Text[strings.Index(piece.Text, "SELECT"):])
		}
		if got := strings.Join(statements, "; "); got != want || err != nil || strings.Count(sql, "\n") != strings.Count(file, "\n") {
			t.Errorf("%q gives %q, %v; want %q", file, sql, err, want)
		}
	}
}

func TestVariablesCannotFillMemory(t *testing.T) {
	_, err := Interpolate("\\set a xx\n"+strings.Repeat("\\set a :a:a\n", 60)+"SELECT :a", nil)
	if err == nil || !strings.Contains(err.Error(), "16 MiB") {
		t.Errorf("got %v", err)
	}
}
