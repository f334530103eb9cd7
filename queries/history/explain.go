package history

import (
	"strconv"
	"strings"

	"github.com/go-faster/jx"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/lists"
)

// appendPlan writes a plan as EXPLAIN (FORMAT JSON) would, whichever format it was read from.
func appendPlan(data []byte, p *plan.Plan) []byte {
	w := planWriter{counted: p.HasBuffers}
	w.SetBytes(data)
	w.Obj(func(*jx.Encoder) {
		w.FieldStart("Plan")
		w.node(p.Root)
		w.members(p.Fields)
	})
	return w.Bytes()
}

type planWriter struct {
	jx.Encoder
	counted bool // the plan has buffer counts, even where they are zero
}

func (w *planWriter) node(n *plan.Node) {
	w.ObjStart()
	w.text("Node Type", n.Type)
	w.text("Parent Relationship", n.Relationship)
	w.text("Subplan Name", n.SubplanName)
	w.text("Schema", n.Schema)
	w.text("Relation Name", n.Relation)
	w.text("Alias", n.Alias)
	w.text("Index Name", n.Index)
	w.members(n.Fields)
	w.figures(n) // last, since a damaged plan's fields may repeat a figure's key
	if len(n.Children) > 0 {
		w.FieldStart("Plans")
		w.ArrStart()
		for _, child := range n.Children {
			w.node(child)
		}
		w.ArrEnd()
	}
	w.ObjEnd()
}

func (w *planWriter) figures(n *plan.Node) {
	if e := n.Estimate; e.Known {
		w.number("Startup Cost", e.StartupCost)
		w.number("Total Cost", e.TotalCost)
		w.number("Plan Rows", e.Rows)
		w.number("Plan Width", e.Width)
	}
	if n.Actual.Timed {
		w.number("Actual Startup Time", n.Actual.StartupMS)
		w.number("Actual Total Time", n.Actual.TotalMS)
	}
	if n.Actual.Known {
		rows := strconv.FormatFloat(n.Actual.Rows, 'f', -1, 64)
		if !strings.Contains(rows, ".") && hasFractionalRows(n.Actual) {
			rows += ".00"
		}
		w.FieldStart("Actual Rows")
		w.RawStr(rows)
		w.number("Actual Loops", n.Actual.Loops)
	}
	for i, count := range n.Buffers {
		if counter := plan.Counter(i); count != 0 || w.counted && counter == plan.SharedHit {
			w.FieldStart(counter.String())
			w.Int64(count)
		}
	}
}

// hasFractionalRows reports whether the server printed decimals, which leave two loops no margin.
func hasFractionalRows(actual plan.Actual) bool {
	actual.Loops = 2
	return (&plan.Node{Actual: actual}).RowsMargin() == 0
}

func (w *planWriter) text(key, value string) {
	if value != "" {
		w.FieldStart(key)
		w.Str(value)
	}
}

func (w *planWriter) number(key string, value float64) {
	var digits [32]byte
	w.FieldStart(key)
	w.Raw(strconv.AppendFloat(digits[:0], value, 'f', -1, 64))
}

func (w *planWriter) members(fields plan.Fields) {
	for _, f := range fields {
		w.FieldStart(f.Key)
		w.value(f, f.Key != "")
	}
}

// value writes numbers and booleans bare only as members: the items of a list are SQL.
func (w *planWriter) value(f plan.Field, member bool) {
	switch {
	case f.Items == nil && member && isBare(f.Value):
		w.RawStr(f.Value)
	case f.Items == nil:
		w.Str(f.Value)
	case isList(f.Items):
		w.ArrStart()
		for _, item := range f.Items {
			w.value(item, false)
		}
		w.ArrEnd()
	default:
		w.ObjStart()
		w.members(f.Items)
		w.ObjEnd()
	}
}

func isBare(text string) bool {
	const digits = "0123456789"
	return text == "true" || text == "false" ||
		text != "" && strings.Trim(text, digits+".") == "" && jx.Valid([]byte(text))
}

func isList(items plan.Fields) bool {
	return lists.Every(items, func(item plan.Field) bool { return item.Key == "" })
}
