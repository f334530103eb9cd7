package rewrite

import "example.com/hotleaf/plan/sqltree"

func isWindowed(e *sqltree.Expr) bool { return e.Window != nil }

func hasQuery(e *sqltree.Expr) bool { return e.Query != nil }

// isConstant reports whether an expression has one value for the whole statement, and is cheap to work out again.
func isConstant(e *sqltree.Expr) bool {
	return !e.HasFunc(func(part *sqltree.Expr) bool { return part.Is(sqltree.Column) || hasQuery(part) })
}

// isFilter reports whether e only decides which rows are kept, so that NULL does as false does.
func isFilter(e *sqltree.Expr) bool {
	for e.Parent.Is(sqltree.And) || e.Parent.Is(sqltree.Or) {
		e = e.Parent
	}
	return isWholeCondition(e)
}

func isWholeCondition(e *sqltree.Expr) bool {
	return e == e.In.Where || e.Join != nil && e == e.Join.On
}

// inCondition reports whether e is any part of a WHERE or an ON.
func inCondition(e *sqltree.Expr) bool { return isWholeCondition(rootOf(e)) }

// rootOf returns the whole condition, target or key that e is a part of.
func rootOf(e *sqltree.Expr) *sqltree.Expr {
	for e.Parent != nil {
		e = e.Parent
	}
	return e
}

// isPartOf reports whether e is another expression, or lies in it outside any subquery.
func isPartOf(e, whole *sqltree.Expr) bool {
	return e != nil && (e == whole || isPartOf(e.Parent, whole))
}

// conjunction returns e and the terms that AND joins it to.
func conjunction(e *sqltree.Expr) []*sqltree.Expr {
	for e.Parent.Is(sqltree.And) {
		e = e.Parent
	}
	return e.Terms()
}

// testedValues returns what stands before IN (SELECT ...): one value, or those of a row.
func testedValues(in *sqltree.Expr) []*sqltree.Expr {
	if in.Args[0].Is(sqltree.Form, "ROW") {
		return in.Args[0].Args
	}
	return in.Args
}

func isUnqualified(e *sqltree.Expr) bool { return e.Is(sqltree.Column) && e.Alias == "" }

// isStar reports whether a target stands for all the columns of a source or a record.
func isStar(target sqltree.Target) bool {
	return target.Is(sqltree.Column, "*") || target.Is(sqltree.Opaque, "*")
}

func isBareStar(e *sqltree.Expr) bool { return isUnqualified(e) && e.Name == "*" }
