package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
)

// A query such as "WHERE kind = 'date' AND val::date > x" works only while the first test keeps rows from the second.
// A rewrite may test rows in another order, so it has to know which expressions can raise an error.
// Whatever is not listed here can.
var (
	comparisons = []string{"=", "<>", "<", "<=", ">", ">=", "IS DISTINCT FROM", notDistinct}
	// safeOperators take any values of their types.
	safeOperators = append([]string{"->", "->>", "#>", "#>>", "@>", "<@", "&&", "@@"}, comparisons...)
	// patternOperators fail only for a bad pattern.
	patternOperators = []string{"~~", "~~*", "!~~", "!~~*", "~", "~*", "!~", "!~*"}
	safeFunctions    = []string{
		"lower", "upper", "char_length", "btrim", "ltrim", "rtrim", "concat", "left", "right", "replace", "md5", "to_tsvector",
		"count", "min", "max", "bool_and", "bool_or", "string_agg", "row_number", "rank", "dense_rank",
		"every", "bit_and", "bit_or", "json_agg", "jsonb_agg",
	}
	// spreadFunctions are the aggregates that say how far values lie apart.
	spreadFunctions = []string{"stddev", "stddev_samp", "stddev_pop", "variance", "var_samp", "var_pop"}
	// calendarFunctions take any date or timestamp, but not any text, unit or time zone.
	calendarFunctions = []string{"date", "date_trunc", "date_part", "extract", "timezone", "to_char"}
)

// mayFail reports whether working an expression out could raise an error on some row. It looks into subqueries,
// and into what a subquery's column is made of.
func (w *Rewriter) mayFail(e *sqltree.Expr) bool {
	fails, seen := w.risks[e]
	if !seen && e != nil {
		inSubquery := func(inner *sqltree.Expr) bool {
			return inner.Parent == nil && inner.In.Within(e.Query) && w.mayFail(inner)
		}
		columnFails := e.Is(sqltree.Column) && w.columnMayFail(w.column(e))
		subqueryFails := e.Query != nil && slices.ContainsFunc(w.Exprs, inSubquery)
		partFails := columnFails || subqueryFails || slices.ContainsFunc(e.Args, w.mayFail)
		fails = partFails || !w.neverFails(e)
		w.risks[e] = fails
	}
	return fails
}

// neverFails reports whether one node takes any values of its operands.
func (w *Rewriter) neverFails(e *sqltree.Expr) bool {
	switch {
	case isConstant(e) && !e.HasFunc(w.isAggregate) && !e.HasFunc(isWindowed):
		return true // no row can make it fail
	case w.onlyElement(e) != nil:
		return true
	case e.Is(sqltree.Opaque), e.Is(sqltree.Form, "ARRAY"): // arrays in an array have to have matching dimensions
		return false
	case e.Is(sqltree.Cast):
		return w.neverFailsCast(e)
	case e.Is(sqltree.Call):
		return w.neverFailsCall(e)
	case e.Is(sqltree.Operator), e.Is(sqltree.Any), e.Is(sqltree.All):
		return w.neverFailsOperator(e)
	case e.Is(sqltree.Scalar):
		return w.hasOneRowAtMost(e.Query)
	default:
		return true
	}
}

func (w *Rewriter) neverFailsCast(cast *sqltree.Expr) bool {
	from := w.typeOf(cast.Args[0]).Name
	switch {
	case castType(cast).Category == stringCategory:
		return true
	case isTime(cast.Name):
		// A date may lie beyond the last timestamp.
		return from == local || from == instant || from == cast.Name
	default:
		return isInteger(from) && cast.Is(sqltree.Cast, "int8", "numeric", "float8")
	}
}

func (w *Rewriter) neverFailsCall(call *sqltree.Expr) bool {
	mayBeBad := func(arg *sqltree.Expr) bool { return !isConstant(arg) && !isTime(w.typeOf(arg).Name) }
	switch {
	case !w.callsBuiltin(call):
		return false
	case call.Is(sqltree.Call, calendarFunctions...):
		return !slices.ContainsFunc(call.Args, mayBeBad)
	case call.Is(sqltree.Call, spreadFunctions...), call.Is(sqltree.Call, "abs"):
		return w.typeOf(call).Name == "numeric"
	case call.Is(sqltree.Call, "sum", "avg"):
		// A sum of floating-point numbers can overflow.
		return slices.Contains([]string{"int2", "int4", "int8", "numeric", "interval"}, w.typeOf(call.Args[0]).Name)
	case call.Is(sqltree.Call, "round"):
		return w.typeOf(call).Name == "numeric" && !slices.ContainsFunc(call.Args[1:], mayBeBad)
	case call.Is(sqltree.Call, "array_agg"):
		// Arrays have to have matching dimensions.
		category := w.typeOf(call.Args[0]).Category
		return category != "" && category != arrayCategory
	case call.Is(sqltree.Call, "json_build_object", "jsonb_build_object"):
		return hasFixedKeys(call)
	default:
		// With a second argument, length() checks an encoding.
		return call.Is(sqltree.Call, safeFunctions...) || call.Name == "length" && len(call.Args) == 1
	}
}

