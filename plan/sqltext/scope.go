package sqltext

import (
	"regexp"
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v5"
	"google.golang.org/protobuf/proto"
)

// planOnly matches what EXPLAIN prints in expressions that is not SQL.
var planOnly = regexp.MustCompile(`\((?:hashed )?(?:InitPlan|SubPlan) \w+\)\.col\d+|(?:hashed )?SubPlan \w+`)

// asSQL stands in for a reference to a subplan. An InitPlan has one value, as a parameter has.
func asSQL(reference string) string {
	if strings.Contains(reference, "InitPlan") {
		return "$1"
	}
	return "subplan()"
}

func parseExpression(text string) (*pg.Node, error) {
	tree, err := parse("SELECT " + planOnly.ReplaceAllStringFunc(text, asSQL))
	if err != nil {
		return nil, err
	}
	if len(tree.Stmts) == 1 {
		if targets := tree.Stmts[0].Stmt.GetSelectStmt().GetTargetList(); len(targets) == 1 && targets[0].GetResTarget().GetName() == "" {
			return targets[0].GetResTarget().GetVal(), nil
		}
	}
	return nil, &SyntaxError{"not one expression", -1}
}

// A Scope is the aliases of one table. A column without an alias belongs to it too.
type Scope []string

func (s Scope) column(node *pg.Node) string {
	fields := node.GetColumnRef().GetFields()
	if len(fields) == 1 || len(fields) == 2 && slices.Contains(s, lastName(fields[:1])) {
		if fields[len(fields)-1].GetAStar() != nil {
			return "*"
		}
		return lastName(fields)
	}
	return ""
}

func (s Scope) reads(node *pg.Node) []string {
	var columns []string
	walk(node, func(m proto.Message) {
		if inner, ok := m.(*pg.Node); ok {
			if name := s.column(inner); name != "" && !slices.Contains(columns, name) {
				columns = append(columns, name)
			}
		}
	})
	return columns
}

// Reads returns the table's columns in an expression from a plan. "*" stands for the whole row.
func (s Scope) Reads(expression string) ([]string, error) {
	node, err := parseExpression(expression)
	if err != nil {
		return nil, err
	}
	return s.reads(node), nil
}

// SortKey reads one key of a Sort as a column of the table and what follows it, such as " DESC".
// The column is "" if the key is anything else.
func (s Scope) SortKey(key string) (column, order string) {
	expression := key
	for _, suffix := range [...]string{" NULLS FIRST", " NULLS LAST", " DESC"} {
		expression = strings.TrimSuffix(expression, suffix)
	}
	node, err := parseExpression(expression)
	if err != nil || s.column(node) == "*" {
		return "", ""
	}
	return s.column(node), key[len(expression):]
}
