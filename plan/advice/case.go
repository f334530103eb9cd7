package advice

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice/indexing"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/internal/flow"
	"example.com/hotleaf/plan/sqltree"
)

// A scanCase is what the scan checks know of one table's scans: what they read, and where their rows are discarded.
// It embeds the review, so that a scan check reads the plan and words its finding just as a plan check does.
type scanCase struct {
	*review
	*scanGroup
	table              *indexing.Table
	searched, filtered []*indexing.Term // by the index, and after it
	// needs is what the scans want of the table by themselves. It is nil if a condition cannot be read
	// or the table cannot be indexed, since no advice is better than wrong advice.
	needs *indexing.Requirements
	// discardsLater has the places above the scans where their rows are discarded.
	discardsLater discardList
	// unpruned is true once a wrapped partition key has been reported.
	unpruned bool
}

func (r *review) caseOf(g *scanGroup) *scanCase {
	if g.examined != nil {
		return g.examined
	}
	c := &scanCase{review: r, scanGroup: g, discardsLater: discardsAboveScan(r, g)}
	g.examined = c
	indexable := c.findTable()
	var searchable, filterable bool
	c.searched, searchable = c.terms("Index Cond", "Recheck Cond")
	c.filtered, filterable = c.terms("Filter")
	c.noteDerived()
	if used := g.costliest.Indexes(); len(used) == 1 {
		// A bitmap scan rechecks its index's predicate, and any other leaves it out.
		for _, implied := range c.table.PredicateOf(used[0]) {
			c.searched = slices.DeleteFunc(c.searched, func(term *indexing.Term) bool { return term.SQL == implied.SQL })
			c.searched = append(c.searched, implied)
		}
	}
	if indexable && searchable && filterable {
		c.needs = c.ownRequirements()
	}
	return c
}

// noteDerived takes account of the index conditions that the planner derives from a LIKE, or from IS TRUE and IS FALSE.
func (c *scanCase) noteDerived() {
	if inputs := c.costliest.Inputs(); c.searched == nil && len(inputs) == 1 {
		// They are not rechecked, so only the Bitmap Index Scan shows them.
		derived, _ := c.keys(inputs[0], "Index Cond")
		for _, condition := range derived {
			c.searched = append(c.searched, c.table.Terms(condition.Expr)...)
		}
	}
	// For "flag IS FALSE" the index shows "flag = false". The planner would not match a predicate in those words to the query.
	for i, equal := range c.searched {
		at := slices.IndexFunc(c.filtered, func(test *indexing.Term) bool {
			return test.Test == indexing.Equal && test.Kind == sqltree.Test && isDerivedFrom(equal, test)
		})
		if at >= 0 && len(c.filtered) > 1 {
			c.searched[i] = c.filtered[at]
			c.filtered = slices.Delete(c.filtered, at, at+1)
		}
	}
	// A LIKE without a wildcard becomes an equality, and then discards nothing more. As with a list, the planner
	// does not take the key to have one value, so it uses neither the order of later keys nor a partial index.
	for _, equal := range c.searched {
		at := slices.IndexFunc(c.filtered, func(like *indexing.Term) bool { return like.Operator == "~~" && isDerivedFrom(equal, like) })
		if at >= 0 && len(c.filtered) > 1 {
			equal.Test, c.filtered = indexing.OneOf, slices.Delete(c.filtered, at, at+1)
		}
	}
}

// isDerivedFrom reports whether an index condition is an equality of the same key and value as a term of the filter.
func isDerivedFrom(condition, term *indexing.Term) bool {
	return condition.Test == indexing.Equal && condition.Key.SQL == term.Key.SQL && condition.Value.SQL == term.Value.SQL
}

