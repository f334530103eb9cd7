// Package sqleffects says what a statement can do, as far as its text shows. The guard decides by that.
package sqleffects

import (
	"errors"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v5"
	"google.golang.org/protobuf/proto"

	"example.com/hotleaf/plan/internal/pgnode"
	"example.com/hotleaf/plan/sqltext"
)

// Effects is what one statement can do, as far as its text shows.
type Effects struct {
	// Command is the first word of a statement that is not a query: "DROP", "COPY", "CALL".
	Command string
	// Write is INSERT, UPDATE, DELETE or MERGE, if the statement or one of its CTEs is that.
	Write      string
	WriteInCTE bool
	SelectInto bool
	LocksRows  bool
	// OnlyDeletes is set if every write is a DELETE, and NoDefaults if none inserts or sets a column to DEFAULT.
	OnlyDeletes, NoDefaults bool

	Functions []string
	// Attributes are names after a dot, which PostgreSQL also tries as functions of one argument.
	Attributes []string
	// RowFields has every use of those Attributes that only ever follow a row, and never a single value.
	RowFields []RowField
	Operators []string
	Types     []string // of casts
	Relations []string // as SQL, with the schema if one was written
	Targets   []string // the Relations that it writes
	Schemas   []string // that qualify a function, an operator or a type

	// Skimmed is set when all of this comes from Skim.
	Skimmed bool
}

// comparisons are the operators that BETWEEN, CASE, IN and USING call without naming them.
var comparisons = []string{"=", "<>", "<", "<=", ">", ">="}

// Classify parses exactly one statement and reports its effects.
func Classify(sql string) (Effects, error) {
	tree, err := sqltext.Parse(sql)
	if err != nil {
		return Effects{}, err
	}
	if len(tree.Stmts) != 1 {
		return Effects{}, errors.New("give exactly one statement")
	}
	var e Effects
	top := tree.Stmts[0].Stmt
	topWrite := writeOf(pgnode.Unwrap(top))
	if top.GetSelectStmt() == nil && topWrite == "" {
		tokens, _ := sqltext.Tokens(sql) // it has parsed, so it scans
		first := sqltext.WithoutComments(tokens)[0]
		e.Command = strings.ToUpper(sql[first.Start:first.End])
		return e, nil
	}
	e.OnlyDeletes, e.NoDefaults = true, true
	var names rowNames
	pgnode.Walk(top, func(m proto.Message) {
		e.Note(m)
		names.note(m)
	})
	e.RowFields = names.fields()
	e.WriteInCTE = e.Write != "" && topWrite == ""
	return e, nil
}

// Note adds the effects of one message of the parser's tree, without those of its children.
func (e *Effects) Note(m proto.Message) {
	if e.Write == "" {
		e.Write = writeOf(m)
	}
	if write, ok := m.(interface{ GetRelation() *pg.RangeVar }); ok && writeOf(m) != "" {
		e.Targets = append(e.Targets, relationName(write.GetRelation()))
	}
	switch node := m.(type) {
	case *pg.InsertStmt, *pg.SetToDefault:
		e.OnlyDeletes, e.NoDefaults = false, false
	case *pg.UpdateStmt:
		e.OnlyDeletes = false
	case *pg.MergeWhenClause:
		e.OnlyDeletes = false
		e.NoDefaults = e.NoDefaults && node.CommandType != pg.CmdType_CMD_INSERT
	case *pg.IntoClause:
		e.SelectInto = true
	case *pg.LockingClause:
		e.LocksRows = true
	case *pg.FuncCall:
		e.Functions = e.appendQualified(e.Functions, node.Funcname)
	case *pg.ColumnRef:
		if len(node.Fields) > 1 {
			e.Attributes = appendLast(e.Attributes, node.Fields)
		}
	case *pg.A_Indirection:
		for i := range node.Indirection {
			e.Attributes = appendLast(e.Attributes, node.Indirection[i:i+1])
		}
	case *pg.A_Expr:
		if pg.A_Expr_Kind_AEXPR_BETWEEN <= node.Kind && node.Kind <= pg.A_Expr_Kind_AEXPR_NOT_BETWEEN_SYM {
			e.Operators = append(e.Operators, comparisons...)
		} else {
			e.Operators = e.appendQualified(e.Operators, node.Name)
		}
	case *pg.SubLink:
		e.Operators = e.appendQualified(e.Operators, node.OperName)
		e.noteEquality(node.Testexpr != nil && len(node.OperName) == 0)
	case *pg.CaseExpr:
		e.noteEquality(node.Arg != nil)
	case *pg.JoinExpr:
		e.noteEquality(node.IsNatural || len(node.UsingClause) > 0)
	case *pg.SortBy:
		e.Operators = e.appendQualified(e.Operators, node.UseOp)
	case *pg.TypeName:
		e.Types = e.appendQualified(e.Types, node.Names)
	case *pg.RangeVar:
		e.Relations = append(e.Relations, relationName(node))
	}
}

func (e *Effects) noteEquality(implied bool) {
	if implied {
		e.Operators = append(e.Operators, "=")
	}
}

func (e *Effects) appendQualified(names []string, qualified []*pg.Node) []string {
	if len(qualified) > 1 {
		e.Schemas = appendLast(e.Schemas, qualified[:len(qualified)-1])
	}
	return appendLast(names, qualified)
}

func relationName(relation *pg.RangeVar) string {
	return sqltext.Qualified(relation.Schemaname, relation.Relname)
}

func writeOf(m proto.Message) string {
	switch m.(type) {
	case *pg.InsertStmt:
		return "INSERT"
	case *pg.UpdateStmt:
		return "UPDATE"
	case *pg.DeleteStmt:
		return "DELETE"
	case *pg.MergeStmt:
		return "MERGE"
	default:
		return ""
	}
}

func appendLast(names []string, qualified []*pg.Node) []string {
	if name := pgnode.LastName(qualified); name != "" && (len(names) == 0 || names[len(names)-1] != name) {
		return append(names, name)
	}
	return names
}
