package sqltree

import (
	pg "github.com/pganalyze/pg_query_go/v5"
	"google.golang.org/protobuf/proto"

	"example.com/hotleaf/plan/internal/pgnode"
	"example.com/hotleaf/plan/sqltext"
)

// Clauses is what a statement's text says and its plan may not.
type Clauses struct {
	Targets []*Expr   // of the outermost SELECT
	Order   []SortKey // of the outermost SELECT
	// These are true if it has one anywhere.
	HasParameter, HasNotIn bool
}

// ClausesOf reads what a statement's plan may not show.
func ClausesOf(sql string) (Clauses, error) {
	bound, err := sqltext.Bind(sqltext.WithoutExplain(sql), nil)
	if err != nil {
		return Clauses{}, err
	}
	root, err := parseStatement(bound.SQL)
	if err != nil {
		return Clauses{}, err
	}
	clauses := Clauses{HasParameter: len(bound.Params) > 0}
	outermost := root.GetSelectStmt()
	for _, target := range outermost.GetTargetList() {
		clauses.Targets = append(clauses.Targets, reader{}.read(target.GetResTarget().GetVal()))
	}
	clauses.Order = reader{}.sortKeys(outermost.GetSortClause())
	pgnode.Walk(root, func(m proto.Message) {
		switch part := m.(type) {
		case *pg.SubLink:
			clauses.HasNotIn = clauses.HasNotIn || part.SubLinkType == pg.SubLinkType_ALL_SUBLINK && pgnode.LastName(part.OperName) == "<>"
		case *pg.BoolExpr:
			negated := part.Boolop == pg.BoolExprType_NOT_EXPR
			clauses.HasNotIn = clauses.HasNotIn || negated && part.Args[0].GetSubLink().GetSubLinkType() == pg.SubLinkType_ANY_SUBLINK
		}
	})
	return clauses, nil
}
