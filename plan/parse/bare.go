package parse

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/parse/internal/framing"
	"example.com/hotleaf/plan/parse/internal/serverlog"
)

var errNotAPlan = &Error{Problem: "this does not look like a plan. Give the output of EXPLAIN, as text, JSON, YAML or XML"}

// A formatReader reads the document that data starts with, and says how many bytes it took.
type formatReader func(data []byte) (plans []*plan.Plan, size int, err error)

// bare reads plans that have no framing left, in whichever format each is. Prose around them is skipped.
func bare(data []byte) ([]*plan.Plan, error) {
	plans, err := readUnframed(data)
	if errors.Is(err, errNotAPlan) {
		return readPrefixed(data)
	}
	return plans, err
}

func readUnframed(data []byte) ([]*plan.Plan, error) {
	var plans []*plan.Plan
	var text *textSource
	var refusal *Error
	lastJSONKey := -1
	if bytes.IndexByte(data, '{') >= 0 {
		lastJSONKey = max(bytes.LastIndex(data, []byte(`"Node Type"`)), bytes.Index(data, []byte(`"Plan"`)))
	}
	for at := 0; at < len(data); {
		line, _, _ := bytes.Cut(data[at:], []byte{'\n'})
		var found []*plan.Plan
		var size int
		var err error
		if read := structuredReader(data[at:], at <= lastJSONKey); read != nil {
			found, size, err = read(data[at:])
			err = shiftLine(err, data, at)
		} else if startsTextPlan(strings.TrimSpace(string(line))) {
			if text == nil {
				text = newTextSource(data)
			}
			found, size, err = text.readPlan(at)
		}
		if len(found) == 0 && err == nil && refusal == nil {
			refusal = refusalOf(data, at, line)
		}
		if err != nil && refusal != nil {
			return nil, refusal
		}
		if err != nil {
			return nil, err
		}
		plans = append(plans, found...)
		if size == 0 {
			size = len(line) + 1
		}
		at += size
	}
	if refusal != nil && lists.Every(plans, func(p *plan.Plan) bool { return p.Incomplete }) {
		return nil, refusal
	}
	if len(plans) == 0 {
		return nil, errNotAPlan
	}
	if refusal != nil {
		markIncomplete(plans[0], fmt.Sprintf("Another plan in this input was skipped: %s.", refusal.Problem))
	}
	if slices.ContainsFunc(plans, func(p *plan.Plan) bool { return !isLoneWord(p) }) {
		plans = slices.DeleteFunc(plans, isLoneWord)
	}
	return plans, nil
}

// refusalOf explains why the line at an offset started no plan, or is nil for mere prose.
func refusalOf(data []byte, at int, line []byte) *Error {
	problem := foreignLine(string(line))
	if problem == "" {
		return nil
	}
	return &Error{Line: lineAt(data, at), Problem: problem}
}

// readPrefixed reads a text plan that a program has logged, with a prefix on every line.
func readPrefixed(data []byte) ([]*plan.Plan, error) {
	const longestStart = 1024 // of a prefix and a node's name
	sign := framing.FirstPlanSign(data)
	start := bytes.LastIndexByte(data[:sign+1], '\n') + 1
	if sign < 0 || sign-start > longestStart {
		return nil, errNotAPlan
	}
	rest, _, _ := bytes.Cut(data[start:], []byte{'\n'})
	line := string(rest)
	for i := 1; i < sign-start; i++ {
		if line[i-1] != ' ' || !isUpper(line[i]) || !startsKnownNode(line[i:]) {
			continue
		}
		text, count := serverlog.Unwrap(data, rest[:i])
		if count > 1 && strings.TrimSpace(line[:i]) != "" {
			return readUnframed(text)
		}
		break
	}
	return nil, errNotAPlan
}

// isLoneWord reports a line such as "Result" or "Limit". Beside a real plan it is prose or SQL.
func isLoneWord(p *plan.Plan) bool {
	return len(p.Nodes) == 1 && !p.HasCosts && !p.Analyzed && len(p.Fields)+len(p.Root.Fields) == 0 && p.Root.Target() == ""
}

var (
	jsonStart = lazyregexp.New(`^[ \t]*(\[[\s\[]*)?\{\s*"`)
	xmlStart  = lazyregexp.New(`^[ \t]*<(explain[\s>]|Query>|Plan>)`)
	yamlStart = lazyregexp.New(`^[ \t]*(- +)?(Plan: *\n\s+Node Type:|Node Type: |Query Text: .*\n\s*(Query Parameters: .*\n\s*)?Plan: *\n)`)
)

// structuredReader returns the reader for a JSON, XML or YAML document that starts on data's first line.
func structuredReader(data []byte, mayBeJSON bool) formatReader {
	const lookahead = 4096 // keeps a long run of brackets from being searched again on every line
	switch head := data[:min(len(data), lookahead)]; {
	case mayBeJSON && jsonStart().Match(head):
		return readJSON
	case xmlStart().Match(head):
		return readXML
	case yamlStart().Match(data):
		return readYAML
	}
	return nil
}

// shiftLine makes an error's line count from the start of data instead of from the offset.
func shiftLine(err error, data []byte, offset int) error {
	if located, ok := errors.AsType[*Error](err); ok && located.Line > 0 {
		return &Error{Line: located.Line + lineAt(data, offset) - 1, Problem: located.Problem}
	}
	return err
}
