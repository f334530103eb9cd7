package parse

import (
	"fmt"
	"strings"

	"example.com/hotleaf/plan"
)

// addDetail adds a line that is neither a node nor a subplan's label.
func (t *textTree) addDetail(line textLine) {
	if trigger, ok := readTrigger(line.text); ok {
		t.push(scope{line: line, group: "Triggers", listed: true, items: trigger})
		return
	}
	key, value, hasKey := cutKey(line.text)
	worker, isWorker := strings.CutPrefix(key, "Worker ")
	number, afterNumber := cutNumber(worker)
	switch {
	case line.kind == targetLine:
		t.push(scope{line: line, group: "Target Tables", listed: true})
		readTarget(splitNodeLine(line.text).target, "Relation Name", func(key, value string) {
			t.set(plan.Field{Key: key, Value: value})
		})
	case !hasKey:
		t.set(plan.Field{Key: "Note", Value: line.text})
		t.check.damaged = t.check.damaged || omission().MatchString(line.text)
		t.warn(line, fmt.Sprintf("was not understood, and is kept as a note: %.60q.", line.text))
	case isWorker && number != "" && afterNumber == "":
		t.push(scope{line: line, group: "Workers", listed: true, items: pairsToFields("Worker Number", number)})
		t.addWorkerLine(line, value)
	case key == "Serialization":
		items, _ := readCounters(nil, key, value)
		t.push(scope{line: line, group: key, items: items})
	case value == "" && key != "Output":
		t.push(scope{line: line, group: key, items: plan.Fields{}})
	default:
		t.addFields(line, key, value)
	}
}

// addWorkerLine adds what follows "Worker 0:", which is the first of the worker's own lines.
func (t *textTree) addWorkerLine(line textLine, text string) {
	if text == "" || readActual(text, t.set) {
		return
	}
	if key, value, ok := cutKey(text); !ok {
		t.set(plan.Field{Key: "Note", Value: text})
	} else if value == "" {
		line.indent += 2
		t.push(scope{line: line, group: key, items: plan.Fields{}})
	} else {
		t.addFields(line, key, value)
	}
}

func (t *textTree) addFields(line textLine, key, value string) {
	t.scratch = readDetail(t.scratch[:0], key, value)
	for _, f := range t.scratch {
		t.set(f)
	}
	if key == "Buffers" && t.scratch[0].Key == key {
		t.warnOfLoss(line, "has buffer counts that could not be read.")
	}
	if strings.Contains(value, "(cost=") {
		if _, _, outsideConstants := cutOutside(value, "(cost="); outsideConstants {
			t.warnOfLoss(line, "ends with a node that should be on its own line, so that node is not counted. Add a line break before the node.")
		}
	}
}
