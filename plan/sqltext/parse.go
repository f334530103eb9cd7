package sqltext

import (
	pg "github.com/pganalyze/pg_query_go/v5"
)

// maxDepth bounds the syntax tree. The C parser recurses over it, and overflowing its stack
// kills the process. Lists, however long, add no depth.
const maxDepth = 1000

// Parse is the one way into the C parser.
func Parse(sql string) (*pg.ParseResult, error) {
	err := checkParsable(sql)
	if err != nil {
		return nil, err
	}
	tree, err := pg.Parse(sql)
	if err != nil {
		return nil, syntaxError(sql, err)
	}
	return tree, nil
}

func checkParsable(sql string) error {
	// No byte adds more than two to the depth, so a short text needs no scan.
	if 2*len(sql) < maxDepth {
		return checkBytes(sql)
	}
	tokens, err := Tokens(sql)
	if err != nil {
		return err
	}
	if at := TooDeepAt(WithoutComments(tokens)); at >= 0 {
		return &SyntaxError{"the SQL nests or chains more than 1,000 terms (as in a + b + c ...), which is too deep for hotleaf to check. Use a list instead, such as IN (...) or VALUES", at}
	}
	return nil
}

// A level is what has been seen since one opening bracket or CASE.
type level struct {
	outer     int // the depth at which it opened
	clauses   int // joins and set operations, which chain across commas
	operators int // since the last separator
	inner     int // the deepest bracket since the last separator
	deepest   int // the deepest finished item
	between   bool
}

func (l *level) depth() int { return l.clauses + max(l.deepest, l.operators+l.inner) }

// endItem starts the count again at a separator, since the items of a list stand side by side.
func (l *level) endItem() {
	l.deepest = max(l.deepest, l.operators+l.inner)
	l.operators, l.inner = 0, 0
}

// TooDeepAt returns the offset at which the tree may pass maxDepth, or -1. It errs on the deep side.
func TooDeepAt(tokens []Token) int {
	stack := []level{{}}
	for i, t := range tokens {
		top := &stack[len(stack)-1]
		isLabel := i > 0 && tokens[i-1].Is(pg.Token_AS, Dot) && t.WordLike
		switch {
		case isLabel, t.Is(pg.Token_IDENT, Dot), t.isValue():
		case t.Is(OpenBracket, openSquare, pg.Token_CASE):
			stack = append(stack, level{outer: top.outer + top.clauses + top.operators + 1})
		case t.Is(CloseBracket, closeSquare, pg.Token_END_P) && len(stack) > 1:
			depth := top.depth() + 1
			stack = stack[:len(stack)-1]
			stack[len(stack)-1].inner = max(stack[len(stack)-1].inner, depth)
		case t.Is(pg.Token_AND) && top.between:
			top.between = false
		case t.Is(comma, Semicolon, pg.Token_AND, pg.Token_OR, pg.Token_WHEN):
			top.endItem()
		case t.Is(pg.Token_UNION, pg.Token_INTERSECT, pg.Token_EXCEPT, pg.Token_JOIN):
			top.endItem()
			top.clauses++
		default:
			top.operators++
			top.between = top.between || t.Is(pg.Token_BETWEEN)
		}
		if top := stack[len(stack)-1]; top.outer+top.depth() > maxDepth {
			return t.Start
		}
	}
	return -1
}
