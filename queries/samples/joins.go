package samples

import (
	"slices"
	"strconv"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
)

// A join is some tables of a plan that must each give a row for any of them to count, with the conditions on those rows.
// The optional side of an outer join, a subquery and an arm of a UNION are each a join of their own.
type join struct {
	members []*member
	terms   []*sqltree.Expr
	uses    []Use
}

// A member is one table of a join. The partitions of a table are one member.
type member struct {
	alias string     // t1, t2 and so on, which the terms use
	scan  *plan.Node // of the table, or of its first partition
	table *table     // nil if it cannot be read
}

// A joinReader reads the joins out of a plan. The planner has already opened the views and resolved the names.
type joinReader struct {
	plan *plan.Plan
	// statement shows which parameters come out of unnest and out of CTEs. It may be nil.
	statement *sqltree.Statement

	joins    []*join
	members  map[string]*member    // by the plan's alias
	derived  map[string]*plan.Node // by alias, the plan that a CTE scan or a subquery scan reads
	subplans map[string]*plan.Node // by the name that the plan uses for it
	visited  map[*plan.Node]bool
	read     map[string]bool // the conditions so far, since partitions repeat theirs
	uses     int
}

// mostUses bounds the look-up for a query that tests hundreds of columns.
const mostUses = 100

// Before PostgreSQL 17, a plan writes the result of an InitPlan as $1, just as it writes a parameter.
var returnedParam = lazyregexp.New(`\$\d+`)

func joinsIn(p *plan.Plan, statement *sqltree.Statement) []*join {
	r := &joinReader{
		plan: p, statement: statement, members: map[string]*member{}, derived: map[string]*plan.Node{},
		subplans: map[string]*plan.Node{}, visited: map[*plan.Node]bool{}, read: map[string]bool{},
	}
	for _, n := range p.Nodes {
		if !n.IsSubplan() {
			continue
		}
		r.subplans[n.SubplanName] = n
		for _, name := range returnedParam().FindAllString(n.SubplanName, -1) {
			r.subplans[name] = n
		}
	}
	for _, n := range p.Nodes {
		if !r.visited[n] {
			r.visit(n, r.newJoin())
		}
	}
	return r.joins
}

func (r *joinReader) newJoin() *join {
	r.joins = append(r.joins, &join{})
	return r.joins[len(r.joins)-1]
}

var conditionFields = []string{"Index Cond", "Recheck Cond", "Filter", "Join Filter", "Hash Cond", "Merge Cond"}

// visit adds a node and its inputs to a join. It leaves out subplans, unless a condition needs their row.
func (r *joinReader) visit(n *plan.Node, j *join) {
	if r.visited[n] {
		return
	}
	r.visited[n] = true
	r.addSource(n, j)
	conditioned, inputs := j, n.Inputs()
	for i, input := range inputs {
		switch {
		case isOptional(n, i):
			conditioned = r.newJoin()
			r.visit(input, conditioned)
		case i > 0 && !n.IsJoin() && !arePartitions(inputs[0], input):
			r.visit(input, r.newJoin())
		default:
			r.visit(input, j)
		}
	}
	// A bitmap's heap scan repeats the conditions of its indexes.
	if n.Type == "Bitmap Index Scan" {
		return
	}
	for _, field := range conditionFields {
		r.addCondition(n, field, conditioned)
	}
}

// isOptional reports whether a join keeps rows for which its input finds no partner.
func isOptional(n *plan.Node, input int) bool {
	switch n.JoinType() {
	case "Left", "Anti", "Full":
		return input == 1
	case "Right", "Right Anti":
		return input == 0
	default:
		return false
	}
}

func (r *joinReader) addSource(n *plan.Node, j *join) {
	cte := r.subplans["CTE "+n.Fields.Text("CTE Name")]
	switch {
	case n.IsScan():
		at := slices.IndexFunc(j.members, func(m *member) bool { return arePartitions(m.scan, n) })
		if at < 0 {
			at, j.members = len(j.members), append(j.members, &member{alias: "t" + strconv.Itoa(len(r.members)+1), scan: n})
		}
		r.members[n.Alias] = j.members[at]
	case n.Type == "CTE Scan" && cte != nil:
		r.derived[n.Alias] = cte
		r.visit(cte, j)
	case n.Type == "Subquery Scan" && len(n.Inputs()) == 1:
		r.derived[n.Alias] = n.Inputs()[0]
	}
}

// arePartitions reports whether two nodes read different parts of one table, as their aliases under one Append show.
func arePartitions(a, b *plan.Node) bool {
	a, b = firstScan(a), firstScan(b)
	if a == nil || b == nil || a.Relation == b.Relation {
		return false
	}
	top := appendAbove(a)
	return top != nil && top == appendAbove(b) && plan.AliasStem(a.Alias) == plan.AliasStem(b.Alias)
}

func firstScan(n *plan.Node) *plan.Node {
	for !n.IsScan() {
		if len(n.Inputs()) == 0 {
			return nil
		}
		n = n.Inputs()[0]
	}
	return n
}

// appendAbove returns the highest Append that a scan's rows reach before any join, or nil.
func appendAbove(n *plan.Node) (top *plan.Node) {
	for ; n != nil && !n.IsJoin(); n = n.Parent {
		if n.IsAppend() {
			top = n
		} else if top != nil {
			break
		}
	}
	return top
}

