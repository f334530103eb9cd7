// Package command tells a statement's kind from its first word. It does not parse, so it also takes text that is cut short.
package command

import (
	"slices"
	"strings"
	"unicode"

	"example.com/hotleaf/plan/sqltext"
)

// commands lists the first words of the statements that are not queries. Any other word starts a query, or is a mistake that the user must see.
var commands = strings.Fields(`ABORT ALTER ANALYSE ANALYZE BEGIN CALL CHECKPOINT CLOSE CLUSTER COMMENT COMMIT COPY CREATE DEALLOCATE
	DECLARE DISCARD DO DROP END EXECUTE FETCH GRANT IMPORT LISTEN LOAD LOCK MOVE NOTIFY PREPARE REASSIGN REFRESH REINDEX RELEASE RESET
	REVOKE ROLLBACK SAVEPOINT SECURITY SET SHOW START TRUNCATE UNLISTEN VACUUM`)

var queryWords = strings.Fields("SELECT WITH INSERT UPDATE DELETE MERGE VALUES TABLE EXPLAIN")

// StartsStatement reports whether the first word of a text is one that starts any kind of statement.
func StartsStatement(text string) bool {
	return Of(text) != "" || slices.Contains(queryWords, FirstWord(text))
}

// FirstWord returns the word after any comments and opening brackets, in upper case.
func FirstWord(sql string) string {
	code := strings.TrimLeftFunc(sqltext.Blanked(sql), func(r rune) bool { return r == '(' || unicode.IsSpace(r) })
	rest := strings.TrimLeftFunc(code, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) })
	return strings.ToUpper(code[:len(code)-len(rest)])
}

// Of returns the first word of a statement that is not a query, such as "COMMIT". For a query it returns "".
func Of(sql string) string {
	word := FirstWord(sql)
	if slices.Contains(commands, word) {
		return word
	}
	return ""
}
