package report

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/units"
)

// insideDocument gives what the server counted for each table, and the functions whose statements it does not show.
func insideDocument(p *plan.Plan) (d doc.Document) {
	if reads := p.Inside.Reads; len(reads) > 0 {
		block := doc.Block{Heading: "Tables that the query and its functions read", Table: &doc.Table{Columns: doc.Columns("table", ">scans", ">rows", ">buffers")}}
		if p.Inside.TimedOutAfter > 0 {
			block.Heading = "Read before the timeout"
		}
		if slices.ContainsFunc(p.Nodes, (*plan.Node).IsGather) {
			block.Lines = []string{"Reads by parallel workers are not counted here."}
		}
		count := func(n int64) doc.Cell { return doc.Count(plan.Known(float64(n))) }
		for _, read := range reads {
			block.Table.Add(doc.Text(read.Table), count(read.Scans), count(read.Rows), count(read.Blocks))
		}
		d = append(d, block)
	}
	for _, f := range p.Inside.Functions {
		d = append(d, doc.Block{Heading: "The function " + f.Name + "()", Code: strings.TrimSpace(f.Source), Folded: true})
	}
	return d
}

// untilTimeout says where a query that did not finish had spent its work by then.
func untilTimeout(p *plan.Plan) string {
	if len(p.Inside.Reads) == 0 {
		return "The server counted no table reads before the timeout."
	}
	most := p.Inside.Reads[0]
	return "Before the timeout, the query read most from " + most.Table + ": " + readFigures(p, most) + "."
}

func readFigures(p *plan.Plan, read plan.Read) string {
	figures := units.Plural(read.Blocks, "buffer") + " and " + units.Plural(read.Rows, "row") + " in " + units.Plural(read.Scans, "scan")
	if slices.ContainsFunc(p.Nodes, (*plan.Node).IsGather) {
		return "at least " + figures
	}
	return figures
}

// insideClauses says what a nested statement is, and what the server counted for a node's table or for the functions that it calls.
func insideClauses(p *plan.Plan, n *plan.Node) (clauses []Clause) {
	if n.Type == plan.StatementType {
		return []Clause{{Word: "runs", Text: units.Clip(sqltext.OneLine(n.Fields.Text("Query")), longestClause)}}
	}
	for _, read := range p.Inside.Reads {
		scansTheTable := n.IsScan() && n.Relation == read.Table && n.Schema == read.Schema
		if p.Inside.TimedOutAfter > 0 && scansTheTable {
			clauses = append(clauses, Clause{Word: "before the timeout,", Text: read.Table + " gave " + readFigures(p, read), Alert: read == p.Inside.Reads[0]})
		}
	}
	if len(functionsAt(p, n)) == 0 {
		return clauses
	}
	if reads := p.ReadsOutsidePlan(); len(reads) > 0 {
		clauses = append(clauses, Clause{Word: "functions read", Text: reads[0].Table + ": " + readFigures(p, reads[0])})
	}
	return clauses
}

// functionsAt returns the functions that a node calls. The root also has those that no node does, such as a trigger's.
func functionsAt(p *plan.Plan, n *plan.Node) []plan.Function {
	return slices.DeleteFunc(slices.Clone(p.Inside.Functions), func(f plan.Function) bool {
		caller := plan.CallerOf(f.Name, p.Nodes)
		return caller != n && (caller != nil || n.Parent != nil)
	})
}

// inside adds the source of the node's functions, and the tables that were read.
func (d *details) inside(p *plan.Plan, n *plan.Node) {
	functions := functionsAt(p, n)
	d.section("Functions", func() {
		for _, f := range functions {
			d.add(f.Name+"()", strings.TrimSpace(f.Source), "")
		}
	})
	if p.Inside.TimedOutAfter == 0 && len(functions) == 0 {
		return
	}
	d.section("Tables that the whole query read", func() {
		for _, read := range p.Inside.Reads {
			d.add(read.Table, readFigures(p, read), "")
		}
	})
}

// nestedChanges says what became of each statement inside functions and triggers, if both runs show theirs.
func nestedChanges(before, after *plan.Plan) (d doc.Document) {
	const most, longest = 5, 70
	var lines []string
	for _, was := range before.Inside.Statements {
		at := slices.IndexFunc(after.Inside.Statements, func(is plan.Statement) bool { return sqltext.Shape(is.Query) == sqltext.Shape(was.Query) })
		if at >= 0 && len(lines) < most {
			lines = append(lines, "In "+was.Place()+", "+units.Clip(sqltext.OneLine(was.Query), longest)+": "+workOf(was)+" → "+workOf(after.Inside.Statements[at])+".")
		}
	}
	if lines == nil {
		return nil
	}
	return doc.Document{{Heading: "Inside functions and triggers", Lines: lines}}
}

func workOf(s plan.Statement) string {
	work := units.Plural(s.Blocks, "buffer") + " in " + units.Plural(s.Calls, "call")
	if s.AtLeast {
		return "at least " + work
	}
	return work
}

// describeStatement is Describe for the head of a nested statement.
func describeStatement(n *plan.Node) string {
	calls := units.Plural(n.Fields.Number("Calls").Value, "time")
	if n.Fields.Text("At Least") == "true" {
		calls = "at least " + calls
	}
	return "This statement ran " + calls + " inside " + n.Alias + ". The figures for all calls are an estimate, based on the most expensive call."
}

func insideJSON(o doc.Object, p *plan.Plan) {
	doc.List(o, "nested", p.Inside.Statements, func(o doc.Object, s plan.Statement) {
		o.Text("query", s.Query)
		o.Texts("functions", s.Functions)
		o.Int("node", int64(s.Caller(p).ID))
		o.Int("calls", s.Calls)
		o.Int("shared_blocks", s.Blocks)
		o.Bool("at_least", s.AtLeast)
		doc.List(o, "nodes", s.Plan.Nodes, func(o doc.Object, n *plan.Node) { nodeJSON(o, s.Plan, n) })
	})
	o.Text("nested_note", p.Inside.Note)
	o.Figure("trigger_blocks", plan.Figure{Value: float64(p.Inside.TriggerBlocks), Known: p.Analyzed && p.HasBuffers})
	doc.List(o, "functions", p.Inside.Functions, func(o doc.Object, f plan.Function) {
		o.Text("name", f.Name)
		o.Text("source", f.Source)
	})
	doc.List(o, "reads", p.Inside.Reads, func(o doc.Object, read plan.Read) {
		o.Text("schema", read.Schema)
		o.Text("table", read.Table)
		o.Int("scans", read.Scans)
		o.Int("rows", read.Rows)
		o.Int("shared_blocks", read.Blocks)
	})
}
