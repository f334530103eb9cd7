package queries

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/units"
)

// Parse reads the user's own SQL, and returns a query for each statement. It leaves out those that only change a setting
// or start or end a transaction. The declared parameters decide what "<@name" means, and override a \set.
func Parse(name, sql string, declared []string) ([]Query, error) {
	all, err := Statements(name, sql, declared)
	for i, q := range all {
		all[i].Description = units.Clip(q.OneLine(), 100)
	}
	if runnable := slices.DeleteFunc(slices.Clone(all), func(q Query) bool { return q.ofSession }); len(runnable) > 0 {
		return runnable, nil
	}
	return all, err // with nothing else to run, the guard says what is wrong with them
}

// ParseFirst is Parse for a text that a server or hotleaf wrote, which has one statement.
func ParseFirst(name, sql string) (Query, error) {
	all, err := Parse(name, sql, nil)
	if err != nil {
		return Query{}, err
	}
	return all[0], nil
}

// Statements is Parse with every statement. It saves the time of a Description, which only a picker shows.
func Statements(name, sql string, declared []string) ([]Query, error) {
	sql, err := sqltext.Interpolate(withoutEmbeds(fromPgtyped(asTyped(sql))), declared)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	pieces, err := sqltext.Split(sql)
	if err != nil {
		return nil, Query{Name: name, Source: sql, file: name}.locate(err)
	}
	if len(pieces) == 0 {
		return nil, fmt.Errorf("%s contains no SQL statement", name)
	}
	all := make([]Query, len(pieces))
	lines, counted := 0, 0
	var session sqltext.Session
	for i, piece := range pieces {
		lines, counted = lines+strings.Count(sql[counted:piece.Offset], "\n"), piece.Offset
		q := Query{Name: name, Source: piece.Text, file: name, label: cmp.Or(piece.Name, strconv.Itoa(i+1))}
		q.number, q.linesBefore, q.Settings = i+1, lines, session.Settings()
		q.Sets, q.ofSession = session.Follow(piece.Text)
		if len(pieces) > 1 {
			q.Name += ":" + q.label
		}
		q.Main, err = sqltext.Bind(sqltext.WithoutExplain(piece.Text), declared)
		if err != nil {
			return nil, q.locate(err)
		}
		all[i] = q
	}
	return all, nil
}

// Find returns the queries that an argument names: a built-in one, a file, "-" for standard input,
// or one query of a file as FILE:NAME or FILE:NUMBER. findBuiltin looks a name up among the built-in queries.
func Find(argument string, declared []string, findBuiltin func(name string) (Query, error)) ([]Query, error) {
	q, notBuiltin := findBuiltin(argument)
	if notBuiltin == nil {
		return []Query{q}, nil
	}
	path, label := CutLabel(argument)
	var sql string
	var err error
	switch name := filepath.Base(path); {
	case path == "-":
		sql, err = ReadText(os.Stdin)
		path = "stdin"
	case exists(path) || name != path || strings.Contains(name, "."):
		sql, err = ReadTextFile(path)
	default:
		return nil, &UnknownError{fmt.Errorf("%w. Or give a .sql file", notBuiltin)}
	}
	if err != nil {
		return nil, err
	}
	all, err := Read(filepath.Base(path), sql, declared)
	if err != nil || label == "" {
		return all, err
	}
	for i, q := range all {
		if strings.EqualFold(q.label, label) || label == strconv.Itoa(q.number) {
			return all[i : i+1], nil
		}
	}
	return nil, &UnknownError{fmt.Errorf("%s has no query %q. It has %s", path, label, labels(all))}
}

// CutLabel splits FILE:NAME or FILE:NUMBER. An argument that names an existing file has no label.
func CutLabel(argument string) (path, label string) {
	at := strings.LastIndexByte(argument, ':')
	if at <= 0 || exists(argument) {
		return argument, ""
	}
	return argument[:at], argument[at+1:]
}

// An UnknownError is a name that does not pick out one query.
type UnknownError struct{ error }

// One returns the only query, or says how to choose.
func One(all []Query) (Query, error) {
	if len(all) == 1 {
		return all[0], nil
	}
	if all[0].logged {
		return Query{}, &UnknownError{errors.New(choiceOfLogged(all))}
	}
	return Query{}, &UnknownError{fmt.Errorf("%s contains %d statements, but hotleaf runs one at a time. "+
		"Choose one from a file as FILE:NAME, where NAME is one of %s",
		all[0].file, len(all), labels(all))}
}

func labels(all []Query) string {
	names := make([]string, len(all))
	for i, q := range all {
		names[i] = q.label
	}
	return strings.Join(names[:min(len(names), 30)], ", ")
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, os.ErrNotExist)
}

// Rewritten returns the query with other text, whose parameters have the same names. It keeps its settings.
func (q Query) Rewritten(source string) (Query, error) {
	all, err := Parse(q.Name, source, q.Main.Params)
	if err != nil {
		return Query{}, err
	}
	rewritten, err := One(all)
	rewritten.Settings = q.Settings
	return rewritten, err
}
