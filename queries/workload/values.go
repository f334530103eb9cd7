package workload

import (
	"maps"

	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/request"
)

// Where an item's values may come from.
const (
	fromComment    = "comment"
	fromLog        = "log"
	fromFlag       = "--param"
	FromBaseline   = "baseline"
	fromQuery      = "query"
	fromStatistics = "statistics"
	fromRows       = "rows"
)

// fill gives values to the parameters that have none yet, and notes where they came from.
func (it *Item) fill(values map[string]string, from string) {
	filled := map[string]string{}
	for name, value := range values {
		if _, has := it.Values[name]; !has && it.Query.Uses(name) {
			filled[name] = value
		}
	}
	if len(filled) == 0 {
		return
	}
	if from == fromFlag {
		it.Plain = maps.Clone(filled)
	}
	maps.Copy(filled, it.Values)
	it.Values, it.ValuesFrom = filled, from
}

// dropValues takes the values away from a query that gets its generic plan instead.
func (it *Item) dropValues() {
	it.Values, it.Plain, it.chosen = nil, nil, nil
	it.ValuesFrom, it.guessed = "", false
}

// Recall gives a query the values that a baseline recorded, in place of any from a log. The digest is that of the recorded SQL.
// If the SQL has changed, only named parameters get their values, because $1 may now stand for another column.
func (it *Item) Recall(values map[string]string, digest string) {
	if len(values) == 0 {
		return
	}
	if it.ValuesFrom == fromLog {
		it.Values = nil
	}
	it.fill(trusted(it, values, digest), FromBaseline)
}

// RecallPlain gives a query the recorded values that are not data, such as a LIMIT. They replace no other values.
func (it *Item) RecallPlain(values map[string]string, digest string) {
	it.fillPlain(trusted(it, values, digest), FromBaseline)
}

func (it *Item) fillPlain(values map[string]string, from string) {
	plain := map[string]string{}
	maps.Copy(plain, it.Plain)
	for name, value := range values {
		if _, has := it.Values[name]; !has {
			plain[name] = value
		}
	}
	it.fill(values, from)
	it.Plain = plain
}

// trusted returns the recorded values of the parameters whose meaning cannot have changed since.
func trusted[T any](it *Item, recorded map[string]T, digest string) map[string]T {
	changed := len(recorded) > 0 && digest != it.Digest()
	recorded = maps.Clone(recorded)
	maps.DeleteFunc(recorded, func(name string, _ T) bool { return !it.Query.Uses(name) || changed && sqltext.IsNumbered(name) })
	return recorded
}

// WithQuery returns the request for a query. A parameter that has no value of its own takes the one in the query's comments.
func WithQuery(r request.Request, q queries.Query) request.Request {
	outdated := commentedValues(r.Query)
	own := maps.Clone(r.Params)
	maps.DeleteFunc(own, func(name, value string) bool {
		was, commented := outdated[name]
		return commented && value == was
	})
	r.Query, r.Params = q, own
	commented := commentedValues(q)
	if len(commented) == 0 {
		return r
	}
	return r.With(commented).With(own)
}
