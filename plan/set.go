package plan

import (
	"slices"
	"strings"
)

// maxCount keeps sums of block counts exact in a float64.
const maxCount = 1 << 50

// Set records one field while a parser builds the node. The figures that hotleaf computes
// with get their own place; every other field, and one with an unusable value, goes to Fields.
func (n *Node) Set(f Field) {
	if f.Items != nil || !n.setKnown(f.Key, f.Value) {
		n.Fields = append(n.Fields, f)
	}
}

func (n *Node) setKnown(key, value string) bool {
	switch key {
	case "Node Type":
		n.Type = value
	case "Parent Relationship":
		n.Relationship = value
	case "Subplan Name":
		n.SubplanName = value
	case "Schema":
		n.Schema = value
	case "Relation Name":
		n.Relation = value
	case "Alias":
		n.Alias = value
	case "Index Name":
		n.Index = value
	case "Startup Cost":
		return setNumber(&n.Estimate.StartupCost, &n.Estimate.Known, value)
	case "Total Cost":
		return setNumber(&n.Estimate.TotalCost, &n.Estimate.Known, value)
	case "Plan Rows":
		return setNumber(&n.Estimate.Rows, &n.Estimate.Known, value)
	case "Plan Width":
		return setNumber(&n.Estimate.Width, &n.Estimate.Known, value)
	case "Actual Startup Time":
		return setNumber(&n.Actual.StartupMS, &n.Actual.Timed, value)
	case "Actual Total Time":
		return setNumber(&n.Actual.TotalMS, &n.Actual.Timed, value)
	case "Actual Rows":
		n.Actual.fractionalRows = strings.Contains(value, ".")
		return setNumber(&n.Actual.Rows, &n.Actual.Known, value)
	case "Actual Loops":
		return setNumber(&n.Actual.Loops, &n.Actual.Known, value)
	default:
		return strings.HasSuffix(key, " Blocks") && n.setCounter(key, value)
	}
	return true
}

func (n *Node) setCounter(key, value string) bool {
	counter := slices.Index(counterKeys[:], key)
	count, ok := parseNumber(value)
	if counter < 0 || !ok || count > maxCount {
		return false
	}
	n.Buffers[counter], n.hasBuffers = int64(count), true
	return true
}

func setNumber(figure *float64, known *bool, text string) bool {
	value, ok := parseNumber(text)
	if ok {
		*figure, *known = value, true
	}
	return ok
}
