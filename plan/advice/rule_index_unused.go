package advice

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/plan/advice/indexing"
	"example.com/hotleaf/plan/advice/rewrite"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
)

// explainMismatch makes a mismatch the finding's cause.
func (path accessPath) explainMismatch(c *scanCase, f *Finding, m *indexing.Mismatch) {
	index := "any index on " + c.tableName()
	if m.Index != nil {
		index = m.Index.Root
	}
	var cause string
	f.titleWithoutIndex = "" // the title names the mismatch, which stands whatever becomes of the new index
	switch m.Reason {
	case indexing.Invalid:
		f.Rule, f.Title, f.Fix, f.indexAdvice = invalidIndexRule.Name, index+" is invalid", reindex(c.table.Leaf, m.Index), ""
		cause = index + " matches this scan, but it is invalid, probably because CREATE INDEX CONCURRENTLY failed. Build it again."
	case indexing.Policy:
		f.Rule, f.Title, f.Fix, f.indexAdvice = rowPolicyRule.Name, "Row security prevents the use of "+index, nil, ""
		cause = "The operator or function in " + quoteMismatch(c, m) + " is not leakproof, so PostgreSQL has to check the table's row policy first. It then cannot use " +
			index + " for that condition. Search a stored column with a plain comparison, or move the search into a SECURITY DEFINER function."
	case indexing.LateCast:
		f.Rule, f.Title = partialIndexRule.Name, "A cast prevents the use of the partial index "+index
		cause = index + " contains only the rows with " + c.quote(m.Index.Predicate) + ", and the query needs no other rows. But the value for " +
			c.quote(m.Term.Key.SQL) + " is cast from text to " + m.Term.Value.Type + " only when the query runs, so the planner cannot see that. Write or bind the value as " + m.Term.Value.Type + ", and not as text."
		f.indexAdvice = asWritten(f.indexAdvice)
	case indexing.Predicate:
		f.Rule, f.Title = partialIndexRule.Name, "The query does not match the WHERE clause of "+index
		cause = index + " matches this scan, but it contains only the rows with " + c.quote(m.Index.Predicate) +
			", and the planner cannot prove that the query needs only those rows. If the query needs no other rows, add exactly that condition to the query."
		f.indexAdvice = asWritten(f.indexAdvice)
	case indexing.ColumnOrder:
		f.Rule, f.Title = columnOrderRule.Name, index+" has its columns in the wrong order"
		cause = fmt.Sprintf("%s is on %s. A later column narrows the search only if the columns before it are tested for equality. So this index helps little with %s.",
			index, c.quote(catalog.Index{Keys: m.Index.Keys}.Definition()), quoteMismatch(c, m))
	default:
		cause = explainTermMismatch(c, f, m, index)
	}
	if path.kind == pastIndex && m.Reason != indexing.ColumnOrder {
		return
	}
	f.Message = sentences(f.Message, cause)
}

func quoteMismatch(c *scanCase, m *indexing.Mismatch) string {
	if m.Term == nil {
		return "this order"
	}
	return c.quoteTerms([]*indexing.Term{m.Term})
}

func asWritten(offer string) string {
	if offer == "" {
		return ""
	}
	return "If the query cannot change, a new index can make it faster. " + offer
}

// explainTermMismatch is for the mismatches that lie in how a condition is written.
func explainTermMismatch(c *scanCase, f *Finding, m *indexing.Mismatch, index string) string {
	term, column := m.Term, sqltext.Identifier(m.Term.Reads[0])
	if m.Index == nil {
		index = "any index on " + column
	}
	what, how := describeWrapping(c, m)
	f.Rule, f.Title = indexHiddenRule.Name, fmt.Sprintf("%s on %s.%s hides %s", what, c.tableName(), column, index)
	if m.Index == nil {
		f.Title = fmt.Sprintf("%s on %s.%s prevents the use of any index", what, c.tableName(), column)
	}
	cause := fmt.Sprintf("The condition tests %s instead of the plain column %s, so PostgreSQL cannot use %s.", c.quote(term.Key.SQL), column, index)
	switch m.Reason {
	case indexing.Collation:
		f.Title = "The collation prevents the use of " + index
		cause = index + " is sorted by one collation, but " + c.quote(term.SQL) + " compares by another."
		if term.Test == indexing.Prefix {
			cause = index + " uses a collation other than C. Texts with the same prefix may then not be stored together, so it cannot be used for " + quoteMismatch(c, m) + "."
		}
	case indexing.OtherExpression:
		f.Title = index + " is on a different expression of " + column
		cause = fmt.Sprintf("The condition tests %s, and %s is on %s. The two have to be the same.",
			c.quote(term.Key.SQL), index, c.quote(catalog.Index{Keys: m.Index.Keys}.Definition()))
	}
	if policy := c.table.PolicyOf(term); policy != "" {
		f.Rule, f.Title, f.Fix, f.indexAdvice = rowPolicyRule.Name, "The row policy "+policy+" prevents the use of "+index, nil, ""
		return sentences(cause, "The condition comes from the row policy "+policy+", so the policy has to change.", how)
	}
	c.makeSargable(f, term.Reads[0])
	lacksIndex := m.Index == nil && c.table.Leaf != nil && c.table.IndexStartingWith(term.Reads[0]) == nil
	if lacksIndex && how != "" {
		how = sentences(how, "Then index "+column+".")
	}
	if how != "" {
		f.indexAdvice = asWritten(f.indexAdvice)
	}
	return sentences(cause, how)
}

