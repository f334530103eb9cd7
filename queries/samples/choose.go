package samples

import (
	"context"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/db"
)

// A Source is where a chosen value came from.
type Source int

// The sources of values. The first two tell nothing of the data.
const (
	FromText       Source = iota // the statement shows it, as for a LIMIT or an optional filter
	MadeUp                       // nothing suggested one, so it is a plain value of its type
	FromStatistics               // the planner's statistics hold it
	FromRow                      // a row holds it, or one like it
)

// A Choice is a value for a parameter.
type Choice struct {
	Text   string // as the parameter takes it, or queries.Null
	Source Source
	Pin    Pin // zero if no column holds the value
}

// A Need is a query that lacks values.
type Need struct {
	Query queries.Query
	Plan  *plan.Plan        // its generic plan, or nil if it has none
	Given map[string]string // the values that it has, by name
	// ReadRows allows reading the tables. Without it, there are only the statement's text and the statistics.
	ReadRows bool
}

// usualLimit stands for a LIMIT that nothing gives a value.
const usualLimit = "50"

// A chooser finds the values of one query. It knows parameters by their numbers, from 1.
type chooser struct {
	Need
	tx        *db.Tx
	statement *sqltree.Statement // nil if it cannot be read
	joins     []*join
	writes    []write
	types     []paramType
	idle      []int // the parameters whose values cannot change the work
	chosen    map[int]Choice
	// overloaded is set once the server has been too slow or a table was locked, after which no further row is read.
	overloaded bool
}

// Choose returns values for the parameters that lack one, by name. Some may be lacking still.
// It takes them from one real row of the query's own join, so that they belong together and the query does its real work.
// The transaction's timeout bounds each search for a row.
func Choose(ctx context.Context, tx *db.Tx, need Need) (map[string]Choice, error) {
	c := &chooser{Need: need, tx: tx, chosen: map[int]Choice{}}
	c.statement, _ = sqltree.ParseStatement(need.Query.Main.SQL) // the plan may be enough
	c.ReadRows = c.ReadRows && c.Plan != nil
	c.chooseFromText()
	if c.Plan != nil {
		c.joins = joinsIn(c.Plan, c.statement)
	}
	err := tx.Patiently(ctx, func() error { return c.lookUp(ctx) })
	if err == nil && c.ReadRows {
		c.chooseUntested()
		for _, j := range c.joins {
			c.chooseFromRow(ctx, j)
		}
		for i := range c.writes {
			c.chooseInserted(ctx, i)
		}
	}
	c.chooseFromStatistics()
	if err == nil && c.ReadRows {
		c.chooseRemaining()
	}
	choices := map[string]Choice{}
	for number, choice := range c.chosen {
		choices[c.Query.Main.Params[number-1]] = choice
	}
	return choices, err
}

// value returns the parameter's value so far.
func (c *chooser) value(param int) (string, bool) {
	if given, ok := c.Given[c.Query.Main.Params[param-1]]; ok {
		return given, true
	}
	choice, ok := c.chosen[param]
	return choice.Text, ok
}

// lacks is false for a number that is no parameter of the query.
func (c *chooser) lacks(param int) bool {
	if param < 1 || param > len(c.Query.Main.Params) {
		return false
	}
	_, has := c.value(param)
	return !has
}

// give sets the value of those of the parameters that have none yet.
func (c *chooser) give(choice Choice, params ...int) {
	for _, param := range params {
		if c.lacks(param) {
			c.chosen[param] = choice
		}
	}
}

func (c *chooser) chooseFromText() {
	limits, offsets := sqltree.PagingParams(c.Query.Main.SQL)
	c.give(Choice{Text: usualLimit}, limits...)
	c.give(Choice{Text: "0"}, offsets...)
	if c.statement != nil {
		c.give(Choice{Text: queries.Null}, c.statement.OptionalParams()...)
		c.idle = c.statement.IdleParams()
	}
}

