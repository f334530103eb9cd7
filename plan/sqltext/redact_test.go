package sqltext

import (
	"strings"
	"testing"
)

func TestRedactedSQLStillParses(t *testing.T) {
	for sql, want := range map[string]string{
		`a = 'x' AND b > -42.5e3 AND c = $1`:                     `a = '?' AND b > -'?' AND c = $1`,
		`E'a\'b', $t$x$t$, B'01', X'ff', N'x', 0x1F, 1_000`:      `'?', '?', '?', '?', N'?', '?', '?'`,
		`U&'d!0061t' UESCAPE '!', U&"n\0061me" FROM t`:           `U&'?' UESCAPE '!', U&"n\0061me" FROM t`,
		"'one'\n'two' /* a /* b */ c */, 'é' -- d\nFROM t":       "'?' /* ? */, '?' -- ?\nFROM t",
		`'1'::numeric(10,2), x::character varying(20), f(10, 2)`: `'?'::numeric(10,2), x::character varying(20), f('?', '?')`,
		`interval '1' second(3), second(3), date'2020-01-01'`:    `interval '?' second(3), second('?'), date'?'`,
		`a, 7 FROM t GROUP BY 1, 2 ORDER BY 2 DESC, 1 LIMIT 5`:   `a, '?' FROM t GROUP BY 1, 2 ORDER BY 2 DESC, 1 LIMIT '?'`,
		`a FROM t WHERE a IN (1, 2, 3) ORDER BY 12 - a, 7 + a`:   `a FROM t WHERE a IN ('?', '?', '?') ORDER BY '?' - a, '?' + a`,
	} {
		got := Redact("SELECT " + sql)
		if got != "SELECT "+want || Redact(got) != got {
			t.Errorf("%s\n got %s\nwant SELECT %s", sql, got, want)
		}
		if _, err := Parse(got); err != nil {
			t.Errorf("%s: %v", got, err)
		}
	}
}

func TestRedactKeepsReferences(t *testing.T) {
	const condition = `((a = (InitPlan 1).col1) AND (NOT (hashed SubPlan 2)) AND (b = $0) AND (c = 3))`
	if got := Redact(condition); got != strings.Replace(condition, "3", Mask, 1) {
		t.Errorf("got %s", got)
	}
}

func TestWhatCannotBeScannedIsMaskedWhole(t *testing.T) {
	for _, sql := range []string{"a = 'cut off", "a = 1\x00'b'", "a = '\xff'", `a = 'it\'s secret, it\'s'`, "/* open", `\set pw secret`} {
		if got := Redact(sql); got != Mask {
			t.Errorf("%q became %q", sql, got)
		}
	}
}

func TestValuesWithoutQuotesAreMasked(t *testing.T) {
	for sql, want := range map[string]string{
		`SET app.tenant = acme`:                      `SET app.tenant = '?'`,
		`BEGIN; SET LOCAL app.u TO "a@b.c", d; END`:  `BEGIN; SET LOCAL app.u TO '?', '?'; END`,
		`ALTER ROLE app SET app.key = abc`:           `ALTER ROLE app SET app.key = '?'`,
		`NOTIFY user_7, 'hi'`:                        `NOTIFY '?', '?'`,
		`SET jit = off; UPDATE t SET a = b, c = "D"`: `SET jit = off; UPDATE t SET a = b, c = "D"`,
	} {
		if got := Redact(sql); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