// makeSargable asks for a rewrite that compares the plain column, without the expression around it.
func (c *scanCase) makeSargable(f *Finding, column string) {
	f.rewriteBy(rewrite.MakeSargable, c.aimAt(c.scanGroup, column))
}

// makeFilterSargable is makeSargable for each column that the filter tests inside an expression, or by a pattern.
func (c *scanCase) makeFilterSargable(f *Finding) {
	if f.rule().outsideQuery {
		return
	}
	for _, term := range c.filtered {
		wrapsOrMatches := !term.IsOnColumn() || term.Operator == "~~" || term.Operator == "~~*"
		if term.Reads != nil && wrapsOrMatches {
			c.makeSargable(f, term.Reads[0])
		}
		// The plan does not show which columns a wrapped subquery tests.
		if (term.Kind == sqltree.Form || term.Kind == sqltree.Test) && term.Has(sqltree.Subplan) {
			f.rewriteBy(rewrite.MakeSargable, c.aim().Open())
		}
	}
}

// describeWrapping names what stands around a column, and says how to do without it, if that can be done.
func describeWrapping(c *scanCase, m *indexing.Mismatch) (what, how string) {
	key, column := m.Term.Key, m.Term.Reads[0]
	own := cmp.Or(c.table.Column(column).Type, "the column's own type")
	isTime := isPeriod(key)
	const asRange = "Compare the plain column with a range instead: >= the start of the period, and < the start of the next period."
	switch m.Reason {
	case indexing.OtherType:
		return "A value of another type", "The value is " + key.Type + ", so the server casts the column to match it. Pass the value as " + own + "."
	case indexing.Cast:
		if isTime {
			return "A cast", asRange
		}
		if m.Term.Test > indexing.OneOf && key.Type == "text" || key.Args[0].Kind != sqltree.Column {
			return "A cast", "" // texts match and sort otherwise than the values do, and an expression has no bare form
		}
		return "A cast", "Remove the cast from the column, and compare as " + own + "."
	case indexing.Coalesce:
		return "COALESCE", "Test the plain column, and add OR " + sqltext.Identifier(column) + " IS NULL if those rows are wanted."
	case indexing.Arithmetic:
		switch key.Name {
		case "%":
			return "Arithmetic", ""
		case "/":
			return "Arithmetic", "Compare the plain column instead. Integer division drops the remainder, so you may need to compare with a range."
		}
		return "Arithmetic", "Move the arithmetic to the other side of the comparison."
	case indexing.Extraction:
		return key.Name, "A GIN index can search by containment, so write the condition with @>."
	case indexing.OtherExpression:
		return "An expression", "Write the expression exactly as the index does, if the meaning is the same."
	case indexing.Collation:
		return "A collation", ""
	}
	what = "An expression"
	if key.Kind == sqltree.Call {
		what = key.Name + "()"
	}
	if isTime {
		return what, asRange
	}
	return what, ""
}

// isPeriod reports whether a key cuts a time down to its day, month or year, so that each value stands for one range.
func isPeriod(key *sqltree.Expr) bool {
	switch key.Name {
	case "date", "date_trunc", "timezone":
		return true
	case "extract", "date_part":
		return len(key.Args) == 2 && slices.Contains([]string{"year", "epoch"}, key.Args[0].Name)
	case "to_char":
		return len(key.Args) == 2 && strings.HasPrefix(strings.ToUpper(key.Args[1].Name), "YYYY")
	default:
		return key.Type == "date"
	}
}

