package queries

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/applog"
)

// Read is Parse for whatever a user gives as a query: SQL, an application's log, or a statement as monitoring tools show it.
// A logged query has its values in a comment, where the user can see and change them.
func Read(name, text string, declared []string) ([]Query, error) {
	if applog.Is(text) {
		return readLog(name, text)
	}
	if _, separator := StatementsHeader(text); separator != 0 {
		return nil, fmt.Errorf("%s is pg_stat_statements saved as CSV, which contains many queries. To run them all: hotleaf check %[1]s", name)
	}
	if serverLog().MatchString(text) {
		return nil, fmt.Errorf("%s is a server's log. To run its statements: hotleaf check %[1]s. To see its plans: hotleaf open %[1]s", name)
	}
	err := NotSQL(name, text)
	if err != nil {
		return nil, err
	}
	return Parse(name, sqltext.WithTypedParameters(text), declared)
}

func readLog(name, text string) (all []Query, err error) {
	log, err := applog.Read(strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	for i, logged := range log.Queries {
		label := Digest(logged.Shape)
		parsed, err := Parse(name, logged.Comment()+logged.SQL, nil)
		if err != nil {
			return nil, err
		}
		q := parsed[len(parsed)-1]
		q.label, q.number, q.logged, q.Notices = label, i+1, true, log.Notices(name)
		if len(log.Queries) > 1 {
			q.Name += ":" + label
		}
		if logged.Repeat != nil {
			q.Notices = append(q.Notices, logged.Repeat.Message(name))
		}
		if open := logged.OpenNotice(); open != "" {
			q.Notices = append(q.Notices, open)
		}
		all = append(all, q)
	}
	if all == nil {
		return nil, errors.New(strings.Join(append([]string{name + " is an application's log, but it contains no query."}, log.Notices(name)...), " "))
	}
	return all, nil
}

// LogAsSQL returns the queries of an application's log as a file of SQL, with the notices as comments.
func LogAsSQL(name, text string) (string, error) {
	all, err := readLog(name, text)
	var parts, said []string
	for _, q := range all {
		part := ""
		for _, notice := range q.Notices {
			if !slices.Contains(said, notice) {
				part, said = part+"-- "+notice+"\n", append(said, notice)
			}
		}
		parts = append(parts, part+q.Source+";\n")
	}
	return strings.Join(parts, "\n"), err
}

// Digest returns a short name for a text. That of a query's shape names the query in a log.
func Digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:6])
}

func choiceOfLogged(all []Query) string {
	const mostListed = 20
	choice := fmt.Sprintf("%s contains %d queries. Run them all with hotleaf check, or choose one as FILE:NAME or FILE:NUMBER:", all[0].file, len(all))
	for _, q := range all[:min(len(all), mostListed)] {
		choice += fmt.Sprintf("\n  %2d  %s  %s", q.number, q.label, units.Clip(sqltext.Redact(sqltext.OneLine(q.Main.SQL)), 100))
	}
	return choice
}
