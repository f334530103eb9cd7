package statements

import (
	"slices"
	"strconv"
	"strings"

	"example.com/hotleaf/plan/sqltext"
)

// A text is a statement as its tokens, without the comments.
type text struct {
	sql    string
	tokens []sqltext.Token
}

func scan(sql string) text {
	tokens, _ := sqltext.Tokens(sql) // what does not scan cannot be corrected
	return text{sql, sqltext.WithoutComments(tokens)}
}

func (t text) raw(i int) string {
	if i < 0 || i >= len(t.tokens) {
		return ""
	}
	return t.sql[t.tokens[i].Start:t.tokens[i].End]
}

func (t text) word(i int) string { return strings.ToLower(t.raw(i)) }

func (t text) isParam(i int) bool {
	return strings.HasPrefix(t.raw(i), "$") && t.tokens[i].Kind == sqltext.Parameter
}

func (t text) isConstant(i int) bool { return t.isParam(i) || t.tokens[i].Kind == sqltext.Literal }

// tokenAt returns the token that holds an offset, or -1.
func (t text) tokenAt(offset int) int {
	return slices.IndexFunc(t.tokens, func(token sqltext.Token) bool { return token.Start <= offset && offset < token.End })
}

// replace returns the statement with other text for some tokens.
func (t text) replace(with func(i int) string) string {
	var out strings.Builder
	copied := 0
	for i, token := range t.tokens {
		other := with(i)
		if other != "" {
			out.WriteString(t.sql[copied:token.Start] + other)
			copied = token.End
		}
	}
	return out.String() + t.sql[copied:]
}

// params returns the parameters among some tokens, each once.
func (t text) params(from, to int) (all []string) {
	for i := from; i < to; i++ {
		if t.isParam(i) && !slices.Contains(all, t.raw(i)) {
			all = append(all, t.raw(i))
		}
	}
	return all
}

// renumbered closes the gaps between the parameters' numbers, since the server finds no type for one that is not used.
func (t text) renumbered() string {
	all := t.params(0, len(t.tokens))
	slices.SortFunc(all, func(a, b string) int { return number(a) - number(b) })
	return t.replace(func(i int) string {
		if !t.isParam(i) {
			return ""
		}
		return "$" + strconv.Itoa(slices.Index(all, t.raw(i))+1)
	})
}

func number(param string) int {
	n, _ := strconv.Atoi(param[1:]) // the scanner has read it
	return n
}

// reach returns the first token from start on, in a direction, that is a stop or closes the brackets that start is in.
func (t text) reach(start, direction int, stops []string) int {
	depth := 0
	for i := start; ; i += direction {
		switch word := t.word(i); word {
		case "(", "[", "case":
			depth += direction
		case ")", "]", "end":
			depth -= direction
		case "":
			return i
		default:
			if depth == 0 && slices.Contains(stops, word) {
				return i
			}
		}
		if depth < 0 {
			return i
		}
	}
}

var (
	clauseStarts = strings.Fields(", ; select from where group having window order by limit offset fetch for union intersect except returning set values")
	itemEnds     = slices.Concat(clauseStarts, strings.Fields("asc desc nulls"))
	operandEnds  = slices.Concat(itemEnds, strings.Fields("and or not when then else on join as"))
	comparisons  = strings.Fields("= <> != < <= > >= like ilike")
)

// operands returns the range of tokens that the function, operator or expression at token i works on.
func (t text) operands(i int) (from, to int) {
	call := i + 1
	if t.word(call) == "." {
		call += 2
	}
	isName := strings.Trim(t.word(i), "+-*/<>=~!@#%^&|?") != "" && t.tokens[i].Kind != sqltext.Keyword
	if isName && t.word(call) == "(" {
		return call, t.reach(call+1, 1, nil)
	}
	stops := operandEnds
	if !slices.Contains(comparisons, t.word(i)) {
		stops = slices.Concat(stops, comparisons)
	}
	return t.reach(i-1, -1, stops) + 1, t.reach(i, 1, stops)
}

// loose returns the parameters in a range that take their type from no comparison, cast or clause.
func (t text) loose(from, to int) (all []string) {
	for i := max(0, from); i < to; i++ {
		if !t.isParam(i) || slices.Contains(all, t.raw(i)) {
			continue
		}
		endsOperand := slices.Contains(operandEnds, t.word(i+1)) || t.word(i+1) == ")" || t.word(i+1) == ""
		compared := slices.Contains(comparisons, t.word(i-1)) && !t.isParam(i-2) && endsOperand
		cast := t.word(i+1) == "::" || t.word(i+1) == "as" && t.word(i-2) == "cast"
		isCount := t.word(i-1) == "limit" || t.word(i-1) == "offset"
		if !compared && !cast && !isCount {
			all = append(all, t.raw(i))
		}
	}
	return all
}

// unified gives an expression the same constants wherever it stands, as GROUP BY and DISTINCT need. The server
// numbers each constant by itself, and leaves those of a repeated expression as they were written.
func (t text) unified() string {
	same := map[int]string{}
	for _, item := range t.keys() {
		from, length := item[0], item[1]-item[0]
		for at := 0; at+length <= len(t.tokens); at++ {
			if at == from || !t.alike(from, at, length) {
				continue
			}
			for k := range length {
				if t.isParam(at+k) && same[from+k] == "" {
					same[at+k] = t.raw(from + k)
				} else if t.isParam(from+k) && !t.isParam(at+k) {
					same[from+k] = t.raw(at + k)
				}
			}
		}
	}
	return t.replace(func(i int) string { return same[i] })
}

// keys returns the ranges of the expressions in GROUP BY, ORDER BY and DISTINCT ON.
func (t text) keys() (ranges [][2]int) {
	for i := range t.tokens {
		start := i + 1
		if t.word(i) == "on" && t.word(i-1) == "distinct" {
			start++
		} else if t.word(i) != "by" {
			continue
		}
		for more := true; more; {
			end := t.reach(start, 1, itemEnds)
			if end-start > 1 {
				ranges = append(ranges, [2]int{start, end})
			}
			end = t.reach(end, 1, clauseStarts)
			start, more = end+1, t.word(end) == ","
		}
	}
	return ranges
}

func (t text) alike(a, b, length int) bool {
	for k := range length {
		eitherIsOpen := (t.isParam(a+k) || t.isParam(b+k)) && t.isConstant(a+k) && t.isConstant(b+k)
		if !eitherIsOpen && t.word(a+k) != t.word(b+k) {
			return false
		}
	}
	return true
}

// returned lists the parameters that are whole columns of a subquery's SELECT.
func (t text) returned() (all []string) {
	for i := range t.tokens {
		if t.word(i) != "select" || t.word(i-1) != "(" {
			continue
		}
		for comma := i; comma == i || t.word(comma) == ","; comma = t.reach(comma+1, 1, clauseStarts) {
			next := t.word(comma + 2)
			endsColumn := next == "as" || next == ")" || slices.Contains(clauseStarts, next)
			if t.isParam(comma+1) && endsColumn {
				all = append(all, t.raw(comma+1))
			}
		}
	}
	return all
}
