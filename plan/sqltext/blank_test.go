package sqltext

import "testing"

func TestBlankedLeavesOnlyCode(t *testing.T) {
	for sql, want := range map[string]string{
		`a 'b''c' "d" e`:        `a ' '' ' " " e`,
		`E'a\'b' date'\' c`:     `E'    ' date' ' c`,
		"a -- b\nc /* d */ e":   "a     \nc         e",
		"$1 $x$ ' $x$ a$b$ 'cu": "$1 $x$   $x$ a$b$ '  ",
	} {
		if got := Blanked(sql); got != want {
			t.Errorf("%q gives %q, want %q", sql, got, want)
		}
	}
}

func TestAParameterAfterATypeBecomesACast(t *testing.T) {
	for sql, want := range map[string]string{
		"SELECT now() - interval $1 day, date $2":      "SELECT now() - CAST($1 AS interval day), CAST($2 AS date)",
		"SELECT at AT TIME ZONE $1, 'interval $2', $3": "SELECT at AT TIME ZONE $1, 'interval $2', $3",
		"SELECT * FROM t WHERE id $1":                  "SELECT * FROM t WHERE id $1",
	} {
		if got := WithTypedParameters(sql); got != want {
			t.Errorf("%q gives %q", sql, got)
		}
	}
}
