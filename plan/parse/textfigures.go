package parse

import (
	"strings"

	"example.com/hotleaf/plan"
)

// A figureForm is a run of numbers, each with the text that comes before it and its key.
type figureForm []struct{ before, key string }

var (
	costForm    = figureForm{{"cost=", "Startup Cost"}, {"..", "Total Cost"}, {"rows=", "Plan Rows"}, {"width=", "Plan Width"}}
	untimedForm = figureForm{{"rows=", "Actual Rows"}, {"loops=", "Actual Loops"}}
	timedForm   = append(figureForm{{"time=", "Actual Startup Time"}, {"..", "Actual Total Time"}}, untimedForm...)
)

// readFigures reads the brackets after a node's name, and returns what follows them.
func readFigures(text string, add func(plan.Field)) (rest string, ok bool) {
	for read := false; ; read = true {
		inside, after, closed := strings.Cut(text, ")")
		switch {
		case !startsWithFigures(text):
			return text, text == "" || read && (closed || text[0] != '(')
		case !closed:
			return "", false
		case inside == "(never executed":
			add(plan.Field{Key: "Actual Rows", Value: "0"})
			add(plan.Field{Key: "Actual Loops", Value: "0"})
		case !costForm.read(inside[1:], add) && !readActual(inside[1:], add):
			return "", false
		}
		text = strings.TrimSpace(after)
	}
}

func readActual(text string, add func(plan.Field)) bool {
	text, ok := strings.CutPrefix(text, "actual ")
	return ok && (timedForm.read(text, add) || untimedForm.read(text, add))
}

func (form figureForm) read(text string, add func(plan.Field)) bool {
	for _, part := range form {
		rest, ok := strings.CutPrefix(strings.TrimLeft(text, " "), part.before)
		var number string
		if number, text = cutNumber(rest); !ok || number == "" {
			return false
		}
		add(plan.Field{Key: part.key, Value: number})
	}
	return strings.TrimSpace(text) == ""
}

// cutNumber cuts after the digits, with their decimals, that text starts with.
func cutNumber(text string) (number, rest string) {
	isDigit := func(i int) bool { return i < len(text) && '0' <= text[i] && text[i] <= '9' }
	end := 0
	for isDigit(end) {
		end++
	}
	if end > 0 && isDigit(end+1) && text[end] == '.' {
		for end++; isDigit(end); {
			end++
		}
	}
	return text[:end], text[end:]
}
