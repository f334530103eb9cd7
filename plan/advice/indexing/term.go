package indexing

import (
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgtype"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
)

// A Test is the kind of comparison that a Term makes.
type Test int

// The tests. A B-tree serves those from Equal to Prefix.
const (
	Unsearchable Test = iota
	Equal
	IsNull
	OneOf
	Range
	IsNotNull
	Prefix      // a pattern with a fixed start
	Pattern     // any other, which takes trigrams
	Containment // containment, overlap or a text search, which takes GIN or GiST
	Or
)

// A Term is one of the conditions that AND joins.
type Term struct {
	*sqltree.Expr
	Test      Test
	Key       *sqltree.Expr // the side that reads the table
	Operator  string        // as if the key stood on the left
	Value     *sqltree.Expr // the other side; nil if there is none
	Collation string        // if the comparison names one
	Arms      [][]*Term     // of an OR
	Reads     []string
	// Implied is true for the predicate of a partial index in use, which the plan leaves out.
	Implied bool

	listed []string // the values of a constant array
}

var (
	operatorTests = map[string]Test{
		"=": Equal, "<": Range, "<=": Range, ">": Range, ">=": Range, "~~": Pattern, "~~*": Pattern, "~": Pattern, "~*": Pattern, "%": Pattern,
		"~>=~": Prefix, "~<~": Prefix,
		"@>": Containment, "<@": Containment, "&&": Containment, "?": Containment, "?|": Containment, "?&": Containment, "@@": Containment, "@?": Containment,
		"<<": Containment, "<<=": Containment, ">>": Containment, ">>=": Containment, "-|-": Containment,
	}
	commuted = map[string]string{
		"=": "=", "<": ">", "<=": ">=", ">": "<", ">=": "<=", "@>": "<@", "<@": "@>", "&&": "&&", "@@": "@@", "%": "%",
		"<<": ">>", "<<=": ">>=", ">>": "<<", ">>=": "<<=", "-|-": "-|-",
	}
	// fixedStart matches, by its operator, a pattern that starts with plain text.
	fixedStart = map[string]func() *regexp.Regexp{"~~": lazyregexp.New(`^[^%_\\]`), "~": lazyregexp.New(`^\^\w\w[^|]*$`)}
)

// Terms splits a condition at its ANDs, and classifies each part.
func (t *Table) Terms(condition *sqltree.Expr) []*Term {
	var terms []*Term
	for _, e := range condition.Terms() {
		term := t.classify(e)
		term.Expr, term.Reads = e, t.Reads(e)
		terms = append(terms, &term)
	}
	return terms
}

func (t *Table) classify(e *sqltree.Expr) Term {
	switch e.Kind {
	case sqltree.Or:
		term := Term{Test: Or}
		for _, arm := range e.Args {
			term.Arms = append(term.Arms, t.Terms(arm))
		}
		return term
	case sqltree.Column:
		return t.truth(e, "true")
	case sqltree.Not:
		return t.truth(e.Args[0], "false")
	case sqltree.Test:
		return t.tested(e)
	case sqltree.Operator, sqltree.Any:
		return t.compared(e)
	default:
		return Term{}
	}
}

func (t *Table) truth(e *sqltree.Expr, value string) Term {
	if !t.Owns(e) {
		return Term{}
	}
	return Term{Test: Equal, Key: e, Operator: "=", Value: &sqltree.Expr{Kind: sqltree.Constant, Name: value, SQL: value}}
}

func (t *Table) tested(e *sqltree.Expr) Term {
	switch arg := t.withoutRelabel(e.Args[0]); {
	case !t.IsOwn(arg):
		return Term{}
	case e.Name == "IS NULL":
		return Term{Test: IsNull, Key: arg}
	case e.Name == "IS NOT NULL":
		return Term{Test: IsNotNull, Key: arg}
	case e.Name == "IS TRUE" || e.Name == "IS FALSE":
		return t.truth(arg, strings.ToLower(e.Name[len("IS "):]))
	default:
		return Term{}
	}
}

