package sqltext

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v5"

	"example.com/hotleaf/plan/lazyregexp"
)

var (
	extractParameter = lazyregexp.New(`(?i)\bextract\s*\(\s*(\$\d+)\s+from\b`)
	// prepare is what stands before the query in a prepared statement.
	prepare = lazyregexp.New(`(?is)^prepare\s+\S+?(?:\s*\(.*?\)\s*|\s+)as\b\s*`)

	// typeWords are the keywords with which a type's name can end. Any other type is a plain name.
	typeWords = strings.Fields(`bigint bit boolean char character dec decimal float int integer interval json name nchar
		numeric precision real smallint text time timestamp varchar varying xml`)
	intervalFields = strings.Fields("year month day hour minute second")
)

// FromStatistics repairs the places where pg_stat_statements puts a parameter that the grammar does not allow.
func FromStatistics(sql string) string {
	sql = WithoutDeclare(strings.TrimSpace(WithoutExplain(sql)))
	return withCasts(prepare().ReplaceAllString(sql, ""))
}

var typedParameter = lazyregexp.New(`(?i)\b(?:interval|date|time|timestamp|timestamptz|with(?:out)? time zone|numeric|uuid|jsonb?|inet)\s+\$\d|\bextract\s*\(\s*\$\d`)

// WithTypedParameters repairs a statement that has a parameter where only a constant may stand, as in interval $1.
// Monitoring tools show statements so, and drivers that put the values into the text accept them. Valid SQL stays as it is.
func WithTypedParameters(sql string) string {
	if !strings.Contains(sql, "$") || !typedParameter().MatchString(Blanked(sql)) {
		return sql
	}
	return withCasts(sql)
}

// withCasts turns what were typed constants, such as numeric $1 and interval $2 day, into casts, and EXTRACT($3 FROM t) into a plain call.
func withCasts(sql string) string {
	w, _ := wordsOf(sql) // what does not scan stays as it is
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
	return extractParameter().ReplaceAllString(out.String()+sql[copied:], `pg_catalog."extract"($1,`)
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
	if at < 0 || w.tokens[at].ID != pg.Token_IDENT && !slices.Contains(typeWords, w.word(at)) {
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