// findTable fills in the table, and reports whether an index could be put on it.
func (c *scanCase) findTable() bool {
	n := c.costliest
	t := &indexing.Table{Name: catalog.NameOf(n), Aliases: c.aliases(), Leaf: c.factsOf(n), Server: c.Server, MayBeVarchar: c.mayBeVarchar, IsFixed: c.isFixed}
	c.table = t
	switch {
	case !slices.Contains([]string{"Seq Scan", "Index Scan", "Index Only Scan", "Bitmap Heap Scan"}, n.Type):
		return false
	case strings.HasPrefix(cmp.Or(n.Schema, n.Relation), "pg_"):
		return false
	case n.Remote:
		t.Name.Name = c.tableName()
	case t.Leaf != nil:
		root := c.Catalog[t.Leaf.Root]
		if root == nil {
			return false
		}
		if t.Leaf.Inherits() {
			if t.Leaf.Columns == nil || isChunk(t.Leaf) {
				return false
			}
			root = t.Leaf
		}
		t.Name, t.Partitioned = root.Name, root.Partitioned
		if root.Columns != nil { // a redacted run keeps none
			t.Root = withLongestValues(c, root)
			return root.Indexable
		}
	case c.leaf != nil:
		t.Name.Name, t.Partitioned = c.leaf.Table.Name, true
		return strings.HasPrefix(n.Relation, c.leaf.Table.Name)
	}
	return true
}

func (c *scanCase) terms(fields ...string) (terms []*indexing.Term, ok bool) {
	conditions, ok := c.keys(c.costliest, fields...)
	for _, condition := range conditions {
		terms = append(terms, c.table.Terms(condition.Expr)...)
	}
	return terms, ok
}

// allTerms returns the conditions that the index searches by, and then those of the filter.
func (c *scanCase) allTerms() []*indexing.Term { return slices.Concat(c.searched, c.filtered) }

// isSearchedByJoin reports whether the index is searched for values from another table's rows.
func (c *scanCase) isSearchedByJoin() bool {
	return slices.ContainsFunc(c.searched, (*indexing.Term).IsJoined)
}

// mayBeVarchar judges a cast to text without a catalog. The planner has statistics for a varchar that is only
// relabelled, and for a true cast falls back on expecting one row in 200.
func (c *scanCase) mayBeVarchar() bool {
	const blindShare = 0.005
	n := c.costliest
	if n.Type != "Seq Scan" || !c.Plan.Analyzed || strings.Contains(n.Fields.Text("Filter"), "~") {
		return true
	}
	read := (n.Rows().Value + n.RowsRemoved()) / max(1, c.counts.Starts(n))
	expected := n.Estimate.Rows
	if flow.IsShared(n) {
		expected *= flow.Processes(n)
	}
	return math.Abs(expected/read-blindShare) > blindShare/20
}

func (c *scanCase) isFixed(term *indexing.Term) bool {
	if !term.Has(sqltree.Constant) {
		return true
	}
	text := c.statement()
	if !text.known || !text.HasParameter {
		return text.known
	}
	// A plan shows a parameter's value like any constant.
	return term.IsOnColumn() && !slices.Contains(text.Varying, term.Key.Name) && slices.Contains(text.Constants[term.Key.Name], term.Value.Name)
}

// ownRequirements sizes the table, and sets the scan's conditions beside the parts of it that they turned out to keep.
func (c *scanCase) ownRequirements() *indexing.Requirements {
	starts := max(1, c.starts)
	a := &indexing.Requirements{Table: c.table, Outputs: outputColumns(c), Searches: starts, Leaves: float64(len(c.scans))}
	for _, n := range c.scans {
		if t := c.factsOf(n); t != nil {
			a.Rows += max(t.EstimatedRows, float64(t.LiveRows))
			a.Pages += indexing.Pages(t)
		}
	}
	read := max(1, c.read()/starts)
	early := flow.MayStopEarly(c.top) && c.costliest.Type != "Bitmap Heap Scan"
	switch unsized := a.Rows <= 0; {
	case unsized && c.searched != nil:
		a.Rows, a.Pages = read*usualNarrowing, read*usualNarrowing/rowsAPage
	case unsized && c.costliest.Type == "Seq Scan":
		a.Rows, a.Pages = read, c.blocks/starts
	case unsized:
		a.Rows, a.Pages = read, read/rowsAPage
	case c.searched == nil && c.Plan.Analyzed && !early:
		a.Rows = read
	}
	a.Rows, a.Pages = max(a.Rows, read), max(1, a.Pages)
	searched := read / a.Rows
	if expected, known := c.table.ExpectedSelectivity(c.searched); early && known {
		searched = max(searched, expected)
	}
	a.Clauses = []indexing.Clause{{Terms: c.searched, Selectivity: searched}, {Terms: c.filtered, Selectivity: min(1, max(c.rows, 0.5)/max(1, c.read()))}}
	return a
}

