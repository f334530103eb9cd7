package workload

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/engine"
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

var (
	valuesComment = lazyregexp.New(`(?is)^(?:(?:param(?:eter)?s?|args?|values)(?:\s*:\s*|\s+)([$@:]?[\pL\d_]+\s*=.*)|([$@:][\pL\d_]+\s*=.*))$`)
	callsComment  = lazyregexp.New(`(?i)^calls\s*[:=]\s*(\d[\d,_]*(?:\.\d+)?)$`)
	meantComment  = lazyregexp.New(`(?i)^(?:params|calls)\s*:`)
	// remark matches a further comment that follows the last quoted value.
	remark = lazyregexp.New(`\s+--\s[^'"]*$`)

	assignment     = lazyregexp.New(`^[\s,;]*[$@:]?([\pL\d_]+)\s*=[ \t]*`)
	quotedValue    = lazyregexp.New(`^(?:'((?:[^']|'')*)'|"([^"]*)")(?:::\w+(?:\[\])?)?`)
	nextAssignment = lazyregexp.New(`[,;\s]\s*[$@:]?[\pL\d_]+\s*=`)
)

// commentedValues returns the values that a query's comments give to its parameters.
func commentedValues(q queries.Query) map[string]string {
	it := Item{Query: q}
	it.readComments()
	return it.Values
}

// readComments takes the values and the calls that a query's comments give.
func (it *Item) readComments() {
	source := it.Query.Source
	if !strings.Contains(source, "--") && !strings.Contains(source, "/*") {
		return
	}
	tokens, _ := sqltext.Tokens(source) // it has been read as a query
	values := map[string]string{}
	for _, t := range tokens {
		if t.Kind != sqltext.Comment {
			continue
		}
		text := strings.TrimSpace(strings.TrimSuffix(source[t.Start+len("--"):t.End], "*/"))
		if !it.readComment(remark().ReplaceAllString(text, ""), values) {
			it.notice("A \"params\" or \"calls\" comment could not be read in full. Write them as -- params: 1 = 42, status = 'open' and -- calls: 5000.")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if !it.Query.Uses(name) {
			it.notice(fmt.Sprintf("A comment gives a value for %s, which is not a parameter of this query.", name))
			delete(values, name)
		}
	}
	if len(values) > 0 {
		it.Values, it.ValuesFrom = values, fromComment
	}
}

// readComment returns false for a comment that is meant to give values or calls, but cannot be read in full.
func (it *Item) readComment(text string, values map[string]string) bool {
	if match := valuesComment().FindStringSubmatch(text); match != nil {
		given, unread := parseValues(match[1] + match[2])
		maps.Copy(values, given)
		return strings.Trim(unread, ",;. \t\r\n") == ""
	}
	if match := callsComment().FindStringSubmatch(text); match != nil {
		it.Calls, _ = strconv.ParseFloat(strings.NewReplacer(",", "", "_", "").Replace(match[1]), 64) // the pattern has checked it
		return true
	}
	return !meantComment().MatchString(text)
}

// parseValues reads a list as a server logs it, such as $1 = 'a', $2 = NULL. A value may go without its quotes.
func parseValues(text string) (values map[string]string, unread string) {
	values = map[string]string{}
	for {
		head := assignment().FindStringSubmatch(text)
		if head == nil {
			return values, text
		}
		text = text[len(head[0]):]
		if quoted := quotedValue().FindStringSubmatch(text); quoted != nil {
			values[head[1]], text = strings.ReplaceAll(quoted[1], "''", "'")+quoted[2], text[len(quoted[0]):]
			continue
		}
		end := len(text)
		if next := nextAssignment().FindStringIndex(text); next != nil {
			end = next[0]
		}
		value := strings.TrimRight(text[:end], ",; \t\r\n")
		if strings.EqualFold(value, "null") {
			value = queries.Null
		}
		values[head[1]], text = value, text[end:]
	}
}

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
	maps.DeleteFunc(recorded, func(name string, _ T) bool { return !it.Query.Uses(name) || changed && engine.IsNumbered(name) })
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