func (r *joinReader) addCondition(n *plan.Node, field string, j *join) {
	text := n.Fields.Text(field)
	seenAs := text
	if own := r.members[n.Alias]; own != nil {
		seenAs = own.alias + strings.ReplaceAll(text, n.Alias+".", "")
	}
	if text == "" || r.read[seenAs] {
		return
	}
	r.read[seenAs] = true
	condition, err := sqltree.ParseReplacing(text, func(e *sqltree.Expr) *sqltree.Expr { return r.respell(e, n, j) })
	if err != nil {
		return
	}
	for _, term := range condition.Terms() {
		tests := sqltree.ColumnTests(term)
		if slices.ContainsFunc(tests, r.testsInitPlan) {
			continue
		}
		for _, test := range tests {
			r.addUse(Use{ColumnTest: test, indexed: field == "Index Cond" || field == "Recheck Cond"})
		}
		if isOnRows(term, n) && !slices.ContainsFunc(j.terms, func(other *sqltree.Expr) bool { return other.SQL == term.SQL }) {
			j.terms = append(j.terms, term)
		}
	}
}

// testsInitPlan reports whether what looks like a parameter is the result of an InitPlan.
func (r *joinReader) testsInitPlan(test sqltree.ColumnTest) bool {
	isAmbiguous := test.Param > 0 && r.subplans["$"+strconv.Itoa(test.Param)] != nil
	return isAmbiguous && r.statement != nil && !r.statement.Tests(test.Column, test.Param)
}

// isOnRows reports whether a term can be tested on the tables' rows as they are. A call on another node's columns may be an aggregate.
func isOnRows(term *sqltree.Expr, n *plan.Node) bool {
	isLocal := n.IsScan() && len(term.Aliases()) == 1
	mayAggregate := func(e *sqltree.Expr) bool {
		return e.Is(sqltree.Call) && (e.CountsAll || e.Window != nil || !isLocal && !e.Is(sqltree.Call, "lower", "upper"))
	}
	return term.IsSpelled() && !term.HasFunc(mayAggregate)
}

// addUse adds a test to the join that has its table.
func (r *joinReader) addUse(use Use) {
	for _, j := range r.joins {
		owner := j.member(use.Alias)
		isKnown := slices.ContainsFunc(j.uses, func(other Use) bool { return other.ColumnTest == use.ColumnTest })
		if owner != nil && !isKnown && r.uses < mostUses {
			use.Scan = owner.scan
			j.uses, r.uses = append(j.uses, use), r.uses+1
		}
	}
}

func (j *join) member(alias string) *member {
	at := slices.IndexFunc(j.members, func(m *member) bool { return m.alias == alias })
	if at < 0 {
		return nil
	}
	return j.members[at]
}

// respell puts a part of a node's condition in terms of the members and the statement's parameters.
func (r *joinReader) respell(e *sqltree.Expr, at *plan.Node, j *join) *sqltree.Expr {
	isInitPlan := e.Is(sqltree.Parameter) && sqltree.ParamsIn(e) == nil
	switch {
	case e.Is(sqltree.Column):
		return r.column(e, at, j)
	case isInitPlan && r.subplans[e.Name] != nil:
		return r.output(r.subplans[e.Name], "", j)
	case isInitPlan:
		return sqltree.Unknown()
	case e.Is(sqltree.Call, "unnest") && len(e.Args) == 1:
		return elementOf(e.Args[0])
	default:
		return e
	}
}

func (r *joinReader) column(e *sqltree.Expr, at *plan.Node, j *join) *sqltree.Expr {
	owner := r.members[e.Alias]
	if owner == nil && r.derived[e.Alias] == nil {
		owner = r.partitioned(e.Alias, at)
	}
	if owner != nil && e.Name != "*" {
		return &sqltree.Expr{Kind: sqltree.Column, Alias: owner.alias, Name: e.Name, SQL: owner.column(e.Name)}
	}
	if r.statement != nil {
		carried := slices.Concat(r.statement.CarriedTo(e.Alias, e.Name), r.statement.CarriedTo(plan.AliasStem(e.Alias), e.Name))
		if carried != nil {
			return paramOf(carried[0])
		}
	}
	if source := r.derived[e.Alias]; source != nil {
		return r.output(source, e.Name, j)
	}
	return sqltree.Unknown()
}

// partitioned returns the member that an alias stands for above an Append, where no scan has that alias.
func (r *joinReader) partitioned(alias string, at *plan.Node) *member {
	first, end := at.Subtree()
	for _, n := range slices.Concat(r.plan.Nodes[first:end], r.plan.Nodes) {
		if n.IsScan() && plan.AliasStem(n.Alias) == plan.AliasStem(alias) && appendAbove(n) != nil {
			return r.members[n.Alias]
		}
	}
	return nil
}

// output returns the table's column that a subplan gives under a name, or as its first output if the name is "".
func (r *joinReader) output(source *plan.Node, name string, j *join) *sqltree.Expr {
	for _, output := range source.Fields.Items("Output") {
		key, err := sqltree.ParseExpression(output.Value)
		isColumn := err == nil && key.Is(sqltree.Column)
		if isColumn && (name == "" || key.Name == name) {
			r.visit(source, j)
			return r.column(key.Expr, source, j)
		}
		if name == "" {
			break
		}
	}
	return sqltree.Unknown()
}

func (m *member) column(name string) string { return m.alias + "." + sqltext.Identifier(name) }

// elementOf returns the first element of an array. An array that hotleaf chooses has no other.
func elementOf(array *sqltree.Expr) *sqltree.Expr {
	return &sqltree.Expr{Kind: sqltree.Form, Name: "[]", Args: []*sqltree.Expr{array}, SQL: "(" + array.SQL + ")[1]"}
}

func paramOf(carried sqltree.Carried) *sqltree.Expr {
	text := "$" + strconv.Itoa(carried.Param)
	if carried.List {
		text = "(" + text + ")[1]"
	}
	if carried.Hex {
		text = "decode(" + text + ", 'hex')"
	}
	key, _ := sqltree.ParseExpression(text) // it was just written
	return key.Expr
}