// finding starts a finding about these scans.
func (c *scanCase) finding(title string) *Finding {
	return &Finding{Title: title, Node: c.costliest, Table: c.tableName(), Stake: c.work, scanBlocks: c.blocks}
}

// searches returns how often the index is entered. A list of unknown length may have a value for each row.
func (c *scanCase) searches() float64 {
	searches := c.starts
	for _, term := range c.searched {
		if term.Test == indexing.OneOf && term.ListLength() == 0 {
			return max(searches, c.blocks)
		}
		searches *= float64(max(1, term.ListLength()))
	}
	return searches
}

// callsUsersFunction reports whether the scan's buffers may include those of a function's queries.
func (c *scanCase) callsUsersFunction() bool {
	return c.find(c.costliest, c.table.IsUsersCall, "Filter", "Output") != nil
}

// uses reports whether the scan reads the index now.
func (c *scanCase) uses(index *catalog.Index) bool {
	return index != nil && slices.Contains(c.costliest.Indexes(), index.Name)
}

// unchecked says what the findings on this table could not look at, if anything.
func (c *scanCase) unchecked() string {
	switch root := c.table.Root; {
	case c.table.Leaf == nil && c.table.Partitioned:
		return "hotleaf has not seen the table's definition, so the name " + c.tableName() + " is guessed from the partitions' names, and its indexes were not checked."
	case c.table.Leaf == nil:
		return "hotleaf has not seen the table's definition, so the indexes that " + c.tableName() + " already has were not checked."
	case root != nil && root.StatisticsHidden:
		return "Your database role has no permission to see the statistics of " + c.tableName() + ", so its columns' sizes and values were not checked."
	default:
		return ""
	}
}

// shapeFinding starts a finding on all that lies below a node, for a fault that only a rewrite fixes.
// It takes the buffers that the rewrite would leave, and returns nil if that is no clear gain.
func (c *scanCase) shapeFinding(title string, at *plan.Node, left float64) *Finding {
	if !c.isWorthRewriting(at, left) {
		return nil
	}
	f := c.finding(title)
	f.Node, f.Stake, f.blocksLeft = at, c.below(at), left
	return f
}

// isWorthRewriting reports whether the work below a node is clearly more than the blocks that a fix would leave.
func (c *scanCase) isWorthRewriting(at *plan.Node, left float64) bool {
	// Rows that a join multiplies take no buffers, but as much time as if they did.
	var multiplied float64
	if at.IsJoin() {
		multiplied = at.RowsRemoved()
	}
	for _, input := range at.Inputs() {
		multiplied += c.counts.Rows(input)
	}
	for _, g := range c.groupsBelow(at) {
		multiplied -= g.rows
	}
	work := c.below(at)
	return left*leastGain <= c.blocksBelow(at)+float64(work.Buffers.Temp())+max(0, multiplied)/rowsAPage
}

// tables returns the tables that the scans read.
func (c *scanCase) tables() []catalog.Name {
	const mostNamed = 12
	if scans := c.scans; len(scans) <= mostNamed {
		names := make([]catalog.Name, len(scans))
		for i, n := range scans {
			names[i] = nameOf(n, c.factsOf(n))
		}
		return names
	}
	return []catalog.Name{c.table.Name}
}

// rowsPerStart returns the rows that one start of the scan gives, or 1 if that is fewer.
func (c *scanCase) rowsPerStart() float64 { return max(1, c.rows/max(1, c.starts)) }

// isInCatalog reports whether the scan's conditions could be read, and the catalog has its table's columns.
func (c *scanCase) isInCatalog() bool { return c.needs != nil && c.table.Root != nil }
