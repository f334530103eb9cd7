package sqltext

import (
	"strings"
	"sync"

	pg "github.com/pganalyze/pg_query_go/v5"
)

// mostNames bounds what is remembered of a plan whose every partition has names of its own.
const mostNames = 4096

// plainNames remembers the scanner's answers, as the plans of a workload ask about the same few names again and again.
var plainNames = struct {
	sync.Mutex
	known map[string]bool
}{known: map[string]bool{}}

// isPlainName reports whether a name needs no quotes.
func isPlainName(name string) bool {
	if name == "" || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_") != "" || name[0] >= '0' && name[0] <= '9' {
		return false
	}
	plainNames.Lock()
	defer plainNames.Unlock()
	plain, known := plainNames.known[name]
	if !known {
		scanned, err := pg.Scan(name)
		plain = err == nil && len(scanned.Tokens) == 1 && scanned.Tokens[0].KeywordKind <= pg.KeywordKind_UNRESERVED_KEYWORD
		if len(plainNames.known) < mostNames {
			plainNames.known[strings.Clone(name)] = plain
		}
	}
	return plain
}
