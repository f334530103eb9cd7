package lesson

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"math"
	"strconv"
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/units"
)

// evaluate works out arithmetic and comparisons over the figures. True is 1.
func (f figures) evaluate(text string) (float64, error) {
	expression, err := parser.ParseExpr(text)
	if err != nil {
		return 0, fmt.Errorf("%q is not an expression: %w", text, err)
	}
	var value func(ast.Expr) float64
	value = func(e ast.Expr) float64 {
		switch e := e.(type) {
		case *ast.ParenExpr:
			return value(e.X)
		case *ast.BinaryExpr:
			a, b := value(e.X), value(e.Y)
			result, ok := map[token.Token]float64{
				token.ADD: a + b, token.SUB: a - b, token.MUL: a * b, token.QUO: a / b, token.EQL: truth(a == b), token.NEQ: truth(a != b),
				token.LSS: truth(a < b), token.LEQ: truth(a <= b), token.GTR: truth(a > b), token.GEQ: truth(a >= b),
			}[e.Op]
			if ok {
				return result
			}
		}
		source := text[e.Pos()-1 : e.End()-1]
		number, notNumber := strconv.ParseFloat(source, 64)
		if figure := f[source]; figure.Known {
			return figure.Value
		} else if notNumber != nil {
			err = fmt.Errorf("%s was not measured", source)
		}
		return number
	}
	result := value(expression)
	if err == nil && (math.IsNaN(result) || math.IsInf(result, 0)) {
		err = fmt.Errorf("%s divides by zero", text)
	}
	return result, err
}

var (
	placeholder = lazyregexp.New(`\{(?:(\w+):)?([^{}]+)\}`)
	figureName  = lazyregexp.New(`[A-Za-z]\w*(\.\w+)+`)
	writers     = map[string]func(float64) string{
		"": units.Count[float64], "ms": units.MS, "x": units.Ratio, "pages": drawPages,
		"percent": units.Percent,
		"column":  func(n float64) string { return fmt.Sprintf("%7s", units.Count(n)) },
		"bytes":   func(n float64) string { return units.Bytes(int64(n)) },
	}
)

// drawPages draws four pages, filled in for the share of rows that touch one.
func drawPages(share float64) string {
	touched := int(math.Ceil(4 * min(1, max(0, share))))
	return strings.Repeat("[█]", touched) + strings.Repeat("[ ]", 4-touched)
}

// fill replaces each {expression} or {unit:expression}. It lists those that it could not.
func (f figures) fill(text string) (filled string, faults []string) {
	return placeholder().ReplaceAllStringFunc(text, func(whole string) string {
		match := placeholder().FindStringSubmatch(whole)
		value, err := f.evaluate(match[2])
		if writers[match[1]] == nil {
			err = fmt.Errorf("%s is not a unit", match[1])
		}
		if err != nil {
			faults = append(faults, err.Error())
			return "?"
		}
		return writers[match[1]](value)
	}), faults
}

// breach says how a claim failed, or returns "" if it holds.
func (f figures) breach(claim string) string {
	holds, err := f.evaluate(claim)
	switch {
	case err != nil:
		return fmt.Sprintf("it expects %s, but %v", claim, err)
	case holds == 0:
		return fmt.Sprintf("the lesson expects %s. With the measured values that is %s, which is false", claim,
			figureName().ReplaceAllStringFunc(claim, func(name string) string { return units.Decimal(f[name].Value) }))
	default:
		return ""
	}
}
