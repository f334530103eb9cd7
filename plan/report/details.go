package report

import (
	"fmt"
	"strconv"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/units"
)

// A Detail is one line of everything known about a node. One without a Value is a heading.
type Detail struct {
	Name, Value string
	Meaning     string // per loop or total, measured or estimated
	Depth       int
}

type details []Detail

func (d *details) add(name, value, meaning string) {
	if value != "" {
		*d = append(*d, Detail{Name: name, Value: value, Meaning: meaning})
	}
}

func (d *details) heading(name string) { *d = append(*d, Detail{Name: name}) }

// Details lists every field of a node with what it means: first its findings, then what it does and its figures,
// and last what is zero. The root's include the plan's own.
func Details(a *analysis.Analysis, n *plan.Node) []Detail {
	var d details
	d.findings(a, n)
	d.inside(a.Plan, n)
	leading, others, zeros := sortFields(n.Fields)
	d.section("What it does", func() {
		d.add("Index", strings.Join(n.Indexes(), ", "), "")
		d.fields(leading, 0)
		d.add("Spills", spillOf(n), "")
		if isDisabled(n) {
			d.add("Disabled", "yes", disabledNote)
		}
	})
	d.section("Rows", func() { d.rows(n) })
	d.section("About "+n.Type, func() { d.add("In general", About(n), "") })
	d.section("Work", func() { d.work(a.Plan, n) })
	d.section("Node", func() {
		d.identity(a, n)
		d.fields(others, 0)
	})
	d.table(a, n)
	if n.Parent == nil {
		d.section("Whole plan", func() { d.fields(a.Plan.Fields, 0) })
	}
	d.section("Zeros and width", func() {
		for _, counter := range [...]plan.Counter{plan.SharedHit, plan.SharedRead} {
			if a.Plan.HasBuffers && n.Buffers[counter] == 0 {
				d.add(counter.String(), "0", "")
			}
		}
		d.fields(zeros, 0)
		if n.Estimate.Known {
			d.add("Width", units.Plural(n.Estimate.Width, "byte"), "estimated, per row")
		}
	})
	return d
}

// section adds a heading, unless nothing comes under it.
func (d *details) section(name string, fill func()) {
	at := len(*d)
	d.heading(name)
	fill()
	if len(*d) == at+1 {
		*d = (*d)[:at]
	}
}

// sortFields makes three lists: the conditions and the rows that they removed, the other fields, and those that are zero or false.
func sortFields(fields plan.Fields) (leading, others, zeros plan.Fields) {
	var outputs plan.Fields
	for _, f := range fields {
		number := plan.Fields{f}.Number(f.Key)
		isZero := f.Value == "false" || number.Known && number.Value == 0
		switch {
		case isZero && f.Key != "Heap Fetches":
			zeros = append(zeros, f)
		case isCondition(f.Key) || f.Key == "Heap Fetches":
			leading = append(leading, f)
		case f.Key == "Output":
			outputs = append(outputs, f)
		case f.Key != "Disabled":
			others = append(others, f)
		}
	}
	return leading, append(others, outputs...), zeros
}

func isCondition(key string) bool {
	for _, c := range conditions {
		if key != "" && (key == c.key || key == c.removed) {
			return true
		}
	}
	return false
}

func (d *details) findings(a *analysis.Analysis, n *plan.Node) {
	for _, f := range a.Findings {
		if f.Node != n {
			continue
		}
		d.heading(f.Title)
		d.add("Why", f.Message, "")
		if f.Fix != nil {
			d.add("Fix, "+f.Fix.Certainty, strings.TrimSpace(f.Fix.SQL()+"\n"+f.Fix.Query), "")
		}
	}
}

