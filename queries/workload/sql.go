package workload

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/plaintext"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/applog"
	"example.com/hotleaf/queries/request"
)

// A file is a source with what it holds.
type file struct {
	source
	name    string
	queries []queries.Query
	fault   error
	isLog   bool // although it is named as SQL
}

func (f *file) parse(text string, unread error, o Options) {
	f.fault = cmp.Or(unread, queries.NotSQL(f.name, text))
	if f.fault != nil {
		return
	}
	f.queries, f.fault = queries.Statements(f.name, withoutEmbeds(text), slices.Collect(maps.Keys(o.Params)))
	if f.fault != nil && holdsNothing(text) {
		f.fault = nil
	}
}

// embed matches sqlc's way to select a table's columns, and a string so as to pass over it.
var embed = lazyregexp.New(`'[^']*'|--.*|\bsqlc\.embed\( *((?:\w+|"[^"]+")(?:\.\w+)?) *\)`)

// withoutEmbeds replaces sqlc.embed(t) by t.*, padded to the same length so that errors point to the right column.
func withoutEmbeds(text string) string {
	if !strings.Contains(text, "sqlc.embed") {
		return text
	}
	return embed().ReplaceAllStringFunc(text, func(found string) string {
		table := embed().FindStringSubmatch(found)[1]
		if table == "" {
			return found
		}
		return fmt.Sprintf("%-*s", len(found), table+".*")
	})
}

// take adds a file's queries. A file of SQL has been parsed already.
func (r *reader) take(ctx context.Context, f *file) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case f.builtin:
		q, err := r.Builtin(f.path)
		if err == nil {
			r.add(Item{Name: q.Name, Query: q, Calls: 1})
		}
		return err
	case f.isLog || !isSQLFile(f.path):
		text, isLog, err := r.readUnknown(ctx, f.path)
		if isLog {
			return err
		}
		f.parse(text, err, r.Options)
	}
	before := len(r.Items)
	r.addSQL(f)
	if f.fault != nil {
		r.add(Item{Name: f.name, File: f.name, Path: f.path, Fault: f.fault, Calls: 1})
	}
	if f.label != "" && len(r.Items) == before {
		return fmt.Errorf("%s has no query %q", f.path, f.label)
	}
	return nil
}

// readUnknown reads a log, or else returns the text.
func (r *reader) readUnknown(ctx context.Context, path string) (text string, isLog bool, err error) {
	const mostBytes = 64 << 20
	in, err := openText(ctx, path)
	if err != nil {
		return "", false, err
	}
	defer in.Close()
	// An application may log much before its first query, so its signs are looked for further than a server's.
	start := in.start()
	head := start[:min(len(start), headBytes)]
	lines := bytes.ReplaceAll(head, []byte("\r"), []byte("\n"))
	form, onlyCR := formOf(lines), plaintext.EndsLinesWithCR(head)
	header, separator := queries.StatementsHeader(string(head))
	switch {
	case separator != 0:
		_, _ = in.Discard(header) // it has been peeked at
		return "", true, r.readStatistics(path, newLineEnds(in, onlyCR), separator)
	case !serverStatement().Match(lines) && applog.Is(string(start)):
		return "", true, r.readApplicationLog(path, in)
	case form != noLog:
		return "", true, r.readLog(path, newLineEnds(in, onlyCR), form)
	case translatedLine().Match(lines):
		r.Notices = append(r.Notices, otherLanguage(path))
		return "", true, nil
	}
	data, err := io.ReadAll(io.LimitReader(in, mostBytes+1))
	if len(data) > mostBytes {
		err = fmt.Errorf("%s is not a log, and is larger than 64 MiB", path)
	}
	return string(data), false, err
}

func (r *reader) addSQL(f *file) {
	for i, q := range f.queries {
		if q.Sets == "all" || request.IsApplied(q.Sets) {
			continue
		}
		if command := commandOf(q.Description); command != "" || q.Sets != "" {
			r.others = append(r.others, cmp.Or(command, "SET"))
			continue
		}
		label, number := labelOf(q), strconv.Itoa(i+1)
		if f.label != "" && !strings.EqualFold(f.label, label) && f.label != number {
			continue
		}
		it := Item{Name: f.name, File: f.name, Path: f.path, Query: q, Calls: 1}
		if label != "" || len(f.queries) > 1 {
			it.Name += ":" + cmp.Or(label, number)
		}
		it.readComments()
		// A query without any values is mended when it is revived.
		if len(it.Values)+len(r.Params) > 0 {
			it.castTypedParameters()
		}
		r.add(it)
	}
}

func holdsNothing(text string) bool {
	pieces, err := sqltext.Split(text)
	return err == nil && len(pieces) == 0
}

var nameComment = lazyregexp.New(`^(?:(?:--|/\*)\s*name:|/\*[^/]*?@name\s)[ \t]*(\S+?)(?:\s|\*/|$)`)

// labelOf returns sqlc's or pgtyped's name for a query, whose comment always comes first.
func labelOf(q queries.Query) string {
	if match := nameComment().FindStringSubmatch(q.Source); match != nil {
		return match[1]
	}
	return ""
}

// add gives the item a name that no other has.
func (r *reader) add(it Item) {
	r.names[it.Name]++
	if count := r.names[it.Name]; count > 1 {
		it.Name += " (" + strconv.Itoa(count) + ")"
	}
	it.Query.Name = it.Name
	r.Items = append(r.Items, it)
}

// castTypedParameters mends interval $1 and the like.
func (it *Item) castTypedParameters() {
	mended := sqltext.WithTypedParameters(it.Query.Source)
	if mended == it.Query.Source {
		return
	}
	q, err := it.Query.Rewritten(mended)
	if err == nil {
		it.written, it.Query = it.Digest(), q
	}
}
