package paste

import (
	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/sqleffects"
	"example.com/hotleaf/queries"
)

// firstStatement returns the start of the text as a file of SQL would be read, or "".
func firstStatement(text string) (sql string, alone bool) {
	all, err := queries.Parse("", text, nil)
	if err != nil {
		return "", false
	}
	return all[0].Main.SQL, len(all) == 1
}

// isSQL reports whether the text is one statement that parses. More may be a psql session, with a plan below its query.
func isSQL(text string) bool {
	sql, alone := firstStatement(text)
	_, err := sqleffects.Classify(sql)
	return alone && err == nil
}

var opening = lazyregexp.New(`(?i)^(\s|\(|--.*|/\*(?s:.*?)\*/)*(select|with|insert|update|delete|merge|values|table|explain)\b`)

// startsAsSQL reports whether the text is meant as SQL, though it may have a mistake.
func startsAsSQL(text string) bool {
	sql, _ := firstStatement(text)
	_, err := sqleffects.Classify(sql)
	return err == nil || opening().MatchString(text)
}
