package sqltree

import (
	"cmp"
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v5"

	"example.com/hotleaf/plan/internal/pgnode"
)

// outputName returns the name that the server gives to a target's column. The server describes only the outermost
// query's columns, and ORDER BY prefers these names at every level.
func outputName(target *pg.ResTarget) string {
	name, fallback := impliedName(target.GetVal())
	return cmp.Or(target.GetName(), name, fallback, "?column?")
}

// impliedName returns the name that an expression passes on through casts and CASE, or else one that they would replace.
func impliedName(node *pg.Node) (name, fallback string) {
	if node.GetNode() == nil {
		return "", ""
	}
	switch n := pgnode.Unwrap(node).(type) {
	case *pg.ColumnRef:
		return lastWord(n.Fields), ""
	case *pg.FuncCall:
		return lastWord(n.Funcname), ""
	case *pg.A_Indirection:
		if field := lastWord(n.Indirection); field != "" {
			return field, ""
		}
		return impliedName(n.Arg)
	case *pg.CollateClause:
		return impliedName(n.Arg)
	case *pg.TypeCast:
		name, _ = impliedName(n.Arg)
		return name, lastWord(n.TypeName.Names)
	case *pg.CaseExpr:
		name, _ = impliedName(n.Defresult)
		return name, "case"
	case *pg.SubLink:
		return sublinkName(n), ""
	default:
		return keywordOf(node), ""
	}
}

func lastWord(parts []*pg.Node) string {
	for _, part := range slices.Backward(parts) {
		if name := part.GetString_().GetSval(); name != "" {
			return name
		}
	}
	return ""
}

// unknownOutput is the name of (SELECT * FROM ...), which only the catalog can tell.
const unknownOutput = "*"

func isStarNode(node *pg.Node) bool { return node.GetAStar() != nil }

func sublinkName(link *pg.SubLink) string {
	first := link.Subselect.GetSelectStmt()
	for first.GetLarg() != nil {
		first = first.Larg
	}
	switch {
	case link.SubLinkType == pg.SubLinkType_EXISTS_SUBLINK:
		return "exists"
	case link.SubLinkType == pg.SubLinkType_ARRAY_SUBLINK:
		return "array"
	case link.SubLinkType != pg.SubLinkType_EXPR_SUBLINK:
		return ""
	case len(first.GetTargetList()) == 0:
		return "column1" // of VALUES
	case slices.ContainsFunc(first.TargetList[0].GetResTarget().GetVal().GetColumnRef().GetFields(), isStarNode):
		return unknownOutput
	default:
		return outputName(first.TargetList[0].GetResTarget())
	}
}

// keywordOf names the constructs that are written like a function.
func keywordOf(node *pg.Node) string {
	switch n := pgnode.Unwrap(node).(type) {
	case *pg.CoalesceExpr:
		return "coalesce"
	case *pg.A_ArrayExpr:
		return "array"
	case *pg.RowExpr:
		return "row"
	case *pg.GroupingFunc:
		return "grouping"
	case *pg.JsonObjectConstructor:
		return "json_object"
	case *pg.JsonArrayConstructor:
		return "json_array"
	case *pg.MinMaxExpr:
		return strings.ToLower(strings.TrimPrefix(n.Op.String(), "IS_"))
	case *pg.SQLValueFunction:
		return strings.ToLower(strings.TrimSuffix(strings.TrimPrefix(n.Op.String(), "SVFOP_"), "_N"))
	case *pg.XmlExpr:
		if n.Op != pg.XmlExprOp_IS_DOCUMENT {
			return strings.ToLower(strings.TrimPrefix(n.Op.String(), "IS_"))
		}
	case *pg.A_Expr:
		if n.Kind == pg.A_Expr_Kind_AEXPR_NULLIF {
			return "nullif"
		}
	}
	return ""
}
