package workload

import (
	"fmt"
	"io"
	"path/filepath"

	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/queries/applog"
)

// repeatsRule names the finding that a request sent a query many times. It comes from a log, so no rule of the advisor's makes it.
const repeatsRule = "n-plus-one"

func (r *reader) readApplicationLog(path string, in io.Reader) error {
	log, err := applog.Read(in)
	switch {
	case err != nil && len(log.Queries) == 0:
		return fmt.Errorf("cannot read %s: %w", path, err)
	case err != nil:
		r.Notices = append(r.Notices, fmt.Sprintf("%s could not be read to its end: %v.", path, err))
	}
	if path == "-" {
		path = "the log"
	}
	for _, q := range log.Queries {
		r.logged.add(call{sql: q.SQL, ms: q.MS, application: q, repeats: repeats{q.Repeat, filepath.Base(path)}}, float64(q.Calls))
	}
	r.others = append(r.others, log.Commands...)
	r.Notices = append(r.Notices, log.Notices(filepath.Base(path))...)
	return nil
}

// takeValues gives the item the values that an application has logged. Those that it has not are chosen as for any query.
func (it *Item) takeValues(logged *applog.Query) {
	it.fill(logged.Values, fromLog)
	// A framework may convert a value after it has logged it, as an enum's name to a number. The server's refusal is then no fault of the query's.
	it.guessed = true
	if open := logged.OpenNotice(); open != "" {
		it.notice(open)
	}
}

// repeats is a query's N+1, if it has one, with the name of the log that shows it.
type repeats struct {
	*applog.Repeat
	log string
}

func (r repeats) longer(other repeats) repeats {
	if r.Repeat == nil || other.Repeat != nil && other.Count > r.Count {
		return other
	}
	return r
}

func (r repeats) finding() *advice.Finding {
	if r.Repeat == nil {
		return nil
	}
	return &advice.Finding{Rule: repeatsRule, Title: r.Title(), Message: r.Message(r.log)}
}
