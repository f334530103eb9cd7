package queries

import (
	"errors"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/sqltext"
)

// quoted reaches from a message's first quotation mark to its last, since what it quotes may hold more. Translations have other marks.
var quoted = lazyregexp.New(`(?s)["«»„“”「].*["«»“”」]`)

// A redactable error can word itself without values.
type redactable interface {
	error
	Redacted() string
}

// Redact masks the values in an error: in what a server has said, and in an excerpt of the SQL.
func Redact(err error) error {
	if placed, ok := errors.AsType[*PlacedError](err); ok {
		err = reword(err, placed.Error(), placed.masked().Error())
	} else if syntax, ok := errors.AsType[*sqltext.SyntaxError](err); ok {
		err = reword(err, syntax.Error(), maskQuoted(syntax.Error()))
	}
	if own, ok := errors.AsType[redactable](err); ok {
		return reword(err, own.Error(), own.Redacted())
	}
	if server, ok := errors.AsType[*pgconn.PgError](err); ok {
		return reword(err, ": "+server.Message, ": "+RedactedMessage(server))
	}
	return err
}

func (e *PlacedError) masked() *PlacedError {
	masked := *e
	tokens, err := sqltext.Tokens(e.source)
	atConstant := slices.ContainsFunc(tokens, func(t sqltext.Token) bool { return t.Start == e.Offset && t.Kind == sqltext.Literal })
	if atConstant || err != nil {
		masked.Err = errors.New(maskQuoted(e.Err.Error()))
	}
	masked.excerpt = ""
	whole, before := sqltext.Redact(e.source), sqltext.Redact(e.source[:e.Offset])
	if whole != sqltext.Mask && strings.HasPrefix(whole, before) {
		masked.excerpt = excerpt(whole, len(before))
	}
	return &masked
}

func maskQuoted(text string) string { return quoted().ReplaceAllLiteralString(text, sqltext.Mask) }

func reword(err error, from, to string) error {
	return rewordedError{err, strings.ReplaceAll(err.Error(), from, to)}
}

// A rewordedError has another's causes under its own words.
type rewordedError struct {
	cause error
	text  string
}

func (e rewordedError) Error() string { return e.text }
func (e rewordedError) Unwrap() error { return e.cause }
