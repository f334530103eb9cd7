package sqltext

import (
	"regexp"
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v5"
	"google.golang.org/protobuf/proto"
)

var (
	extractParameter = regexp.MustCompile(`(?i)\bextract\s*\(\s*(\$\d+)\s+from\b`)
	// wrapper is what stands before the query in a prepared statement or a cursor.
	wrapper = regexp.MustCompile(`(?is)^(?:prepare\s+\S+?(?:\s*\(.*?\)\s*|\s+)as\b|declare\s.*?\bcursor\s+(?:with(?:out)?\s+hold\s+)?for\b)\s*`)

	// typeWords are the keywords with which a type's name can end. Any other type is a plain name.
	typeWords = strings.Fields(`bigint bit boolean char character dec decimal float int integer interval json name nchar
		numeric precision real smallint text time timestamp varchar varying xml`)
	intervalFields = strings.Fields("year month day hour minute second")
)

// FromStatistics mends the places where pg_stat_statements puts a parameter that the grammar does not allow.
func FromStatistics(sql string) string {
	sql = wrapper.ReplaceAllString(strings.TrimSpace(WithoutExplain(sql)), "")
	return extractParameter.ReplaceAllString(withCasts(sql), `pg_catalog."extract"($1,`)
}

// withCasts turns what were typed constants, such as numeric $1 and interval $2 day, into casts.
func withCasts(sql string) string {
	tokens, _ := Tokens(sql) // what does not scan stays as it is
	w := wordList{sql, withoutComments(tokens)}
	var out strings.Builder
	copied := 0
	for i, t := range w.tokens {
		if t.Kind != Parameter {
			continue
		}
		first := w.typeBefore(i)
		if first < 0 || w.tokens[first].Start < copied {
			continue
		}
		name, last := sql[w.tokens[first].Start:w.tokens[i-1].End], i
		if w.word(first) == "interval" {
			last = w.fieldsAfter(i)
			name += sql[t.End:w.tokens[last].End]
		}
		out.WriteString(sql[copied:w.tokens[first].Start] + "CAST(" + w.word(i) + " AS " + name + ")")
		copied = w.tokens[last].End
	}
	return out.String() + sql[copied:]
}

// typeBefore returns the first token of the type that ends just before token i, or -1.
func (w wordList) typeBefore(i int) int {
	at := i - 1
	if w.word(at) == "zone" && strings.HasPrefix(w.word(at-2), "with") {
		at -= len([]string{"with", "time", "zone"})
	}
	if w.word(at) == ")" {
		at--
		for at >= 0 && (w.tokens[at].Kind == Literal || w.word(at) == ",") {
			at--
		}
		if w.word(at) != "(" {
			return -1
		}
		at--
	}
	if at < 0 || w.tokens[at].id != pg.Token_IDENT && !slices.Contains(typeWords, w.word(at)) {
		return -1
	}
	if w.word(at) == "precision" || w.word(at) == "varying" {
		at--
	}
	if w.word(at-1) == "." {
		at -= 2
	}
	return max(-1, at)
}

// fieldsAfter returns the last token of a range such as DAY TO SECOND after token i, or else i.
func (w wordList) fieldsAfter(i int) int {
	if !slices.Contains(intervalFields, w.word(i+1)) {
		return i
	}
	if w.word(i+2) == "to" && slices.Contains(intervalFields, w.word(i+3)) {
		return i + 3
	}
	return i + 1
}

// presenting lists the functions whose constants only shape what a row shows.
var presenting = strings.Fields(`concat concat_ws string_agg round to_char json_build_object jsonb_build_object json_build_array jsonb_build_array
	sum min max array_agg json_agg jsonb_agg`)

// shownParts returns the parts of a result column that are passed on, and not tested.
func shownParts(column *pg.Node) []*pg.Node {
	switch node := uncast(column).GetNode().(type) {
	case *pg.Node_CoalesceExpr:
		return node.CoalesceExpr.Args
	case *pg.Node_CaseExpr:
		parts := []*pg.Node{node.CaseExpr.Defresult}
		for _, when := range node.CaseExpr.Args {
			parts = append(parts, when.GetCaseWhen().GetResult())
		}
		return parts
	case *pg.Node_FuncCall:
		if slices.Contains(presenting, lastName(node.FuncCall.Funcname)) {
			return node.FuncCall.Args
		}
	}
	return nil
}

// IdleParams returns the numbers of the parameters whose values cannot change the work: those that are only
// counted or shown, as in SELECT $1 AS one, coalesce(sum(n), $1) and EXISTS (SELECT $1).
func IdleParams(sql string) (idle []int) {
	tree, err := parse(sql)
	if err != nil || len(tree.Stmts) != 1 {
		return nil
	}
	uses := map[int]int{}
	note := func(node *pg.Node) {
		number := int(uncast(node).GetParamRef().GetNumber())
		uses[number]--
		idle = append(idle, number)
	}
	returned := func(s *pg.SelectStmt) {
		var parts []*pg.Node
		for _, target := range s.GetTargetList() {
			parts = append(parts, target.GetResTarget().GetVal())
		}
		for ; len(parts) > 0; parts = parts[1:] {
			note(parts[0])
			parts = append(parts, shownParts(parts[0])...)
		}
	}
	returned(tree.Stmts[0].Stmt.GetSelectStmt())
	walk(tree, func(m proto.Message) {
		switch node := m.(type) {
		case *pg.ParamRef:
			uses[int(node.Number)]++
		case *pg.SubLink:
			if node.SubLinkType == pg.SubLinkType_EXISTS_SUBLINK {
				returned(node.Subselect.GetSelectStmt())
			}
		case *pg.FuncCall:
			if lastName(node.Funcname) == "count" && len(node.Args) == 1 {
				note(node.Args[0])
			}
		}
	})
	return slices.DeleteFunc(idle, func(number int) bool { return number == 0 || uses[number] != 0 })
}

// Assigned returns the columns that a statement's SET clauses change.
func Assigned(sql string) (columns []string) {
	tree, err := parse(sql)
	if err != nil {
		return nil
	}
	walk(tree, func(m proto.Message) {
		update, ok := m.(*pg.UpdateStmt)
		if ok {
			for _, target := range update.TargetList {
				columns = append(columns, target.GetResTarget().GetName())
			}
		}
	})
	return columns
}
