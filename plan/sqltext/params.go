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
	tokens, err := Tokens(sql)
	if err != nil {
		return Bound{}, err
	}
	tokens = WithoutComments(tokens)
	declared = slices.Clone(declared)
	for _, use := range findUses(sql, tokens, nil) {
		declared = append(declared, use.Name)
	}
	b := Bound{Uses: append(findUses(sql, tokens, declared), findPlaceholders(sql, tokens)...)}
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

func findUses(sql string, tokens []Token, declared []string) []Use {
	text := wordList{sql, tokens}.text
	var uses []Use
	for i, t := range tokens {
		switch operator, at := strings.CutSuffix(text(i), "@"); {
		case t.Kind == Parameter:
			uses = append(uses, Use{Start: t.Start, End: t.End, Name: text(i)[1:]})
		case at && t.ID == pg.Token_Op && i+1 < len(tokens) && tokens[i+1].WordLike && tokens[i+1].Start == t.End:
			if name := text(i + 1); slices.Contains(beforeParameter, operator) || operator == "<" && slices.Contains(declared, name) {
				uses = append(uses, Use{Start: t.End - 1, End: tokens[i+1].End, Name: strings.Trim(name, `"`)})
			}
		case strings.EqualFold(text(i), "sqlc") && text(i+1) == "." && text(i+3) == "(" && text(i+5) == ")":
			if function := strings.ToLower(text(i + 2)); function == "arg" || function == "narg" || function == "slice" {
				uses = append(uses, Use{Start: t.Start, End: tokens[i+5].End, Name: strings.Trim(text(i+4), `'"`)})
			}
		}
	}
	return uses
}

// Substitute puts other SQL in the place of each numbered parameter. Text that cannot be scanned stays as it is.
func Substitute(sql string, byNumber map[int]string) string {
	tokens, _ := Tokens(sql)
	for _, t := range slices.Backward(tokens) {
		if t.Kind == Parameter {
			number, _ := strconv.Atoi(sql[t.Start+1 : t.End])
			sql = sql[:t.Start] + byNumber[number] + sql[t.End:]
		}
	}
	return sql
}

// Quote returns text as a string constant, whatever standard_conforming_strings is.
func Quote(text string) string {
	quoted := "'" + strings.ReplaceAll(text, "'", "''") + "'"
	if strings.Contains(text, `\`) {
		return "E" + strings.ReplaceAll(quoted, `\`, `\\`)
	}
	return quoted
}

// Identifier returns a name as SQL needs it, in quotes only if it has to be.
func Identifier(name string) string {
	if isPlainName(name) {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}
