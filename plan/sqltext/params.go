package sqltext

import (
	"slices"
	"strconv"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v5"
)

// Bound is a statement whose parameters are all $1, $2 and so on.
type Bound struct {
	SQL    string
	Params []string // the name of each; $1 as written is named "1"
	Uses   []Use
}

// A Use is one place where the source has a parameter.
type Use struct {
	Start, End int
	Name       string
	grew       int // how much longer its replacement is
}

// SourceOffset turns an offset in the bound SQL into the same place in its source.
func (b Bound) SourceOffset(offset int) int {
	for _, use := range b.Uses {
		if offset <= use.Start {
			break
		}
		offset = max(use.Start, offset-use.grew)
	}
	return offset
}

// maxParams is the most that the protocol can carry.
const maxParams = 65535

// Bind numbers the parameters: $n, sqlc's @name and its macros arg, narg and slice, and the placeholders of drivers.
// "<@name" is the containment operator unless name is declared or is a parameter elsewhere.
func Bind(sql string, declared []string) (Bound, error) {
	w, err := wordsOf(sql)
	if err != nil {
		return Bound{}, err
	}
	declared = slices.Clone(declared)
	for _, use := range w.findUses(nil) {
		declared = append(declared, use.Name)
	}
	b := Bound{Uses: append(w.findUses(declared), w.findPlaceholders()...)}
	slices.SortStableFunc(b.Uses, func(x, y Use) int { return x.Start - y.Start })
	for i := 1; i < len(b.Uses); i++ {
		if b.Uses[i].Start < b.Uses[i-1].End {
			return Bound{}, &SyntaxError{"one parameter is inside another", b.Uses[i].Start}
		}
	}
	for _, use := range b.Uses {
		if sql[use.Start] != '$' {
			continue
		}
		number, err := strconv.Atoi(use.Name)
		if err != nil || number < 1 || number > maxParams {
			return Bound{}, &SyntaxError{"parameters are numbered from $1 to $65535", use.Start}
		}
		for len(b.Params) < number {
			b.Params = append(b.Params, strconv.Itoa(len(b.Params)+1))
		}
	}
	numbers := map[string]int{}
	var out strings.Builder
	copied := 0
	for i, use := range b.Uses {
		if sql[use.Start] == '$' {
			continue
		}
		if numbers[use.Name] == 0 {
			b.Params = append(b.Params, use.Name)
			numbers[use.Name] = len(b.Params)
		}
		// The space keeps "LIMIT@n" from becoming one word.
		placeholder := " $" + strconv.Itoa(numbers[use.Name])
		b.Uses[i].grew = len(placeholder) - (use.End - use.Start)
		out.WriteString(sql[copied:use.Start] + placeholder)
		copied = use.End
	}
	b.SQL = out.String() + sql[copied:]
	return b, nil
}

// beforeParameter lists the operators that people write tight against an @name.
var beforeParameter = []string{"", "=", "<>", "!=", ">", ">=", "<=", "+", "-", "*", "/", "%", "||", "=>"}

// IsNumbered reports whether a parameter is known by its place, as $1 is.
func IsNumbered(param string) bool { return strings.Trim(param, "0123456789") == "" }

// ShownParam returns a parameter's name for a reader, with the dollar sign if it is a number.
func ShownParam(param string) string {
	if IsNumbered(param) {
		return "$" + param
	}
	return param
}

// findUses returns the uses of $1, of @name and of sqlc's macros.
func (w wordList) findUses(declared []string) (uses []Use) {
	for i, t := range w.tokens {
		switch {
		case t.Kind == Parameter:
			uses = append(uses, Use{Start: t.Start, End: t.End, Name: w.text(i)[1:]})
		case t.ID == pg.Token_Op && w.startsNamedParameter(i, declared):
			uses = append(uses, Use{Start: t.End - 1, End: w.tokens[i+1].End, Name: strings.Trim(w.text(i+1), `"`)})
		case w.text(i+1) == "." && w.has(i, "sqlc", ".", "", "(", "", ")") && slices.Contains(sqlcMacros, w.word(i+2)):
			uses = append(uses, Use{Start: t.Start, End: w.tokens[i+5].End, Name: strings.Trim(w.text(i+4), `'"`)})
		}
	}
	return uses
}

var sqlcMacros = []string{"arg", "narg", "slice"}

// startsNamedParameter reports whether operator i ends in the @ of @name.
func (w wordList) startsNamedParameter(i int, declared []string) bool {
	operator, endsInAt := strings.CutSuffix(w.text(i), "@")
	if !endsInAt || !w.touchesNext(i) || !w.tokens[i+1].WordLike {
		return false
	}
	return slices.Contains(beforeParameter, operator) || operator == "<" && slices.Contains(declared, w.text(i+1))
}

// Substitute puts other SQL in the place of each numbered parameter, from the first to the last. Text that cannot be scanned stays as it is.
func Substitute(sql string, replacement func(number int) string) string {
	tokens, _ := Tokens(sql)
	var out strings.Builder
	copied := 0
	for _, t := range tokens {
		if t.Kind == Parameter {
			number, _ := strconv.Atoi(sql[t.Start+1 : t.End]) // the scanner found digits
			out.WriteString(sql[copied:t.Start] + replacement(number))
			copied = t.End
		}
	}
	return out.String() + sql[copied:]
}
