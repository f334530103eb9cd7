package sqltext

import (
	"regexp"
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v5"
	"google.golang.org/protobuf/proto"

	"example.com/hotleaf/plan/internal/expr"
)

// planSchema marks the calls that stand in for what EXPLAIN prints and SQL lacks.
const planSchema = "in a plan"

// planSyntax matches those things, and quoted text so as to pass over it.
var planSyntax = regexp.MustCompile(`'(?:[^']|'')*'|"[^"]*"|alternatives: SubPlan \w+ or |\((?:ANY|ALL) \(|PARTIAL |OVER \(\?\)|` +
	`(?:EXISTS|ARRAY)?\((?:rescan )?((?:hashed )?(?:InitPlan|SubPlan) \w+)\)(?:\.col\d+)?|((?:hashed )?SubPlan \w+)`)

// planWords tells quickly whether planSyntax could match anything but quoted text.
var planWords = []string{"Plan ", "PARTIAL ", "OVER (?)"}

// standIn returns SQL for something that planSyntax found.
func standIn(found string) string {
	parts := planSyntax.FindStringSubmatch(found)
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

// Expression reads a condition, an output or a key, as a plan or a catalog prints it. Only a key has a direction.
func Expression(text string) (expr.SortKey, error) {
	if column := plainColumn(text); column != nil {
		return expr.SortKey{Expr: column}, nil
	}
	if slices.ContainsFunc(planWords, func(word string) bool { return strings.Contains(text, word) }) {
		text = planSyntax.ReplaceAllStringFunc(text, standIn)
	}
	tree, err := parse("SELECT ORDER BY " + text)
	if err != nil {
		return expr.SortKey{}, err
	}
	if len(tree.Stmts) == 1 {
		stmt := tree.Stmts[0].Stmt.GetSelectStmt()
		if len(stmt.GetSortClause()) == 1 && stmt.LimitCount == nil && stmt.LimitOffset == nil {
			return reader{}.sortKeys(stmt.SortClause)[0], nil
		}
	}
	return expr.SortKey{}, &SyntaxError{"not one expression", -1}
}

// plainColumn reads a text such as "id" or "o.id", which most of a plan's are, without the parser. For any other it is nil.
func plainColumn(text string) *expr.Expr {
	const longestName = 63
	names := strings.SplitN(text, ".", 2)
	if slices.ContainsFunc(names, func(name string) bool { return len(name) > longestName || Identifier(name) != name }) {
		return nil
	}
	e := &expr.Expr{}
	fillColumn(e, names)
	return e
}

// ClausesOf reads what a statement's plan may not show.
func ClausesOf(sql string) (expr.Clauses, error) {
	bound, err := Bind(WithoutExplain(sql), nil)
	if err != nil {
		return expr.Clauses{}, err
	}
	tree, err := parse(bound.SQL)
	if err != nil || len(tree.Stmts) != 1 {
		return expr.Clauses{}, &SyntaxError{"not one statement", -1}
	}
	clauses := expr.Clauses{HasParameter: len(bound.Params) > 0}
	outermost := tree.Stmts[0].Stmt.GetSelectStmt()
	for _, target := range outermost.GetTargetList() {
		clauses.Targets = append(clauses.Targets, reader{}.read(target.GetResTarget().GetVal()))
	}
	clauses.Order = reader{}.sortKeys(outermost.GetSortClause())
	walk(tree, func(m proto.Message) {
		switch part := m.(type) {
		case *pg.SubLink:
			clauses.HasNotIn = clauses.HasNotIn || part.SubLinkType == pg.SubLinkType_ALL_SUBLINK && lastName(part.OperName) == "<>"
		case *pg.BoolExpr:
			negated := part.Boolop == pg.BoolExprType_NOT_EXPR
			clauses.HasNotIn = clauses.HasNotIn || negated && part.Args[0].GetSubLink().GetSubLinkType() == pg.SubLinkType_ANY_SUBLINK
		}
	})
	return clauses, nil
}

// fromPlan reads a call that standIn wrote.
func fromPlan(name string, args []*expr.Expr) *expr.Expr {
	if name == "test" && len(args) == 1 {
		// PostgreSQL 17 and later print the comparison with the subplan's column.
		test := args[0]
		if sub := test.Find(func(e *expr.Expr) bool { return e.Kind == expr.Subplan }); sub != nil {
			return &expr.Expr{Kind: expr.Subplan, Name: sub.Name, Hashed: sub.Hashed, Args: args, SQL: sub.SQL}
		}
		return test
	}
	name, hashed := strings.CutPrefix(name, "hashed ")
	e := &expr.Expr{Kind: expr.Subplan, Name: name, Hashed: hashed, SQL: "(" + name + ")"}
	if strings.HasPrefix(name, "InitPlan") {
		e.Kind = expr.Parameter
	}
	return e
}
