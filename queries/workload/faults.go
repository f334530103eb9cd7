package workload

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

// SQLSTATE codes, and their classes.
const (
	tooManyRows      = "21"
	badValue         = "22"
	brokenConstraint = "23"
	faultyText       = "42"
	noPrivilege      = "42501"
	raisedByFunction = "P0"
)

// hasCode reports whether the server raised an error of a code or a class.
func hasCode(err error, code string) bool {
	server, ok := errors.AsType[*pgconn.PgError](err)
	return ok && strings.HasPrefix(server.Code, code)
}

// rejectsValues reports whether other values might have spared a query its error.
func rejectsValues(err error) bool {
	return slices.ContainsFunc([]string{tooManyRows, badValue, brokenConstraint, raisedByFunction}, func(class string) bool { return hasCode(err, class) })
}

// Brief returns the first sentence of an error. The rest is an excerpt, or advice for running one query.
func Brief(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	sentence, _, _ := strings.Cut(line, ". ")
	return strings.TrimPrefix(sentence, "not run: ")
}

// valuesRejected words the error of a query whose values the user did not give.
func (o *Outcome) valuesRejected() error {
	if o.ValuesFrom == fromLog {
		return fmt.Errorf("it failed with the parameter values from the application's log: %w\nFor the exact values that were sent, use the server's log", o.Err)
	}
	return fmt.Errorf("it failed with the parameter values that hotleaf chose: %w\nGive your own values in a comment, as in -- params: 1 = 42", o.Err)
}
