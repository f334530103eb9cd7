package db

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5/pgconn"

	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/queries"
)

// ErrLost is wrapped by the error of a connection that broke. The next use connects again.
var ErrLost = errors.New("the connection to the server was lost")

// A TimeoutError is a statement that the server stopped at the policy's timeout.
type TimeoutError struct{ After time.Duration }

func (e *TimeoutError) Error() string {
	return fmt.Sprintf("the query timed out after %s and was stopped. Allow more time with --timeout %s",
		e.After, max(4*e.After, time.Second))
}

// A serverError is a statement that the server rejected.
type serverError struct {
	cause *pgconn.PgError

	offset  int
	located bool
	masked  bool
}

type maskedErrors struct{}

// WithMaskedErrors returns a context under which a server's errors hold no values. They are masked
// where they arise, since many are later put into notices and reports as text.
func WithMaskedErrors(ctx context.Context) context.Context {
	return context.WithValue(ctx, maskedErrors{}, true)
}

// Masked redacts an error from elsewhere, such as a scratch copy, if the context asks for that.
func Masked(ctx context.Context, err error) error {
	if ctx.Value(maskedErrors{}) == nil {
		return err
	}
	return queries.Redact(err)
}

func (e *serverError) Error() string {
	if e.masked {
		return e.Redacted()
	}
	return e.advised(e.cause.Message, e.cause.Hint)
}

// Redacted words the error without any value from the data.
func (e *serverError) Redacted() string {
	if queries.NamesOnly(e.cause) {
		return e.advised(e.cause.Message, e.cause.Hint)
	}
	return e.advised(queries.RedactedMessage(e.cause), "")
}

func (e *serverError) advised(message, hint string) string {
	switch {
	case hint != "":
		return message + ". " + strings.TrimSuffix(hint, ".")
	case e.cause.Code == pgerrcode.InsufficientPrivilege:
		return message + ". Connect as a role that has the privilege, or have it granted"
	case e.cause.Code == pgerrcode.UndefinedObject && e.cause.File == "guc.c":
		return message + ". If the application sets it, give it a value with --set"
	default:
		return message
	}
}

func (e *serverError) Unwrap() error { return e.cause }

// Position returns the byte offset in Query.Main.SQL at which the parser or the server found a fault.
func Position(err error) (offset int, ok bool) {
	if syntax, ok := errors.AsType[*sqltext.SyntaxError](err); ok && syntax.Offset >= 0 {
		return syntax.Offset, true
	}
	if server, ok := errors.AsType[*serverError](err); ok {
		return server.offset, server.located
	}
	return 0, false
}

// locate records where in sql the fault is, when the server was sent prefix+sql.
func locate(err error, prefix, sql string) error {
	if server, ok := errors.AsType[*serverError](err); ok && sql != "" {
		if offset := sqltext.ByteOffset(sql, int(server.cause.Position)-utf8.RuneCountInString(prefix)); offset >= 0 {
			server.offset, server.located = offset, true
		}
	}
	return err
}

// An unavailableError is a variant whose set-up this server or role does not permit.
type unavailableError struct{ variant, reason string }

func (e *unavailableError) Error() string { return e.variant + " is unavailable here: " + e.reason }

func unavailable(variant string, err error) error {
	if server, ok := errors.AsType[*pgconn.PgError](err); ok {
		switch server.Code {
		case pgerrcode.ReadOnlySQLTransaction:
			return &unavailableError{variant, "it needs a temporary table, but this server or role is read-only (a standby always is)"}
		case pgerrcode.InsufficientPrivilege:
			return &unavailableError{variant, "it needs a temporary table, and this role lacks the TEMPORARY privilege"}
		}
	}
	return err
}