// lookUp reads the statistics and, if rows are to be read, the tables and the types.
func (c *chooser) lookUp(ctx context.Context) (err error) {
	err = addStatistics(ctx, c.tx, c.joins)
	if err != nil || !c.ReadRows {
		return err
	}
	c.types, err = paramTypes(ctx, c.tx, c.Query)
	if err != nil {
		return err
	}
	var names []string
	var described []**table
	for _, j := range c.joins {
		for _, m := range j.members {
			names, described = append(names, sqltext.Qualified(m.scan.Schema, m.scan.Relation)), append(described, &m.table)
		}
	}
	c.writes = writesOf(c.statement)
	for i, w := range c.writes {
		names, described = append(names, w.name()), append(described, &c.writes[i].table)
	}
	writes := slices.ContainsFunc(c.Plan.Nodes, func(n *plan.Node) bool { return n.Type == "ModifyTable" })
	tables, err := describeTables(ctx, c.tx, names, writes)
	for i, t := range tables {
		*described[i] = t
	}
	c.addUpdated()
	return err
}

func (c *chooser) usesOf(param int) (uses []Use) {
	for _, j := range c.joins {
		uses = append(uses, j.uses...)
	}
	return slices.DeleteFunc(uses, func(use Use) bool { return use.Param != param })
}

// chooseUntested settles the parameters that no column can give a value, since a row has to pass the conditions that they are in.
func (c *chooser) chooseUntested() {
	for param := 1; param <= len(c.types); param++ {
		if len(c.usesOf(param)) == 0 && !c.isStored(param) {
			c.choosePlain(param)
		}
	}
}

// chooseRemaining leaves out a parameter that is looked for in a column. A made-up value would find nothing there.
func (c *chooser) chooseRemaining() {
	isLookedFor := func(use Use) bool { return !use.stored && !use.excludes() }
	for param := 1; param <= len(c.types); param++ {
		if !slices.ContainsFunc(c.usesOf(param), isLookedFor) {
			c.choosePlain(param)
		}
	}
}

func (c *chooser) choosePlain(param int) {
	if !c.lacks(param) {
		return
	}
	if c.statement != nil {
		if named, ok := c.statement.Switches()[param]; ok {
			c.give(Choice{Text: named}, param)
		}
	}
	t, source := c.types[param-1], MadeUp
	if t.Boolean || c.isStored(param) || slices.Contains(c.idle, param) {
		source = FromText
	}
	if text, ok := t.plainValue(); ok {
		c.give(Choice{Text: text, Source: source}, param)
	}
}

// chooseFromStatistics gives each parameter that is left a value of its column, whatever the others have.
func (c *chooser) chooseFromStatistics() {
	for _, j := range c.joins {
		for i, use := range j.uses {
			if guess, ok := guessFor(j.uses, i); ok {
				c.give(use.choiceOf(guess, FromStatistics), use.Param)
			}
		}
	}
	if !c.ReadRows {
		c.give(Choice{Text: "1"}, c.idle...)
	}
}

// choiceOf makes a choice of a value as the use's column holds it.
func (use Use) choiceOf(held string, source Source) Choice {
	choice := Choice{Source: source, Pin: use.Pin(held)}
	choice.Text, _ = choice.Pin.Text() // only values that suit are offered
	if use.Computed || use.stored {
		choice.Pin = Pin{}
	}
	return choice
}

// guessFor returns a value from the statistics, as the column holds it. It prefers a typical value,
// and a range that few rows pass, as applications mostly ask for. The members of a list differ.
func guessFor(uses []Use, i int) (string, bool) {
	use := uses[i]
	if len(use.Values) == 0 {
		return "", false
	}
	twoSided, earlier := false, 0
	for k, other := range uses {
		if other.Alias != use.Alias || other.Column != use.Column {
			continue
		}
		twoSided = twoSided || use.side() != 0 && other.side() == -use.side()
		if k < i && other.Operator == use.Operator {
			earlier++
		}
	}
	middle, wanted := len(use.Bounds)/2, "typical"
	switch {
	case len(use.Bounds) < leastBounds || use.Function != "":
	case twoSided:
		return use.Bounds[middle+max(0, use.side())], true
	case use.side() != 0:
		wanted = "rare"
	case earlier > 0:
		return use.Bounds[(middle+earlier)%len(use.Bounds)], true
	}
	at := slices.IndexFunc(use.Values, func(v Value) bool { return v.Kind == wanted })
	return use.Values[max(0, at)].Held, true
}
