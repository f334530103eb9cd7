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