func (w *Rewriter) neverFailsOperator(e *sqltree.Expr) bool {
	left, right := e.Args[0], e.Args[1]
	switch e.Name {
	case "+", "-", "*":
		// Integers overflow.
		shiftsTime := isTime(w.typeOf(left).Name) && isConstant(right) && isTime(w.typeOf(e).Name)
		return w.typeOf(e).Name == "numeric" || shiftsTime
	case "/", "%":
		divisor := number(right)
		return divisor != nil && divisor.Sign() > 0 || w.typeOf(e).Name == "numeric" && w.isNeverZero(right)
	case "||":
		// Arrays have to have matching dimensions.
		return lists.Every(e.Args, func(arg *sqltree.Expr) bool {
			return isConstant(arg) || arg.Is(sqltree.Operator, "||") || w.typeOf(arg).Category == stringCategory
		})
	default:
		return slices.Contains(safeOperators, e.Name) || slices.Contains(patternOperators, e.Name) && isConstant(right)
	}
}

// hasFixedKeys reports whether every key of a call that builds a JSON object is a string in the statement, and so is not NULL.
func hasFixedKeys(call *sqltree.Expr) bool {
	for pair := range slices.Chunk(call.Args, 2) {
		if len(pair) != 2 || !pair[0].IsLiteral(sqltree.String) {
			return false
		}
	}
	return !call.Modified
}

// isNeverZero reports whether a divisor is NULLIF(x, 0), or stands under CASE WHEN x > 0 or CASE WHEN x <> 0.
// Unlike AND, CASE keeps its order under every plan.
func (w *Rewriter) isNeverZero(divisor *sqltree.Expr) bool {
	isZero := func(e *sqltree.Expr) bool { return number(e) != nil && number(e).Sign() == 0 }
	if divisor.Is(sqltree.Form, "NULLIF") {
		return isZero(divisor.Args[1])
	}
	excludesZero := func(term *sqltree.Expr) bool {
		return term.Is(sqltree.Operator, ">", "<", "<>") && w.isSameExpr(term.Args[0], divisor) && isZero(term.Args[1])
	}
	// An aggregate's arguments are worked out before any CASE around it.
	for e := divisor; e.Parent != nil && !w.isAggregate(e.Parent) && !isWindowed(e.Parent); e = e.Parent {
		choice := e.Parent
		at := slices.Index(choice.Args, e)
		isResult := choice.Is(sqltree.Form, "CASE") && choice.Operators == nil && at%2 == 1
		if isResult && slices.ContainsFunc(choice.Args[at-1].Terms(), excludesZero) {
			return true
		}
	}
	return false
}

func (w *Rewriter) hasOneRowAtMost(q *sqltree.Query) bool {
	switch {
	case q.Limit.IsLiteral(sqltree.Number, "1") && !q.WithTies:
		return true
	case q.Kind != sqltree.Select || w.returnsSets(q):
		return false
	case w.groups(q):
		return q.GroupBy == nil
	default:
		return w.newTie(q, nil, nil).isOneRow() && !slices.ContainsFunc(fromItems(q.From...), w.mayBeSeveral)
	}
}

// columnMayFail reports whether a column is worked out in a way that may fail. What a view does is not known until it is opened.
func (w *Rewriter) columnMayFail(c column) bool {
	switch {
	case c.made != nil:
		return w.mayFail(c.made)
	case c.table != nil:
		return c.table.View || c.Virtual
	case c.source != nil && c.source.CTE != nil && w.isRecursive(c.source.CTE):
		return false // its values are stored before they are read
	}
	// It comes of a set operation, a merged column or the like, and so may be any inner query's target.
	isRisky := func(e *sqltree.Expr) bool {
		table := w.column(e).table
		isComputed := table != nil && (table.View || w.column(e).Virtual)
		return isComputed || !w.neverFails(e)
	}
	hasRiskyTarget := func(q *sqltree.Query) bool {
		return slices.ContainsFunc(q.Targets, func(target sqltree.Target) bool { return target.HasFunc(isRisky) })
	}
	return slices.ContainsFunc(w.Sources, func(s *sqltree.Source) bool {
		return w.isView(s) || slices.ContainsFunc(w.queriesUnder(queryOf(s)), hasRiskyTarget)
	})
}

