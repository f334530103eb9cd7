package sqltree

import (
	"errors"
	"slices"
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/sqltext"
)

// planSchema marks the calls that stand in for what EXPLAIN prints and SQL lacks.
const planSchema = "in a plan"

// planSyntax matches those things, and quoted text so as to pass over it.
var planSyntax = lazyregexp.New(`'(?:[^']|'')*'|"[^"]*"|alternatives: SubPlan \w+ or |\((?:ANY|ALL) \(|PARTIAL |OVER \(\?\)|` +
	`(?:EXISTS|ARRAY)?\((?:rescan )?((?:hashed )?(?:InitPlan|SubPlan) \w+)\)(?:\.col\d+)?|((?:hashed )?SubPlan \w+)`)

// planWords tells quickly whether planSyntax could match anything but quoted text.
var planWords = []string{"Plan ", "PARTIAL ", "OVER (?)"}

// standIn returns SQL for something that planSyntax found.
func standIn(found string) string {
	parts := planSyntax().FindStringSubmatch(found)
	switch {
	case found[0] == '\'' || found[0] == '"':
		return found
	case len(parts) > 2 && parts[1]+parts[2] != "":
		return `("` + planSchema + `"."` + parts[1] + parts[2] + `"())`
	case found[0] == '(':
		return `("` + planSchema + `".test(`
	case found == "OVER (?)":
		return "OVER ()"
	default:
		return ""
	}
}

// ParseExpression reads a condition, an output or a key, as a plan or a catalog prints it. Only a key has a direction.
func ParseExpression(text string) (SortKey, error) {
	if column := plainColumn(text); column != nil {
		return SortKey{Expr: column}, nil
	}
	return reader{}.parse(text)
}

// ParseReplacing reads a plan's condition, and lets replace put another node in the place of each, the innermost first.
// The SQL of a node is written from that of its replaced arguments.
func ParseReplacing(condition string, replace func(*Expr) *Expr) (*Expr, error) {
	key, err := reader{replace: replace}.parse(condition)
	return key.Expr, err
}

// Unknown returns an expression that is not understood.
func Unknown() *Expr { return &Expr{SQL: unspelled} }

// IsSpelled reports whether the expression's SQL says all that the expression does.
func (e *Expr) IsSpelled() bool { return !strings.Contains(e.SQL, unspelled) && !e.Has(Subplan) }

func (r reader) parse(text string) (SortKey, error) {
	if slices.ContainsFunc(planWords, func(word string) bool { return strings.Contains(text, word) }) {
		text = planSyntax().ReplaceAllStringFunc(text, standIn)
	}
	root, err := parseStatement("SELECT ORDER BY " + text)
	if err != nil {
		return SortKey{}, err
	}
	stmt := root.GetSelectStmt()
	if len(stmt.GetSortClause()) != 1 || isCut(stmt) {
		return SortKey{}, errors.New("not one expression")
	}
	return r.sortKeys(stmt.SortClause)[0], nil
}

// plainColumn reads a text such as "id" or "o.id", which most of a plan's are, without the parser. For any other it is nil.
func plainColumn(text string) *Expr {
	const longestName = 63
	names := strings.SplitN(text, ".", 2)
	if slices.ContainsFunc(names, func(name string) bool { return len(name) > longestName || sqltext.Identifier(name) != name }) {
		return nil
	}
	e := &Expr{}
	fillColumn(e, names)
	return e
}

// fromPlan reads a call that standIn wrote.
func fromPlan(name string, args []*Expr) *Expr {
	if name == "test" && len(args) == 1 {
		// PostgreSQL 17 and later print the comparison with the subplan's column.
		test := args[0]
		if sub := test.Find(func(e *Expr) bool { return e.Kind == Subplan }); sub != nil {
			return &Expr{Kind: Subplan, Name: sub.Name, Hashed: sub.Hashed, Args: args, SQL: sub.SQL}
		}
		return test
	}
	name, hashed := strings.CutPrefix(name, "hashed ")
	e := &Expr{Kind: Subplan, Name: name, Hashed: hashed, SQL: "(" + name + ")"}
	if strings.HasPrefix(name, "InitPlan") {
		e.Kind = Parameter
	}
	return e
}
