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
	hasPlainLetters := name != "" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_") == ""
	if !hasPlainLetters || isDigit(name[0]) {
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

// Quote returns text as a string constant, whatever standard_conforming_strings is.
func Quote(text string) string {
	quoted := "'" + strings.ReplaceAll(text, "'", "''") + "'"
	if strings.Contains(text, `\`) {
		return "E" + strings.ReplaceAll(quoted, `\`, `\\`)
	}
	return quoted
}

// Identifier returns a name as SQL needs it, in quotes only if it has to be.
func Identifier(name string) string {
	if isPlainName(name) {
		return name
	}
	return quoteName(name)
}

func quoteName(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// Qualified returns a name as SQL, after its schema unless that is "".
func Qualified(schema, name string) string {
	if schema == "" {
		return Identifier(name)
	}
	return Identifier(schema) + "." + Identifier(name)
}