// wrappedTerm returns a condition that wraps its column, where no index of the table is known to be hidden by that.
// Either no index could hold it, or the wrapping could go, or there is no catalog to look in.
func (path accessPath) wrappedTerm(c *scanCase, proposed *indexing.Candidate) *indexing.Mismatch {
	if proposed != nil {
		return avoidableWrapping(c, proposed.Served)
	}
	terms := c.filtered
	if path.kind == fromJoin {
		terms = path.joined
	} else if path.kind != pastFilter && path.kind != pastLimit || c.discarded() < mostDiscarded {
		return nil
	}
	wraps := func(term *indexing.Term) bool {
		return wrapsOneColumn(term) && !c.table.Sortable(term.Key)
	}
	at := slices.IndexFunc(terms, wraps)
	if at < 0 || path.needs.Rows*path.needs.Selectivity()*path.needs.Searches > fewKept*c.read() {
		return nil
	}
	return &indexing.Mismatch{Reason: c.table.Wrapping(terms[at]), Term: terms[at]}
}

// wrapsOneColumn reports whether a term is a plain comparison of an expression of one column, such as lower(email) = 'x'.
func wrapsOneColumn(term *indexing.Term) bool {
	isComparison := term.Test >= indexing.Equal && term.Test <= indexing.Range
	return isComparison && !term.IsOnColumn() && len(term.Reads) == 1
}

// avoidableWrapping returns the one term that a new index would serve, if the query could test the bare column instead.
func avoidableWrapping(c *scanCase, served []*indexing.Term) *indexing.Mismatch {
	if len(served) != 1 || !wrapsOneColumn(served[0]) {
		return nil
	}
	key := served[0].Key
	m := &indexing.Mismatch{Reason: c.table.Wrapping(served[0]), Term: served[0]}
	_, how := describeWrapping(c, m)
	direct := slices.ContainsFunc(key.Args, func(arg *sqltree.Expr) bool { return arg.Kind == sqltree.Column })
	canUnwrap := how != "" && (direct || isPeriod(key))
	if canUnwrap || c.table.Leaf == nil && key.Kind == sqltree.Call {
		return m
	}
	return nil
}

// passedOver explains why the planner does not take an access path that it has the index for.
func (path accessPath) passedOver(c *scanCase, d *indexing.Candidate) *Finding {
	if !c.Plan.Analyzed {
		return nil
	}
	f := path.finding(c)
	index := d.Existing.Root
	f.blocksLeft, f.Title = d.Blocks+path.extra, "The planner does not use "+index
	if path.kind != inOrder {
		f.Rule = indexNotChosenRule.Name
	}
	for _, name := range [...]string{"enable_indexscan", "enable_bitmapscan", "enable_nestloop"} {
		if c.setting(name) == "off" && (name != "enable_nestloop" || path.kind == fromJoin) {
			f.Message = sentences(f.Message, index+" matches this scan, but "+name+" is off.")
			return f
		}
	}
	if wrong := misjudgedNode(c, path); wrong != nil && f.blocksLeft*leastGain <= path.before {
		misled := misestimated(c.review, wrong, path.stake, "to read "+c.name()+" without "+index)
		misled.blocksLeft, misled.scanBlocks = f.blocksLeft, c.blocks
		return &misled
	}
	if path.kind != inOrder && (f.blocksLeft*passedOverGain > path.before || path.before < leastPassedOverBlocks) {
		return nil
	}
	f.Message = sentences(f.Message, index+" matches this scan, but the planner expects the current plan to be cheaper.")
	if path.kind != fromJoin && c.randomPageCost() > fastRandomPageCost {
		f.Message += " On fast storage, a lower random_page_cost may make it choose the index."
		f.Fix = &Fix{Settings: map[string]string{"random_page_cost": "1.1"}}
	}
	if path.kind == pastFilter && c.costliest.Type == "Seq Scan" && limitAbove(c.top) != nil {
		f.Message += " With no ORDER BY, the planner expects that a full scan will quickly find enough rows for the LIMIT."
		for _, key := range d.Keys() {
			aim := c.aimAt(c.scanGroup, key.Name)
			aim.Doubtful = isFilled(limitAbove(c.top)) // another order would fill it with other rows
			f.rewriteBy(rewrite.OrderForIndex, aim)
		}
	}
	if path.kind == fromJoin || path.discard.joins != nil {
		f.symptomIn = path.discard.at // another table of the join may be what lacks an index
	}
	return f
}
