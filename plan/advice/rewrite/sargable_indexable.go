package rewrite

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
)

// fromPattern writes a pattern's or a text search's column in a form that an index can hold.
func (w *Rewriter) fromPattern(e *sqltree.Expr) (condition, why string) {
	key, value := e.Args[0], e.Args[1]
	lacksConfiguration := w.isBuiltin(key, "to_tsvector") && len(key.Args) == 1
	switch {
	case !isConstant(value):
		return "", ""
	case e.Name == "@@" && lacksConfiguration && w.schema.TextSearch != "":
		configuration := sqltext.Quote(strings.TrimPrefix(w.schema.TextSearch, "pg_catalog."))
		return "to_tsvector(" + configuration + ", " + w.text(key.Args[0]) + ") @@ " + w.operand(value),
			"It passes the session's default_text_search_config to to_tsvector(), because that function cannot be indexed without a configuration."
	case e.Name == "@@":
		return "", ""
	case w.column(key).BaseType == "citext" && value.IsLiteral(sqltree.String):
		return w.text(key) + "::text ILIKE " + w.text(value), "For citext, LIKE is ILIKE."
	case w.joinedTexts(key) != "":
		return w.joinedTexts(key) + map[string]string{"~~": " LIKE ", "~~*": " ILIKE "}[e.Name] + w.operand(value), sameText
	default:
		return w.fromPrintedTime(e)
	}
}

const sameText = "The result is the same text, but concat() cannot be indexed."

func (w *Rewriter) fromConcat(c comparison) (condition, why string) {
	if text := w.joinedTexts(c.key); text != "" {
		return c.spell(text, w.sides(c.values)...), sameText
	}
	return "", ""
}

// joinedTexts writes concat() of text columns and constants with ||, also under lower() or upper(). It returns "" for anything else.
func (w *Rewriter) joinedTexts(e *sqltree.Expr) string {
	if w.isBuiltin(e, "lower", "upper") && len(e.Args) == 1 && w.joinedTexts(e.Args[0]) != "" {
		return e.Name + "(" + w.joinedTexts(e.Args[0]) + ")"
	}
	if !w.isBuiltin(e, "concat") || len(e.Args) < 2 || !slices.ContainsFunc(e.Args, func(arg *sqltree.Expr) bool { return arg.Is(sqltree.Column) }) {
		return ""
	}
	var parts []string
	for _, arg := range e.Args {
		switch c := w.column(arg); {
		case uncastText(arg).IsLiteral(sqltree.String), isText(c.BaseType) && c.NotNull:
			parts = append(parts, w.text(arg))
		case isText(c.BaseType):
			parts = append(parts, "COALESCE("+w.text(arg)+", '')")
		default:
			return ""
		}
	}
	return strings.Join(parts, " || ")
}
