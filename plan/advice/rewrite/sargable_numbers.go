package rewrite

import (
	"math/big"
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
)

// A bound is a limit with its value worked out.
type bound struct {
	operator string
	value    *big.Rat
}

var (
	decimal    = lazyregexp.New(`^-?\d{1,30}(\.\d{0,30})?$`)
	powerOfTen = lazyregexp.New(`^10{0,6}(\.0*)?$`)
	// exactBelow is a size under which neither double precision nor a numeric division by a power of ten rounds an integer.
	exactBelow = big.NewRat(1e12, 1)
)

// number returns a constant's exact value. One that is cast to a type that would round it has none.
func number(e *sqltree.Expr) *big.Rat {
	constant, cast := literal(e)
	isUntypedString := cast == "" && !constant.IsLiteral(sqltree.Number)
	if constant == nil || isUntypedString || !decimal().MatchString(constant.Name) {
		return nil
	}
	value, _ := new(big.Rat).SetString(constant.Name)
	keepsAnyNumber := cast == "" || cast == "numeric"
	keepsInteger := isInteger(cast) || cast == "float8" && isSmall(value)
	if keepsAnyNumber || value.IsInt() && keepsInteger {
		return value
	}
	return nil
}

func isExactAsFloat(value *big.Rat) bool { return value.IsInt() && isSmall(value) }

func isSmall(value *big.Rat) bool { return new(big.Rat).Abs(value).Cmp(exactBelow) < 0 }

// isWhole reports whether an expression is of an integer type.
func (w *Rewriter) isWhole(e *sqltree.Expr) bool {
	if e.Is(sqltree.Operator, "+", "-", "*", "/") {
		return w.isWhole(e.Args[0]) && w.isWhole(e.Args[1])
	}
	_, isInt := integer(e)
	isCastToInteger := e.Is(sqltree.Cast) && isInteger(e.Name)
	return isInt || isCastToInteger || isInteger(w.column(e).BaseType)
}

// fromNumbers rewrites a test of an integer or numeric column that has a cast, arithmetic, or a constant of a wider type.
// Floating-point columns are left alone, as each step rounds.
func (w *Rewriter) fromNumbers(c comparison) (condition, why string) {
	names := w.namesIn(c.key)
	if len(names) != 1 {
		return "", ""
	}
	name, kind := names[0], w.column(names[0]).BaseType
	widens := isInteger(kind) && !lists.Every(c.values, w.isWhole)
	hasFloat := c.whole.HasFunc(func(e *sqltree.Expr) bool { return e.Is(sqltree.Cast, "float8") })
	isOnlyCast := name == c.key || name.Parent == c.key && !c.key.Is(sqltree.Operator)
	switch {
	case !isInteger(kind) && kind != "numeric", name == c.key && !widens:
		return "", ""
	case hasFloat && (!isInteger(kind) || !isOnlyCast):
		return "", ""
	case c.values[0].Is(sqltree.Parameter):
		return w.shiftParameter(c, name)
	}
	var solved []string
	for _, limits := range c.alternatives() {
		var bounds []bound
		for _, l := range limits {
			value := number(l.value)
			isRounded := value != nil && hasFloat && !isExactAsFloat(value)
			if value == nil || isRounded {
				return "", ""
			}
			bounds = append(bounds, bound{l.operator, value})
		}
		text := spellBounds(w.text(name), w.solve(c.key, bounds), isInteger(kind))
		if text == "" {
			return "", ""
		}
		solved = append(solved, text)
	}
	return anyOf(w.text(name), solved), "The bounds are computed exactly, for a column of type " + kind + "."
}

// anyOf joins conditions on one column by OR, or as a list if each is an equality.
func anyOf(name string, conditions []string) string {
	var values []string
	for _, condition := range conditions {
		if value, isPoint := strings.CutPrefix(condition, name+" = "); isPoint {
			values = append(values, value)
		}
	}
	if len(values) > 1 && len(values) == len(conditions) {
		return name + " IN (" + commas(values) + ")"
	}
	return strings.Join(conditions, " OR ")
}

