package workload

import (
	"fmt"
	"io"
	"maps"
	"math"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/parse"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries"
)

// readLog takes a log's statements and auto_explain's entries in one pass, because a pipe cannot be read twice.
func (r *reader) readLog(path string, in io.Reader, form logForm) error {
	copied, copier := io.Pipe()
	explained := make(chan *tally)
	go func() {
		found := newTally()
		// A log of statements alone is an error to the reader of plans, and no fault here.
		_, _ = parse.Read(copied, func(entry parse.Entry, plans []*plan.Plan) {
			p := plans[0]
			c := call{sql: p.Fields.Text("Query Text"), values: p.Fields.Text("Query Parameters"), ms: milliseconds(entry.Duration), explained: true}
			if strings.Contains(c.sql, "$") {
				c.conditions = conditionsOf(p)
			}
			found.add(c, 1)
		})
		_, _ = io.Copy(io.Discard, copied)
		explained <- found
	}()
	stated := newTally()
	err := readRecords(io.TeeReader(in, copier), form, stated.note)
	copier.CloseWithError(err)
	stated.merge(<-explained, math.Max) // the same calls may be logged both ways
	switch {
	case len(stated.groups) == 0 && err != nil:
		return fmt.Errorf("cannot read %s: %w", path, err)
	case stated.translated > 0:
		r.Notices = append(r.Notices, otherLanguage(path))
	case len(stated.groups) == 0 && stated.tooLarge+stated.unread == 0:
		r.Notices = append(r.Notices, path+" is a log, but it contains no statements. To log them, set log_min_duration_statement, or load auto_explain.")
	case err != nil:
		r.Notices = append(r.Notices, fmt.Sprintf("%s could not be read to its end: %v.", path, err))
	}
	if stated.damaged > 0 {
		r.Notices = append(r.Notices, "Left out "+units.Plural(stated.damaged, "entry", "entries")+" of "+path+" that could not be read. That is usual if the file is only a part of a log.")
	}
	r.logged.merge(stated, sum)
	return nil
}

func otherLanguage(path string) string {
	return path + " is a PostgreSQL log with messages in a language other than English, so hotleaf cannot read it. " +
		"Set lc_messages = 'C' on the server, reload it, and record the log again."
}

// addLogged makes an item of each query that the logs hold.
func (r *reader) addLogged() {
	for _, g := range r.logged.groups {
		if g.command != "" {
			r.others = append(r.others, g.command)
			continue
		}
		it := Item{Query: g.query, Calls: max(1, g.calls), nested: r.logged.nested[strings.TrimSpace(g.sql)]}
		it.Name = "log:" + it.Digest()
		// It is parsed again, so that its errors carry this name.
		named, err := queries.ParseFirst(it.Name, g.query.Source)
		if err == nil {
			it.Query = named
		}
		it.fill(g.wholeValues(), fromLog)
		it.takeBindings(g.conditions)
		if g.application != nil {
			it.takeValues(g.application)
		}
		if g.mayBeTruncated() {
			it.notice("One logged value is not used, because the server or the end of the log seems to have cut it short. To log whole values, set log_parameter_max_length = -1.")
		}
		it.Repeats = g.repeats.finding()
		if it.Repeats != nil {
			it.notice(it.Repeats.Message)
		}
		r.add(it)
	}
	if r.logged.unread > 0 {
		r.Notices = append(r.Notices, "Left out "+units.Plural(int(r.logged.unread), "logged statement")+" whose text is cut short or damaged.")
	}
	if r.logged.tooLarge > 0 {
		r.Notices = append(r.Notices, "Left out "+units.Plural(int(r.logged.tooLarge), "logged statement")+" larger than 4 MiB, which is the most that hotleaf reads.")
	}
}

func (c call) mayBeTruncated() bool {
	return strings.Contains(c.values, "...', $") || strings.HasSuffix(c.values, "...'") || c.endsInsideValue()
}

func (c call) endsInsideValue() bool { return strings.Count(c.values, "'")%2 == 1 }

// wholeValues returns the values that the server has logged, without those that are cut short.
func (c call) wholeValues() map[string]string {
	list := c.values
	if c.endsInsideValue() {
		list = list[:max(0, strings.LastIndex(sqltext.Blanked(list), ", $"))]
	}
	values, _ := parseValues(list) // the server writes nothing else there
	maps.DeleteFunc(values, func(_, value string) bool { return strings.HasSuffix(value, "...") })
	return values
}
