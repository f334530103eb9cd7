package sqltext

import (
	"errors"
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v5"
)

// An Index is one CREATE INDEX statement, less CONCURRENTLY and IF NOT EXISTS.
type Index struct {
	Name          string // "" if it was left to the server
	Schema, Table string
	Unique        bool
	Definition    string  // what follows the table's name, without comments
	Effects       Effects // of its expressions and its predicate
}

// ParseIndex reads one CREATE INDEX, and refuses anything else.
func ParseIndex(sql string) (Index, error) {
	tree, err := parse(sql)
	if err != nil {
		return Index{}, err
	}
	if len(tree.Stmts) != 1 || tree.Stmts[0].Stmt.GetIndexStmt() == nil {
		return Index{}, errors.New("give one CREATE INDEX statement and nothing else")
	}
	stmt := tree.Stmts[0].Stmt.GetIndexStmt()
	switch {
	case !stmt.Relation.Inh:
		return Index{}, errors.New("ON ONLY leaves the partitions without the index, so there would be nothing to measure. Remove ONLY")
	case stmt.TableSpace != "":
		return Index{}, errors.New("a trial cannot choose a tablespace. Remove TABLESPACE")
	}
	index := Index{Name: stmt.Idxname, Schema: stmt.Relation.Schemaname, Table: stmt.Relation.Relname, Unique: stmt.Unique}
	walk(stmt, index.Effects.note)

	tokens, _ := Tokens(sql) // it has parsed, so it scans
	tokens = slices.DeleteFunc(withoutComments(tokens), func(t Token) bool { return t.id == pg.Token_ASCII_59 })
	var definition strings.Builder
	for i, t := range tokens {
		afterTable := t.Start > int(stmt.Relation.Location) && tokens[i-1].id != pg.Token_ASCII_46
		if definition.Len() == 0 && (!afterTable || t.id != pg.Token_USING && t.id != pg.Token_ASCII_40) {
			continue
		}
		if definition.Len() > 0 && tokens[i-1].End < t.Start {
			definition.WriteByte(' ')
		}
		definition.WriteString(sql[t.Start:t.End])
	}
	index.Definition = definition.String()
	return index, nil
}

// Relation returns the index's table as SQL.
func (i Index) Relation() string {
	return relationName(&pg.RangeVar{Schemaname: i.Schema, Relname: i.Table})
}

// SQL returns the statement that builds the index.
func (i Index) SQL() string {
	words := []string{"CREATE", "INDEX"}
	if i.Unique {
		words = []string{"CREATE", "UNIQUE", "INDEX"}
	}
	if i.Name != "" {
		words = append(words, Identifier(i.Name))
	}
	return strings.Join(append(words, "ON", i.Relation(), i.Definition), " ")
}
