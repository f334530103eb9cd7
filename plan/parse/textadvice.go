package parse

import (
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/lazyregexp"
)

var adviceTag = lazyregexp.New(`^[A-Z_]+\(`)

func startsAdvice(line textLine) bool {
	if line.kind != summaryLine {
		return false
	}
	key, _, _ := cutKey(line.text)
	return plan.IsAdvice(key)
}

// addAdvice reads the lines below a heading of pg_plan_advice as the one value that JSON has. It returns the offset after them.
func (t *textTree) addAdvice(heading textLine) (end int) {
	key, value, _ := cutKey(heading.text)
	var lines []string
	if value != "" {
		lines = append(lines, value)
	}
	for end = heading.end; end < len(t.source.text); {
		line := t.source.wholeLine(end, t.margin, heading.indent)
		startsItem := adviceTag().MatchString(line.text)
		continuesItem := line.indent > heading.indent && !holdsFigures(line.text)
		if line.kind != strayLine || !startsItem && !continuesItem {
			break
		}
		if !startsItem {
			line.text = "  " + line.text // the server wraps a long item in this way
		}
		lines, end = append(lines, line.text), line.end
	}
	t.closeTo(-1)
	t.set(plan.Field{Key: key, Value: strings.Join(lines, "\n")})
	return end
}
