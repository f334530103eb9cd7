package archive

import (
	"cmp"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/engine"
)

// A Group is the plans of one query.
type Group struct {
	Query   string
	Places  []int // indexes into the Runs or the Log, slowest first
	totalMS plan.Figure
}

// An index is all that the lists show of some plans.
type index struct {
	rows    []row
	groups  []Group // in the order of their first plans
	groupOf map[string]int
}

type row struct {
	ms, buffers plan.Figure
	hot, what   string
}

// add indexes a run. It copies the strings that it keeps, so that the plan's memory can be freed.
func (x *index) add(run *engine.Run) {
	line := oneLine(run.SQL)
	r := row{
		ms: report.ElapsedMS(run.Plan), buffers: run.Plan.Blocks(&run.Plan.Total.Buffers),
		what: cmp.Or(run.Title, strings.TrimSpace(run.Plan.Fields.Text("Logged At")+" "+line)),
	}
	if hot := run.Partitions.Hot; len(hot) > 0 {
		r.hot = strings.Clone(hot[0].Label)
	}
	key := sqltext.Shape(run.SQL)
	if key == "" {
		key, line = outlineOf(run.Plan), oneLine("(no query) "+run.Plan.Costliest().String())
	}
	if x.groupOf == nil {
		x.groupOf = map[string]int{}
	}
	at, known := x.groupOf[key]
	if !known {
		at, x.groupOf[key] = len(x.groups), len(x.groups)
		x.groups = append(x.groups, Group{Query: strings.Clone(line)})
	}
	group := &x.groups[at]
	group.Places, group.totalMS = append(group.Places, len(x.rows)), group.totalMS.Plus(r.ms)
	x.rows = append(x.rows, r)
}

// Groups gathers plans of the same query, whatever its constants, with the most total time first.
func (l *Log) Groups() []Group {
	x := l.indexed()
	groups := slices.Clone(x.groups)
	for _, group := range groups {
		slices.SortFunc(group.Places, func(a, b int) int { return cmp.Or(cmp.Compare(x.rows[b].ms.Value, x.rows[a].ms.Value), a-b) })
	}
	slices.SortStableFunc(groups, func(a, b Group) int { return cmp.Compare(b.totalMS.Value, a.totalMS.Value) })
	return groups
}

func oneLine(sql string) string {
	return units.Clip(strings.Join(strings.Fields(units.Clip(sql, 2000)), " "), 160)
}

// outlineOf stands in for the query of a plan that came without one.
func outlineOf(p *plan.Plan) string {
	var outline strings.Builder
	for _, n := range p.Nodes {
		outline.WriteString(n.Type + " " + n.Relation + "\n")
	}
	return outline.String()
}

// GroupTable lists groups, each with the number of its slowest plan.
func (l *Log) GroupTable(groups []Group) *doc.Table {
	table := &doc.Table{Columns: doc.Columns(">total", ">plans", "?>mean", ">slowest", "?>its number", "query")}
	for _, g := range groups {
		count := float64(len(g.Places))
		table.Add(doc.Duration(g.totalMS), doc.Count(plan.Known(count)),
			doc.Duration(plan.Figure{Value: g.totalMS.Value / count, Known: g.totalMS.Known}),
			doc.Duration(l.indexed().rows[g.Places[0]].ms), doc.Count(plan.Known(float64(g.Places[0]+1))), doc.Text(g.Query))
	}
	return table
}

// List returns a table of some of the plans.
func (l *Log) List(places []int) *doc.Table {
	table := &doc.Table{Columns: doc.Columns(">number", ">time", ">buffers", "?hot", "what ran")}
	for _, i := range places {
		r := l.indexed().rows[i]
		var hot doc.Cell
		if r.hot != "" {
			hot = doc.Cell{Text: r.hot, Mood: doc.Bad}
		}
		if r.what == "" {
			r.what = l.where(i)
		}
		table.Add(doc.Count(plan.Known(float64(i+1))), doc.Duration(r.ms), doc.Count(r.buffers), hot, doc.Text(r.what))
	}
	return table
}
