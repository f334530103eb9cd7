package sqleffects

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v5"

	"example.com/hotleaf/plan/sqltext"
)

var (
	writeWords = map[pg.Token]string{pg.Token_INSERT: "INSERT", pg.Token_UPDATE: "UPDATE", pg.Token_DELETE_P: "DELETE", pg.Token_MERGE: "MERGE"}
	// wordOperators are the ones behind LIKE, ILIKE and SIMILAR TO.
	wordOperators = []string{"~~", "!~~", "~~*", "!~~*", "~", "!~"}
)

// Skim is Classify for a query that the grammar rejects. It goes by tokens alone, and takes each
// word for all that it could be. It fails unless the text is one statement that starts as a query does.
func Skim(sql string) (e Effects, ok bool) {
	tokens, err := sqltext.Tokens(sql)
	tokens = sqltext.WithoutComments(tokens)
	for len(tokens) > 0 && tokens[len(tokens)-1].ID == sqltext.Semicolon {
		tokens = tokens[:len(tokens)-1]
	}
	if err != nil || len(tokens) == 0 || sqltext.TooDeepAt(tokens) >= 0 {
		return Effects{}, false
	}
	if !sqltext.StartsQuery(tokens[0]) && writeWords[tokens[0].ID] == "" {
		return Effects{}, false
	}
	e = Effects{Skimmed: true, Operators: slices.Concat(comparisons, wordOperators)}
	selecting := []bool{false} // for each open bracket, whether it has had a SELECT
	for i, t := range tokens {
		previous, last := tokens[max(0, i-1)], len(selecting)-1
		switch {
		case t.Is(sqltext.Semicolon, pg.Token_UIDENT): // U&"..." can spell any name
			return Effects{}, false
		case t.ID == sqltext.OpenBracket:
			selecting = append(selecting, false)
		case t.ID == sqltext.CloseBracket && last > 0:
			selecting = selecting[:last]
		case t.ID == pg.Token_SELECT:
			selecting[last] = true
		case t.ID == pg.Token_INTO:
			e.SelectInto = e.SelectInto || selecting[last]
		case t.Is(pg.Token_UPDATE, pg.Token_SHARE) && previous.Is(pg.Token_FOR, pg.Token_KEY):
			e.LocksRows = true
		case e.Write == "":
			e.Write = writeWords[t.ID]
		}
		if t.WordLike {
			e.noteWord(sql, tokens, i)
		} else if t.Kind == sqltext.Other {
			e.Operators = append(e.Operators, sql[t.Start:t.End])
		}
	}
	if e.Write != "" {
		e.Targets = e.Relations
	}
	return e, true
}

func (e *Effects) noteWord(sql string, tokens []sqltext.Token, i int) {
	name := tokens[i].Name(sql)
	relation := sql[tokens[i].Start:tokens[i].End]
	if tokens[i].ID != pg.Token_IDENT || relation != name {
		relation = sqltext.Identifier(name)
	}
	if i >= 2 && tokens[i-1].ID == sqltext.Dot {
		e.Attributes = append(e.Attributes, name)
		if tokens[i-2].WordLike {
			schema := tokens[i-2].Name(sql)
			e.Schemas, relation = append(e.Schemas, schema), sqltext.Identifier(schema)+"."+relation
		}
	}
	if i+1 < len(tokens) && tokens[i+1].ID == sqltext.Dot {
		e.Schemas = append(e.Schemas, name)
	}
	if i+1 < len(tokens) && tokens[i+1].ID == sqltext.OpenBracket {
		e.Functions = append(e.Functions, name)
	}
	e.Types, e.Relations = append(e.Types, name), append(e.Relations, relation)
}
