package sqleffects

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v5"

	"example.com/hotleaf/plan/sqltext"
)

// A Body is what the words of an SQL or PL/pgSQL function show.
type Body struct {
	Uncommented string // with blanks for its comments
	Code        string // with blanks for its strings too
	// Dynamic is set if it may run a string as SQL, Writes if it may change a table, and
	// Sets if it may change the role, a timeout or the transaction's mode.
	Dynamic, Writes, Sets bool
}

// guardedSettings are the words after SET that change the role, a timeout or the transaction's mode.
var guardedSettings = []string{
	"role", "authorization", "session_authorization", "characteristics", "transaction", "transaction_read_only", "default_transaction_read_only",
	"statement_timeout", "lock_timeout", "idle_in_transaction_session_timeout", "standard_conforming_strings",
}

// ReadBody assumes the worst of a body that does not scan.
func ReadBody(source string) Body {
	tokens, err := sqltext.Tokens(source)
	if err != nil {
		return Body{Uncommented: source, Code: source, Dynamic: true, Writes: true, Sets: true}
	}
	uncommented, code := []byte(source), []byte(source)
	for _, t := range tokens {
		for i := t.Start; i < t.End; i++ {
			if t.Kind == sqltext.Comment {
				uncommented[i] = ' '
			}
			if t.Kind == sqltext.Comment || t.ID == pg.Token_SCONST {
				code[i] = ' '
			}
		}
	}
	body := Body{Uncommented: string(uncommented), Code: string(code)}
	tokens = sqltext.WithoutComments(tokens)
	for i, t := range tokens {
		next := tokens[min(i+1, len(tokens)-1)]
		switch t.ID {
		case pg.Token_EXECUTE, pg.Token_CREATE:
			body.Dynamic = true
		case pg.Token_DO:
			body.Dynamic = body.Dynamic || !next.Is(pg.Token_NOTHING, pg.Token_UPDATE)
		case pg.Token_INSERT, pg.Token_UPDATE, pg.Token_DELETE_P, pg.Token_MERGE, pg.Token_TRUNCATE, pg.Token_COPY, pg.Token_ALTER:
			body.Writes = true
		case pg.Token_RESET:
			body.Sets = true
		case pg.Token_SET, pg.Token_LOCAL, pg.Token_SESSION:
			body.Sets = body.Sets || slices.Contains(guardedSettings, next.Name(source)) && !setsColumn(source, tokens, i)
		}
	}
	return body
}

// setsColumn tells UPDATE users SET role = from the command SET, which can only start a statement.
func setsColumn(source string, tokens []sqltext.Token, set int) bool {
	if tokens[set].ID != pg.Token_SET || set+2 >= len(tokens) || tokens[set+2].ID != sqltext.Equals {
		return false
	}
	for _, t := range slices.Backward(tokens[:set]) {
		switch {
		case t.ID == pg.Token_UPDATE:
			return true
		case t.Is(sqltext.Dot, pg.Token_ONLY, pg.Token_AS):
		case !t.WordLike, t.Reserved, t.Is(pg.Token_BEGIN_P, pg.Token_EXECUTE), t.Name(source) == "loop":
			return false
		}
	}
	return false
}
