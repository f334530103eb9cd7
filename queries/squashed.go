package queries

import (
	"example.com/hotleaf/plan/lazyregexp"
)

// SquashedList matches what pg_stat_statements writes, from PostgreSQL 18 on, for a list of constants of any length.
var SquashedList = lazyregexp.New(`(\$\d+)(?:::[a-z ]+)? /\*, \.\.\. \*/`)

// SquashNotices says, for each squashed list in a statement, that its plan may differ from those that the statement had.
func SquashNotices(sql string) (notices []string) {
	for _, list := range SquashedList().FindAllStringSubmatch(sql, -1) {
		notices = append(notices, "pg_stat_statements has shortened a list of values to "+list[1]+
			". hotleaf plans the list as one value. With a long list, the real plan may differ.")
	}
	return notices
}