func (d *details) rows(n *plan.Node) {
	each := ""
	if !n.Actual.Known || n.Actual.Loops > 1 {
		each = "per loop"
	}
	if n.Estimate.Known {
		d.add("Expected", units.Count(n.Estimate.Rows), strings.Trim(each+"; "+misestimate(n), "; "))
	}
	if !n.Actual.Known {
		return
	}
	d.add("Actual", units.Decimal(n.Actual.Rows), each)
	d.add("Loops", units.Count(n.Actual.Loops), "times it was started")
	if n.Actual.Loops <= 1 {
		return
	}
	meaning := ""
	if margin := n.RowsMargin(); margin > 0 {
		meaning = fmt.Sprintf("rounded, so %s to %s", units.Count(max(0, n.Rows().Value-margin)), units.Count(n.Rows().Value+margin))
	}
	d.add("Over all loops", doc.Rows(n.Rows(), n.RowsMargin(), units.Count[float64]).Text, meaning)
}

func (d *details) work(p *plan.Plan, n *plan.Node) {
	if n.Actual.Timed {
		self := "without children"
		if whole := wholeOf(p); whole > 0 {
			self += "; " + units.Percent(min(1, n.Self.MS/whole)) + " of the time"
		}
		if n.Apportioned {
			self += "; an estimate, since EXPLAIN does not show it for this node alone"
		}
		d.add("Self time", units.MS(n.Self.MS), self)
		d.add("Total time", units.MS(n.WallMS), "all loops, with children")
		if n.Parallel {
			d.add("Summed self time", units.MS(n.Self.SummedMS), "over all processes")
			d.add("Summed total time", units.MS(n.TotalMS().Value), "over all processes, with children")
		}
		d.add("Time per loop", fmt.Sprintf("%.3f..%.3f ms", n.Actual.StartupMS, n.Actual.TotalMS), "first row..last row")
	}
	if p.HasBuffers {
		d.add("Self buffers", units.Count(n.Self.Buffers.Shared()), "hit + read; "+units.Percent(p.Share(plan.ByBuffers, &n.Self))+" of the buffers")
	}
	for i, count := range n.Buffers {
		if count > 0 {
			d.add(plan.Counter(i).String(), units.Count(count), "all loops, with children")
		}
	}
	if n.Estimate.Known {
		d.add("Cost", fmt.Sprintf("%.2f..%.2f", n.Estimate.StartupCost, n.Estimate.TotalCost), "estimated; startup..total, per loop")
	}
}

func (d *details) identity(a *analysis.Analysis, n *plan.Node) {
	d.add("Node Type", n.Type, "")
	d.add("Relation", n.Relation, "")
	d.add("Schema", n.Schema, "")
	d.add("Alias", n.Alias, "")
	d.add("Relationship", n.Relationship, "to its parent")
	d.add("Subplan", n.SubplanName, "")
	if len(n.PaidBy) > 0 {
		payers := make([]string, len(n.PaidBy))
		for i, payer := range n.PaidBy {
			payers[i] = NodeName(a, payer)
		}
		d.add("Runs inside", units.List(payers, 3), "their self time and buffers do not include this subplan")
	}
}

func (d *details) fields(fields plan.Fields, depth int) {
	for i, f := range fields {
		detail := Detail{Name: f.Key, Value: f.String(), Meaning: fieldMeaning(f.Key), Depth: depth}
		if f.Key == "" {
			detail.Name = fmt.Sprintf("#%d", i+1)
		}
		if count, err := strconv.ParseInt(f.Value, 10, 64); err == nil && detail.Meaning != "" {
			detail.Value = units.Count(count)
		}
		nested := len(f.Items) > 0 && (f.Items[0].Key != "" || len(f.Items[0].Items) > 0 && f.Items[0].Items[0].Key != "")
		if nested || detail.Value == "" {
			detail.Value = " "
		}
		// Groups repeat the zero counters that the node's own list leaves out.
		isCounter := strings.HasSuffix(f.Key, " Blocks") || strings.HasPrefix(f.Key, "WAL ")
		if depth > 0 && isCounter && f.Value == "0" {
			continue
		}
		*d = append(*d, detail)
		if nested {
			d.fields(f.Items, depth+1)
		}
	}
}
