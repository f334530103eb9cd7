package statements

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5/pgconn"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/db"
)

// mostTries bounds the errors that a search for types leaves in the server's log.
const mostTries = 40

var (
	// usualTypes are those that constants have, the commonest first.
	usualTypes = []string{"integer", "text", "interval", "timestamp with time zone", "numeric", "jsonb", "boolean"}
	// namedType finds the types that the server's message names, in any language.
	namedType  = lazyregexp.New(`\b(?:bigint|smallint|integer|numeric|uuid|date|boolean|jsonb|double precision|timestamp with(?:out)? time zone|inet|bytea)\b`)
	namedParam = lazyregexp.New(`\$\d+`)
)

// An UntypedError is a statement that cannot be planned until someone says what stood at a parameter.
type UntypedError struct {
	SQL, Param string
	cause      error
}

func (e *UntypedError) Error() string {
	return fmt.Sprintf("pg_stat_statements replaced a constant with %s, and hotleaf could not find that constant's type: %v", e.Param, e.cause)
}

// With returns the statement with a constant at the parameter, or else with the answer as its type.
func (e *UntypedError) With(answer string) string {
	answer = strings.TrimSpace(answer)
	given := scan(answer)
	if len(given.tokens) > 0 && !given.isConstant(0) && !slices.Contains([]string{"-", "true", "false", "null", "array"}, given.word(0)) {
		answer = "CAST(" + e.Param + " AS " + answer + ")"
	}
	t := scan(e.SQL)
	return t.replace(func(i int) string {
		if t.raw(i) == e.Param {
			return answer
		}
		return ""
	})
}

// Revive makes a query of a statement whose constants have become parameters, and so have lost their types.
// It has the server parse the statement with likely types until one fits. Nothing is planned or run.
// The variables of a statement that is nested in a function become parameters too.
func Revive(ctx context.Context, tx *db.Tx, name, sql string, nested bool) (queries.Query, error) {
	r := &reviver{tx: tx, name: name, nested: nested}
	sql = scan(sqltext.FromStatistics(sql)).renumbered()
	q, err := r.search(ctx, sql, nil)
	if err != nil && r.untyped != nil && ctx.Err() == nil {
		return q, r.untyped
	}
	return q, err
}

type reviver struct {
	tx      *db.Tx
	name    string
	nested  bool
	tries   int
	untyped *UntypedError // where the search was first stuck, with all that it had corrected by then
}

// A fault is the server's objection to a statement.
type fault struct {
	*pgconn.PgError
	text
	at int // the token, or -1
}

// rest returns the statement from the fault on, without its casts. If two faults have the same rest, a correction has changed nothing.
func (f fault) rest() string {
	if f.at < 0 {
		return f.Message
	}
	return casts().ReplaceAllString(f.sql[f.tokens[f.at].Start:], "$1")
}

var casts = lazyregexp.New(`(\$\d+)::(?:` + namedType().String() + `|text|interval)`)

func (r *reviver) search(ctx context.Context, sql string, before *fault) (queries.Query, error) {
	q, err := r.describe(ctx, sql)
	server, objects := errors.AsType[*pgconn.PgError](err)
	if !objects {
		return q, err
	}
	f := fault{server, scan(q.Main.SQL), -1}
	if offset, placed := db.Position(err); placed {
		f.at = f.tokenAt(offset)
		err = q.Place(err, offset)
	}
	if before != nil && f.rest() == before.rest() {
		return q, err
	}
	for _, corrected := range r.corrections(f) {
		if r.tries >= mostTries || ctx.Err() != nil {
			break
		}
		next, failure := r.search(ctx, corrected, &f)
		if failure == nil {
			return next, nil
		}
	}
	if suspects := f.suspects(); len(suspects) > 0 && r.untyped == nil {
		r.untyped = &UntypedError{SQL: f.sql, Param: suspects[0], cause: errors.New(server.Message)}
	}
	return q, err
}

func (r *reviver) describe(ctx context.Context, sql string) (queries.Query, error) {
	r.tries++
	q, err := queries.ParseFirst(r.name, sql)
	if err != nil {
		return q, err
	}
	return q, r.tx.Attempt(ctx, func() error {
		_, err := r.tx.ParamTypes(ctx, q)
		return err
	})
}

// corrections returns the statements that may be free of a fault, the likeliest first.
func (r *reviver) corrections(f fault) (all []string) {
	mayBeVariable := r.nested && f.at >= 0 && f.word(f.at+1) != "."
	switch {
	case f.Code == pgerrcode.GroupingError || f.Code == pgerrcode.InvalidColumnReference:
		return []string{scan(f.unified()).renumbered()}
	case f.Code == pgerrcode.UndefinedColumn && mayBeVariable:
		return []string{f.withVariable()}
	}
	suspects := f.suspects()
	types := slices.Concat(namedType().FindAllString(f.Message, -1), usualTypes)
	switch f.Code {
	case pgerrcode.IndeterminateDatatype:
		types = []string{"text"}
	case pgerrcode.AmbiguousFunction:
		types = usualTypes
	}
	groups := [][]string{suspects}
	for i := range suspects {
		groups = append(groups, suspects[i:i+1])
	}
	// A parameter that is returned as it is gives its column the type text, which may be at fault far from it.
	if returned := f.returned(); f.Code == pgerrcode.UndefinedFunction && len(returned) > 0 && strings.Contains(f.Message, "text") {
		groups = slices.Insert(groups, 1, returned)
	}
	for _, group := range groups {
		for _, name := range types {
			corrected := f.withType(group, name)
			if len(group) > 0 && !slices.Contains(all, corrected) && len(all) < mostTries {
				all = append(all, corrected)
			}
		}
	}
	return all
}

// suspects returns the parameters whose types may be to blame.
func (f fault) suspects() []string {
	switch {
	case f.Code == pgerrcode.IndeterminateDatatype || f.Code == pgerrcode.AmbiguousParameter:
		return namedParam().FindAllString(f.Message, 1)
	case f.at < 0 || !slices.Contains([]string{pgerrcode.UndefinedFunction, pgerrcode.AmbiguousFunction, pgerrcode.DatatypeMismatch}, f.Code):
		return nil
	}
	from, to := f.operands(f.at)
	if len(f.params(from, to)) == 0 {
		from, to = 0, len(f.tokens) // they may reach it as a column of VALUES or of a subquery
	}
	return f.loose(from, to)
}

func (f fault) withType(params []string, name string) string {
	return f.replace(func(i int) string {
		if slices.Contains(params, f.raw(i)) && f.word(i+1) != "::" {
			return f.raw(i) + "::" + name
		}
		return ""
	})
}

func (f fault) withVariable() string {
	param := fmt.Sprint("$", len(f.params(0, len(f.tokens)))+1)
	return f.replace(func(i int) string {
		if f.word(i) == f.word(f.at) && f.word(i-1) != "." && f.word(i-1) != "as" {
			return param
		}
		return ""
	})
}
