package workload

import (
	"errors"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

// SQLSTATE codes, and their classes.
const (
	badValue         = "22"
	brokenConstraint = "23"
	faultyText       = "42"
	noPrivilege      = "42501"
)

// hasCode reports whether the server raised an error of a code or a class.
func hasCode(err error, code string) bool {
	server, ok := errors.AsType[*pgconn.PgError](err)
	return ok && strings.HasPrefix(server.Code, code)
}

// Brief returns the first sentence of an error. The rest is an excerpt, or advice for running one query.
func Brief(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	sentence, _, _ := strings.Cut(line, ". ")
	return strings.TrimPrefix(sentence, "refused: ")
}
