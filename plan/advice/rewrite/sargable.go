package rewrite

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
)

// MakeSargable rewrites each condition that wraps the aim's column in a cast, a function or arithmetic as one on the bare column.
// Only such a condition is sargable, which means that an index can be searched by it.
func MakeSargable(w *Rewriter, aim Aim) []Rewrite {
	found := w.sargableConditions(aim)
	if found == nil {
		return w.sargableInside(aim)
	}
	// Where a sum and a period are nested, only the outer one has gone.
	if next := New(found[0].SQL, w.schema); next != nil && slices.ContainsFunc(w.Exprs, w.shiftsPeriod) && !strings.Contains(found[0].Why, alsoChecked) {
		for _, further := range next.sargableConditions(aim) {
			found[0].SQL, found[0].Why = further.SQL, found[0].Why+" "+further.Why
		}
	}
	return found
}

// shiftsPeriod reports whether e is a sum that holds a period, or a period of a sum.
func (w *Rewriter) shiftsPeriod(e *sqltree.Expr) bool {
	if p, ok := w.periodOf(e); ok {
		return isShift(p.name)
	}
	return isShift(e) && slices.ContainsFunc(e.Args, func(arg *sqltree.Expr) bool {
		_, isPeriod := w.periodOf(arg)
		return isPeriod
	})
}

func (w *Rewriter) sargableConditions(aim Aim) []Rewrite {
	var changes []sqltree.Change
	var reasons []string
	r := Rewrite{Sargable: true}
	for _, e := range w.Exprs {
		isTerm := !e.Is(sqltree.And) && !e.Is(sqltree.Or) && isFilter(e)
		holdsIt := func(change sqltree.Change) bool {
			return change.Old.HasFunc(func(part *sqltree.Expr) bool { return hasQuery(part) && e.In.Within(part.Query) })
		}
		if !isTerm || !w.hidesAim(e, aim) || slices.ContainsFunc(changes, holdsIt) {
			continue
		}
		condition, why := w.sargable(e, w.isAimed(aim))
		if condition != "" && w.mayGuardOthers(e) && !isCheapest(condition) {
			condition, why = w.keepingPlace(e, condition, why)
		}
		if condition != "" {
			changes = append(changes, sqltree.Change{Old: e, New: condition})
			r.Unpriced = r.Unpriced || w.joinsByPeriod(e)
			reasons = lists.AppendNew(reasons, why)
		}
	}
	r.Why = strings.Join(reasons, " ")
	return w.replacing(r, changes...)
}

// isCheapest reports whether a condition only compares columns with plain values, so that no condition costs the planner less.
func isCheapest(condition string) bool {
	isPlain := func(e *sqltree.Expr) bool {
		return e.Is(sqltree.Column) || e.Uncast().Is(sqltree.Constant) || e.Is(sqltree.Parameter)
	}
	parsed, err := sqltree.ParseExpression(condition)
	return err == nil && lists.Every(parsed.Terms(), func(term *sqltree.Expr) bool {
		return term.Is(sqltree.Operator, comparisons...) && lists.Every(term.Args, isPlain)
	})
}

// keepingPlace returns a new condition beside the original one. A scan tests its cheapest conditions first, so a costlier one alone could
// come after a condition that it has to guard. Inside an OR it returns "", because the whole OR would become costlier.
func (w *Rewriter) keepingPlace(e *sqltree.Expr, condition, why string) (string, string) {
	switch {
	case !slices.Contains(rootOf(e).Terms(), e):
		return "", ""
	case strings.Contains(why, alsoChecked):
		return condition, why
	default:
		return and(w.text(e), "("+condition+")"), why + " The original condition stays too, because it may keep rows from another condition that would fail on them."
	}
}

// hidesAim reports whether a condition names the aim's column. A wrapped EXISTS names it only in its subquery.
func (w *Rewriter) hidesAim(e *sqltree.Expr, aim Aim) bool {
	return e.HasFunc(w.isAimed(aim)) || e.Has(sqltree.Exists) && slices.ContainsFunc(w.namesIn(e), w.isAimed(aim))
}

// joinsByPeriod reports whether a condition joins on the day or month of an indexed column. The planner takes any join by a range to keep a ninth of all pairs.
func (w *Rewriter) joinsByPeriod(e *sqltree.Expr) bool {
	return e.Is(sqltree.Operator, "=") && !slices.ContainsFunc(e.Args, isConstant) && slices.ContainsFunc(e.Args, func(side *sqltree.Expr) bool {
		p, ok := w.periodOf(side)
		return ok && leadsIndex(w.column(p.name))
	})
}

// sargable returns a condition on the bare column that keeps the same rows, and why it does. It returns "" if it knows none.
// Each method whose name starts with "from" does that for one form of condition.
func (w *Rewriter) sargable(e *sqltree.Expr, isAimed func(*sqltree.Expr) bool) (condition, why string) {
	condition, why = w.fromTruth(e, isAimed)
	if condition != "" {
		return condition, why
	}
	c, ok := comparisonOf(e)
	switch {
	case e.Is(sqltree.Operator, "@>", "<@", "&&"):
		return w.fromContainment(e)
	case e.Is(sqltree.Any, "="):
		return w.fromArray(e)
	case e.Is(sqltree.Form, "COALESCE"), e.Is(sqltree.Not):
		return w.fromFlag(e)
	case e.Is(sqltree.Operator, "~~", "~~*", "@@"):
		return w.fromPattern(e)
	case !ok:
		return w.fromJoin(e, isAimed)
	}
	forms := []func(comparison) (condition, why string){
		w.fromText, w.fromNumbers, w.fromPeriod, w.fromWallClock, w.fromEpoch, w.fromShift, w.fromCoalesce, w.fromNotDistinct, w.fromField, w.fromConcat,
	}
	for _, form := range forms {
		condition, why = form(c)
		if condition != "" {
			break
		}
	}
	return condition, why
}

// fromJoin is for a condition whose value comes from another table or from a subquery.
func (w *Rewriter) fromJoin(e *sqltree.Expr, isAimed func(*sqltree.Expr) bool) (condition, why string) {
	if !e.Is(sqltree.Operator) || mirrored[e.Name] == "" || e.Name == notDistinct {
		return "", ""
	}
	c := comparing(e, e.Args[0].HasFunc(isAimed))
	// The value is written twice.
	varies := func(part *sqltree.Expr) bool {
		return hasQuery(part) && !w.isDeterministic(part.Query)
	}
	if p, ok := w.periodOf(c.key); ok && !c.values[0].HasFunc(varies) {
		return w.fromPeriodOfValue(p, c)
	}
	return w.fromJoinedTexts(e)
}

// alsoChecked is the reason for any rewrite that only adds to a condition.
const alsoChecked = "The original condition stays. The added condition removes no more rows, but an index can use it."