func (t *Table) compared(e *sqltree.Expr) Term {
	if len(e.Args) != 2 {
		return Term{}
	}
	term := Term{Key: e.Args[0], Operator: e.Name, Value: e.Args[1]}
	if e.Kind == sqltree.Operator && !t.IsOwn(term.Key) {
		term = Term{Key: e.Args[1], Operator: commuted[e.Name], Value: e.Args[0]}
	}
	if term.Operator == "" || !t.IsOwn(term.Key) || t.variesByRow(term.Value) {
		return Term{}
	}
	for _, side := range []**sqltree.Expr{&term.Key, &term.Value} {
		if (*side).Kind == sqltree.Collate {
			term.Collation, *side = (*side).Name, (*side).Args[0]
		}
	}
	term.Test = operatorTests[term.Operator]
	if term.Key.Is(sqltree.Form, "ROW") && term.Test == Range {
		// A row comparison starts the search at its first column.
		term.Key, term.Value = term.Key.Args[0], &sqltree.Expr{SQL: term.Value.SQL}
	}
	term.Key = t.withoutRelabel(term.Key)
	start := fixedStart[term.Operator]
	hasFixedStart := start != nil && term.Value.Kind == sqltree.Constant && start().MatchString(term.Value.Name)
	switch {
	case e.Kind == sqltree.Any && term.Test == Equal:
		term.Test, term.listed = OneOf, elementsOf(term.Value)
	case e.Kind == sqltree.Any && term.Test == Range:
		return Term{}
	case e.Kind == sqltree.Operator && hasFixedStart:
		term.Test = Prefix
	}
	return term
}

// variesByRow reports whether a value has to be computed for each of the table's rows, so that no index can be searched for it.
func (t *Table) variesByRow(value *sqltree.Expr) bool {
	return len(t.Reads(value)) > 0 || value.Has(sqltree.Subplan) || t.VolatileCall(value) != nil
}

// elementsOf returns the values of a constant array, less its NULLs, which match nothing. It returns nil for anything else.
func elementsOf(array *sqltree.Expr) (values []string) {
	if array.Kind == sqltree.Cast {
		array = array.Args[0]
	}
	var elements pgtype.FlatArray[pgtype.Text]
	if array.Kind != sqltree.Constant || pgtype.NewMap().Scan(pgtype.TextArrayOID, pgtype.TextFormatCode, []byte(array.Name), &elements) != nil {
		return nil
	}
	for _, element := range elements {
		if element.Valid {
			values = append(values, element.String)
		}
	}
	return values
}

// IsOnColumn reports whether the term tests a bare column.
func (term *Term) IsOnColumn() bool { return term.Key.Is(sqltree.Column) }

func (term *Term) isEquality() bool { return term.Test == Equal || term.Test == OneOf }

// hasKey reports whether the term tests the expression.
func (term *Term) hasKey(e *sqltree.Expr) bool { return term.Key != nil && term.Key.SQL == e.SQL }

// IsJoined reports whether the term's value comes from another table's row.
func (term *Term) IsJoined() bool { return term.Value != nil && term.Value.Has(sqltree.Column) }

// constants returns the values that the key may have, or nil if they are not all constants of a simple form.
func (term *Term) constants() []string {
	value := term.Value
	if value != nil && value.Kind == sqltree.Cast {
		value = value.Args[0]
	}
	switch {
	case term.Test == Equal && value.Kind == sqltree.Constant:
		return []string{value.Name}
	case term.Test != OneOf:
		return nil
	case value.Kind == sqltree.Constant:
		return term.listed
	case value.Kind == sqltree.Form && lists.Every(value.Args, func(item *sqltree.Expr) bool { return item.Kind == sqltree.Constant }):
		var values []string
		for _, item := range value.Args {
			values = append(values, item.Name)
		}
		return values
	default:
		return nil
	}
}

// Leakproof reports whether the term may run before a row policy, as it must to be an index condition.
func (t *Table) Leakproof(term *Term) bool {
	leaky := []string{"numeric", "jsonb"}
	isComparison := term.Test >= Equal && term.Test <= IsNotNull
	return term.IsOnColumn() && isComparison && !slices.Contains(leaky, t.TypeOf(term.Key))
}

// ListLength returns how many values a list holds, or 0 if the plan does not show it.
func (term *Term) ListLength() int {
	switch {
	case term.Test != OneOf:
		return 0
	case term.Value.Kind == sqltree.Constant:
		return max(1, len(term.listed))
	case term.Value.Is(sqltree.Form, "ARRAY"):
		return len(term.Value.Args)
	default:
		return 0
	}
}
