package sqltext_test

import (
	"testing"

	"example.com/hotleaf/plan/sqltext"
)

func TestAColumnsPositionIsAPartOfTheQuery(t *testing.T) {
	pattern := func(sql string) string {
		text, _ := sqltext.Pattern(sql, nil)
		return text
	}
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"ORDER BY 1", "ORDER BY 2", false},
		{"GROUP BY 1, 2", "GROUP BY 1", false},
		{"ORDER BY 1 DESC, 2", "ORDER BY 1 DESC, 3", false},
		{"ORDER BY 1 LIMIT 5", "order by 1 limit 9", true},
		{"ORDER BY 1 + a", "ORDER BY 2 + a", true},
		{"WHERE a IN (1, 2) ORDER BY 2", "WHERE a IN (3) ORDER BY 2", true},
	} {
		a, b := "SELECT a, b, c FROM t "+c.a, "SELECT a, b, c FROM t "+c.b
		if (sqltext.Shape(a) == sqltext.Shape(b)) != c.same || (pattern(a) == pattern(b)) != c.same {
			t.Errorf("%s against %s: want the same query: %t", c.a, c.b, c.same)
		}
	}
}
