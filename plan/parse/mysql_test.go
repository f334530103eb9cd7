package parse

import (
	"errors"
	"strings"
	"testing"
)

func TestAPlanOfMySQLsIsNamed(t *testing.T) {
	for _, text := range []string{
		"| id | select_type | table | partitions | type | possible_keys | key |\n|  1 | SIMPLE | t | NULL | ALL | NULL | NULL |",
		"*** 1. row ***\n id: 1\n select_type: SIMPLE\n table: t\npossible_keys: NULL",
		`{"query_block": {"select_id": 1, "table": {"table_name": "t", "access_type": "ALL"}}}`,
		"-> Filter: (t.a = 7)  (cost=4.95 rows=9) (actual time=0.1..0.2 rows=9 loops=1)\n    -> Table scan on t  (cost=4.95 rows=47) (actual time=0.1..0.2 rows=47 loops=1)",
		"-> Index lookup on t using a (a=7)  (cost=0.35 rows=1)",
	} {
		_, err := Read(strings.NewReader(text), nil)
		if !errors.Is(err, ErrMySQL) {
			t.Errorf("%q gives %v", text, err)
		}
	}
	_, err := Read(strings.NewReader("Seq Scan on t  (cost=0.00..1.00 rows=1 width=4)\n  Filter: (select_type = possible_keys)"), nil)
	if err != nil {
		t.Error(err)
	}
}
