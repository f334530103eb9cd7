package sqleffects

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v5"
	"google.golang.org/protobuf/proto"

	"example.com/hotleaf/plan/internal/pgnode"
)

// A RowField is a name after a row's alias. It is a column if the row has one, and otherwise a function of the row.
type RowField struct {
	Name     string
	Relation string // as SQL, or "" if the row is not a relation's as the catalog has it
}

// rowNames gathers a statement's aliases and the names after them. It ignores scope, so an alias stands for all that have it.
type rowNames struct {
	uses      []dotted
	relations map[string][]*pg.RangeVar
	functions map[string][]*pg.RangeFunction // under "" if the name is not plain to see
	derived   []string                       // subqueries, joins and CTEs
	loose     []string                       // names after an expression in brackets
}

type dotted struct{ alias, name string }

// impliedAliases need no declaring.
var impliedAliases = []string{"excluded", "old", "new", "xmltable"}

func (r *rowNames) note(m proto.Message) {
	if r.relations == nil {
		r.relations, r.functions = map[string][]*pg.RangeVar{}, map[string][]*pg.RangeFunction{}
	}
	switch node := m.(type) {
	case *pg.ColumnRef:
		if last := len(node.Fields) - 1; last > 0 && pgnode.LastName(node.Fields) != "" {
			r.uses = append(r.uses, dotted{pgnode.LastName(node.Fields[:last]), pgnode.LastName(node.Fields)})
		}
	case *pg.A_Indirection:
		for _, step := range node.Indirection {
			r.loose = append(r.loose, step.GetString_().GetSval())
		}
	case *pg.RangeVar:
		alias := node.Relname
		if node.Alias != nil {
			alias = node.Alias.Aliasname
		}
		r.relations[alias] = append(r.relations[alias], node)
	case *pg.RangeFunction:
		alias := functionAlias(node)
		r.functions[alias] = append(r.functions[alias], node)
	case *pg.CommonTableExpr:
		r.derived = append(r.derived, node.Ctename)
	case *pg.JoinExpr:
		r.derived = append(r.derived, node.Alias.GetAliasname(), node.JoinUsingAlias.GetAliasname())
	case interface{ GetAlias() *pg.Alias }:
		r.derived = append(r.derived, node.GetAlias().GetAliasname())
	}
}

func functionAlias(from *pg.RangeFunction) string {
	if from.Alias != nil {
		return from.Alias.Aliasname
	}
	first := from.Functions[0].GetList().GetItems()[0]
	return pgnode.LastName(first.GetFuncCall().GetFuncname())
}

func (r *rowNames) fields() []RowField {
	var fields []RowField
	seen := map[dotted]bool{}
	for _, use := range r.uses {
		if seen[use] {
			continue
		}
		seen[use] = true
		if r.mayFollowValue(use) {
			r.loose = append(r.loose, use.name)
		}
		if len(r.relations[use.alias]) == 0 || slices.Contains(r.derived, use.alias) || slices.Contains(impliedAliases, use.alias) {
			fields = append(fields, RowField{Name: use.name})
		}
		for _, relation := range r.relations[use.alias] {
			field := RowField{Name: use.name}
			if len(relation.Alias.GetColnames()) == 0 && !slices.Contains(r.derived, relation.Relname) {
				field.Relation = relationName(relation)
			}
			fields = append(fields, field)
		}
	}
	return slices.DeleteFunc(fields, func(field RowField) bool { return slices.Contains(r.loose, field.Name) })
}

// mayFollowValue finds a function in FROM, whose alias may stand for a single value, that does not declare the column.
func (r *rowNames) mayFollowValue(use dotted) bool {
	return slices.ContainsFunc(slices.Concat(r.functions[use.alias], r.functions[""]), func(from *pg.RangeFunction) bool {
		return !slices.ContainsFunc(from.Alias.GetColnames(), func(column *pg.Node) bool { return column.GetString_().GetSval() == use.name })
	})
}
