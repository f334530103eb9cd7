package sqltree

import (
	"cmp"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v5"

	"example.com/hotleaf/plan/internal/pgnode"
)

func (r reader) fillOperator(e *Expr, op *pg.A_Expr) {
	e.Operators = []string{operatorName(op.Name)}
	if list := op.Rexpr.GetList(); list != nil {
		r.fillListTest(e, op, list.Items)
		return
	}
	if op.Kind == pg.A_Expr_Kind_AEXPR_NULLIF {
		r.fillForm(e, "NULLIF", op.Lexpr, op.Rexpr)
		return
	}
	e.Args = r.readAll(op.Lexpr, op.Rexpr)
	name := pgnode.LastName(op.Name)
	spelled := name
	if len(op.Name) > 1 {
		spelled = "OPERATOR(" + qualifiedName(op.Name[:len(op.Name)-1]) + "." + name + ")"
	}
	if op.Lexpr == nil {
		e.Kind, e.Name, e.SQL = Operator, name, spelled+" "+e.Args[0].Operand()
		return
	}
	binary := func(kind Kind, name, between, after string) {
		e.Kind, e.Name, e.SQL = kind, name, e.Args[0].Operand()+" "+between+e.Args[1].Operand()+after
	}
	switch op.Kind {
	case pg.A_Expr_Kind_AEXPR_OP, pg.A_Expr_Kind_AEXPR_LIKE, pg.A_Expr_Kind_AEXPR_ILIKE:
		binary(Operator, name, spelled+" ", "")
	case pg.A_Expr_Kind_AEXPR_OP_ANY:
		binary(Any, name, spelled+" ANY (", ")")
	case pg.A_Expr_Kind_AEXPR_OP_ALL:
		binary(All, name, spelled+" ALL (", ")")
	case pg.A_Expr_Kind_AEXPR_DISTINCT:
		binary(Operator, "IS DISTINCT FROM", "IS DISTINCT FROM ", "")
	case pg.A_Expr_Kind_AEXPR_NOT_DISTINCT:
		binary(Operator, "IS NOT DISTINCT FROM", "IS NOT DISTINCT FROM ", "")
	}
}

// fillListTest reads IN and BETWEEN, and their negations.
func (r reader) fillListTest(e *Expr, op *pg.A_Expr, list []*pg.Node) {
	e.Kind, e.Args = ListTest, append(r.readAll(op.Lexpr), r.readAll(list...)...)
	if op.Kind == pg.A_Expr_Kind_AEXPR_IN {
		if pgnode.LastName(op.Name) == "=" {
			e.Kind = In
		}
		return
	}
	e.Operators = []string{"<", "<=", ">", ">="}
	if op.Kind == pg.A_Expr_Kind_AEXPR_BETWEEN {
		e.Kind = Between
	}
}

// fillSublink reads a subquery in an expression. Outside a statement it stays Opaque.
func (r reader) fillSublink(e *Expr, link *pg.SubLink) {
	if r.editor == nil {
		e.Args = r.readAll(pgnode.NodesIn(link)...)
		return
	}
	e.Query, e.Inside = r.editor.query(link.Subselect, r.query, r.query), r.editor.placeSublink(link)
	e.Args = r.readAll(link.Testexpr)
	operator := cmp.Or(operatorName(link.OperName), "=")
	if link.Testexpr != nil {
		e.Operators = []string{operator}
	}
	switch {
	case link.SubLinkType == pg.SubLinkType_EXPR_SUBLINK:
		e.Kind = Scalar
	case link.SubLinkType == pg.SubLinkType_EXISTS_SUBLINK:
		e.Kind = Exists
	case link.SubLinkType == pg.SubLinkType_ANY_SUBLINK && operator == "=":
		e.Kind = InQuery
	case link.SubLinkType == pg.SubLinkType_ALL_SUBLINK && operator == "<>":
		e.Kind = NotInQuery
	}
}

// operatorName keeps the schema of OPERATOR(schema.+).
func operatorName(parts []*pg.Node) string { return strings.Join(pgnode.NamesOf(parts), ".") }
