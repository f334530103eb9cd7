package sqltree

import (
	"errors"
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v5"

	"example.com/hotleaf/plan/internal/pgnode"
	"example.com/hotleaf/plan/sqleffects"
	"example.com/hotleaf/plan/sqltext"
)

// A CreateIndex is one CREATE INDEX statement, without CONCURRENTLY and IF NOT EXISTS.
type CreateIndex struct {
	Name          string // "" if it was left to the server
	Schema, Table string
	Unique        bool
	// HasExpressions is set if it has a predicate, or a key that is not a column.
	HasExpressions bool
	Definition     string             // what follows the table's name, without comments
	Effects        sqleffects.Effects // of its expressions and its predicate
}

// ParseCreateIndex reads one CREATE INDEX, and refuses anything else.
func ParseCreateIndex(sql string) (CreateIndex, error) {
	tree, err := sqltext.Parse(sql)
	if err != nil {
		return CreateIndex{}, err
	}
	if len(tree.Stmts) != 1 || tree.Stmts[0].Stmt.GetIndexStmt() == nil {
		return CreateIndex{}, errors.New("give one CREATE INDEX statement and nothing else")
	}
	stmt := tree.Stmts[0].Stmt.GetIndexStmt()
	switch {
	case !stmt.Relation.Inh:
		return CreateIndex{}, errors.New("ON ONLY leaves the partitions without the index, so there would be nothing to measure. Remove ONLY")
	case stmt.TableSpace != "":
		return CreateIndex{}, errors.New("hotleaf cannot choose a tablespace for an index that it tries. Remove TABLESPACE")
	}
	index := CreateIndex{Name: stmt.Idxname, Schema: stmt.Relation.Schemaname, Table: stmt.Relation.Relname, Unique: stmt.Unique}
	pgnode.Walk(stmt, index.Effects.Note)
	index.HasExpressions = stmt.WhereClause != nil || slices.ContainsFunc(stmt.IndexParams, func(key *pg.Node) bool { return key.GetIndexElem().GetExpr() != nil })

	tokens, _ := sqltext.Tokens(sql) // it has parsed, so it scans
	tokens = sqltext.WithoutComments(tokens)
	for i, t := range tokens {
		isAfterTable := t.Start > int(stmt.Relation.Location) && tokens[i-1].ID != sqltext.Dot
		if isAfterTable && t.Is(pg.Token_USING, sqltext.OpenBracket) {
			index.Definition = strings.TrimRight(sqltext.OneLine(sql[t.Start:]), "; ")
			break
		}
	}
	return index, nil
}

// Relation returns the index's table as SQL.
func (i CreateIndex) Relation() string { return sqltext.Qualified(i.Schema, i.Table) }

// SQL returns the statement that builds the index.
func (i CreateIndex) SQL() string {
	words := []string{"CREATE", "INDEX"}
	if i.Unique {
		words = []string{"CREATE", "UNIQUE", "INDEX"}
	}
	if i.Name != "" {
		words = append(words, sqltext.Identifier(i.Name))
	}
	return strings.Join(append(words, "ON", i.Relation(), i.Definition), " ")
}

// IndexesAmong returns the indexes that some statements create.
func IndexesAmong(statements []string) (indexes []CreateIndex) {
	for _, statement := range statements {
		index, err := ParseCreateIndex(statement)
		if err == nil {
			indexes = append(indexes, index)
		}
	}
	return indexes
}