// shiftParameter repeats a sum on a parameter's side, where as a bigint it cannot overflow. The parameter is not cast,
// and the condition stays, since a driver may bind a fraction.
func (w *Rewriter) shiftParameter(c comparison, name *sqltree.Expr) (condition, why string) {
	isSum := c.key.Is(sqltree.Operator, "+", "-") && c.key.Args[0] == name
	if !isSum || len(c.values) > 1 || c.operator == notDistinct {
		return "", ""
	}
	kind, amount := w.column(name).BaseType, c.key.Args[1]
	isSmallAmount := amount.IsLiteral(sqltree.Number) && w.typeOf(amount).Name == "int4"
	if !isSmallAmount || kind != "int2" && kind != "int4" {
		return "", ""
	}
	loose := c
	if c.operator == "<" || c.operator == ">" {
		loose.operator += "="
	}
	return and(w.text(c.whole), loose.spell(w.text(name), w.text(c.values[0])+undoing[c.key.Name]+w.operand(c.key.Args[1])+"::bigint")), alsoChecked
}

// solve turns bounds on an expression into bounds on the column in it. It returns nil if it cannot.
func (w *Rewriter) solve(e *sqltree.Expr, bounds []bound) []bound {
	if w.isWhole(e) {
		bounds = rounded(bounds)
	}
	switch {
	case bounds == nil, e.Is(sqltree.Column):
		return bounds
	case e.Is(sqltree.Cast, "numeric"), e.Is(sqltree.Cast, "int8", "float8") && w.isWhole(e.Args[0]):
		return w.solve(e.Args[0], bounds)
	case !e.Is(sqltree.Operator, "+", "-", "*", "/"):
		return nil
	}
	inner, constant := e.Args[0], e.Args[1]
	if isConstant(inner) && (e.Name == "+" || e.Name == "*") {
		inner, constant = constant, inner
	}
	amount := number(constant)
	scales := e.Name == "*" || e.Name == "/"
	if amount == nil || scales && amount.Sign() <= 0 {
		return nil
	}
	if e.Name == "/" && w.isWhole(e) {
		return w.solve(inner, beforeDivision(bounds, amount))
	}
	undo := map[string]func(z, x, y *big.Rat) *big.Rat{"+": (*big.Rat).Sub, "-": (*big.Rat).Add, "*": (*big.Rat).Quo, "/": (*big.Rat).Mul}[e.Name]
	var undone []bound
	for _, b := range bounds {
		value := undo(new(big.Rat), b.value, amount)
		dividesExactly := w.isWhole(inner) && powerOfTen().MatchString(constant.Name) && isSmall(value)
		if e.Name == "/" && !dividesExactly {
			return nil // numeric division rounds
		}
		undone = append(undone, bound{b.operator, value})
	}
	return w.solve(inner, undone)
}

// rounded returns the same bounds on an integer with whole values, or nil if none can meet them.
func rounded(bounds []bound) (whole []bound) {
	for _, b := range bounds {
		floor := new(big.Rat).SetInt(new(big.Int).Div(b.value.Num(), b.value.Denom()))
		switch {
		case b.value.IsInt():
			whole = append(whole, b)
		case b.operator == "=":
			return nil
		case b.operator[0] == '>':
			whole = append(whole, bound{">", floor})
		default:
			whole = append(whole, bound{"<=", floor})
		}
	}
	return whole
}

// beforeDivision undoes a division of integers, which rounds towards zero.
func beforeDivision(bounds []bound, divisor *big.Rat) (before []bound) {
	slack := new(big.Rat).Sub(divisor, big.NewRat(1, 1))
	for _, b := range bounds {
		least, most := new(big.Rat).Mul(b.value, divisor), new(big.Rat).Mul(b.value, divisor)
		if b.value.Sign() <= 0 {
			least.Sub(least, slack)
		}
		if b.value.Sign() >= 0 {
			most.Add(most, slack)
		}
		switch b.operator {
		case "=":
			before = append(before, bound{">=", least}, bound{"<=", most})
		case ">=", "<":
			before = append(before, bound{b.operator, least})
		default:
			before = append(before, bound{b.operator, most})
		}
	}
	return before
}

// spellBounds returns "" for no bounds, and for a value that the column's kind of number cannot hold.
func spellBounds(name string, bounds []bound, whole bool) string {
	var terms []string
	for _, b := range bounds {
		digits, exact := b.value.FloatPrec()
		if !exact || whole && !b.value.Num().IsInt64() {
			return ""
		}
		terms = append(terms, name+" "+b.operator+" "+b.value.FloatString(digits))
	}
	return and(terms...)
}