func (w *Rewriter) hasFallibleTarget(q *sqltree.Query) bool {
	return slices.ContainsFunc(q.Targets, func(target sqltree.Target) bool { return !isStar(target) && w.mayFail(target.Expr) }) ||
		slices.ContainsFunc(w.outputs(q), w.columnMayFail)
}

// hasFallibleCondition reports whether one of a query's own conditions may fail.
func (w *Rewriter) hasFallibleCondition(q *sqltree.Query) bool {
	return slices.ContainsFunc(w.exprsOf(q, isWholeCondition), w.mayFail)
}

// mayFailOnOtherRows reports whether a query could raise an error on a row that its LIMIT has kept it from reading.
func (w *Rewriter) mayFailOnOtherRows(q *sqltree.Query) bool {
	return w.hasFallibleCondition(q) || w.hasFallibleTarget(q)
}

// reliesOnPlan reports whether a query, at any depth, has a condition that may fail and that another order of joins would test on other rows.
func (w *Rewriter) reliesOnPlan(q *sqltree.Query) bool {
	return slices.ContainsFunc(w.queriesUnder(q), func(inner *sqltree.Query) bool {
		return w.hasFallibleCondition(inner) && (w.mayJoin(inner) || w.isCorrelated(inner))
	})
}

// mayGuardOthers reports whether a term may keep rows from another condition that would fail on them, in its own query
// or in one around it. Such a term must not become a join, since a join is made after its tables' conditions are tested.
func (w *Rewriter) mayGuardOthers(term *sqltree.Expr) bool {
	isOtherAndFallible := func(other *sqltree.Expr) bool { return !isPartOf(term, other) && w.mayFail(other) }
	return slices.ContainsFunc(w.Exprs, func(e *sqltree.Expr) bool {
		return isWholeCondition(e) && term.In.Within(e.In) && slices.ContainsFunc(e.Terms(), isOtherAndFallible)
	})
}

// mayLeaveOutRows reports whether a query may leave out rows of its tables, at any depth.
func (w *Rewriter) mayLeaveOutRows(q *sqltree.Query) bool {
	return slices.ContainsFunc(w.queriesUnder(q), func(inner *sqltree.Query) bool {
		sources := fromItems(inner.From...)
		isHidden := func(s *sqltree.Source) bool { return w.isView(s) || s.CTE != nil }
		hasCondition := inner.Where != nil || inner.Having != nil || len(sources) > 1
		return hasCondition || slices.ContainsFunc(sources, isHidden)
	})
}

// canComputeWhole reports whether a query's FROM and WHERE, and some of its results, can be worked out for every row of its tables.
// They may then meet rows that an outer condition kept from them, so none may raise an error or choose among rows.
func (w *Rewriter) canComputeWhole(q *sqltree.Query, results []*sqltree.Expr) bool {
	isRisky := func(e *sqltree.Expr) bool {
		isTarget := e.In == q && slices.Contains(targetsOf(q), e)
		isName := e.Is(sqltree.Column) && w.column(e).source == nil // a star, or a target's name in ORDER BY
		isWhole := e.Parent == nil && e.In.Within(q)
		return isWhole && !isTarget && !isName && w.mayFail(e)
	}
	hidesRisk := func(s *sqltree.Source) bool {
		if s.CTE == nil || s.CTE.Query.Within(q) {
			return w.isView(s)
		}
		// No reader's condition reaches into a CTE that reads itself, and an aggregate reads it to its end.
		if w.isRecursive(s.CTE) {
			return isSelfReference(s)
		}
		return !w.canComputeWhole(s.CTE.Query, nil)
	}
	if slices.ContainsFunc(results, w.mayFail) || slices.ContainsFunc(w.Exprs, isRisky) {
		return false
	}
	return w.isRepeatable(q) && !slices.ContainsFunc(w.sourcesUnder(q), hidesRisk)
}
