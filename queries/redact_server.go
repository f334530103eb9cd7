package queries

import (
	"strings"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5/pgconn"

	"example.com/hotleaf/plan/lazyregexp"
)

var (
	wrongInput = lazyregexp.New(`^invalid input syntax for type [a-z ]+: "`)
	wordStart  = lazyregexp.New(`([a-z])([A-Z])`)
)

// NamesOnly reports whether a server's message and hint can hold nothing but the names of objects. The code alone
// does not tell: a function may raise any code with any text, and a cast such as email::regclass takes a value for a name.
func NamesOnly(e *pgconn.PgError) bool {
	switch {
	case e.File == "aclchk.c", e.Routine == "PreventCommandIfReadOnly", e.Routine == "PreventCommandDuringRecovery", strings.HasPrefix(e.File, "hypopg"):
		return true
	default:
		return isFromParsing(e) && pgerrcode.IsSyntaxErrororAccessRuleViolation(e.Code) && e.Code != pgerrcode.SyntaxError
	}
}

// isFromParsing reports whether the server found the fault in the statement's own text, before it read any row.
func isFromParsing(e *pgconn.PgError) bool { return e.Position > 0 && e.Where == "" }

// RedactedMessage words a server's error without any value. Of an error that arose while rows were read, it gives only the kind.
func RedactedMessage(e *pgconn.PgError) string {
	switch start := wrongInput().FindString(e.Message); {
	case NamesOnly(e):
		return e.Message
	case isFromParsing(e):
		return maskQuoted(e.Message)
	case start != "":
		return maskQuoted(start + `"`)
	}
	kind := strings.ToLower(wordStart().ReplaceAllString(pgerrcode.Name(e.Code), "$1 $2"))
	if kind == "" || e.Code == pgerrcode.RaiseException {
		kind = "a function raised an error"
	}
	return kind + " (SQLSTATE " + e.Code + "). The server's message is hidden; to see it, run without --redact"
}
