package indexing

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/sqltree"
)

var update = flag.Bool("update", false, "rewrite the candidates in testdata")

// TestCandidates runs the files in testdata. Each is made of paragraphs of directives, which scan.apply lists.
// A paragraph without a line of "----" describes the table. One with it is a case: a scan of that table, and then the expected text.
func TestCandidates(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txt")
	if len(files) == 0 {
		t.Fatal("testdata has no cases")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			want, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			var table string
			paragraphs := strings.Split(strings.TrimSpace(string(want)), "\n\n")
			for i, paragraph := range paragraphs {
				if input, _, isCase := strings.Cut(paragraph, "\n----"); isCase {
					paragraphs[i] = input + "\n----\n" + describe(requirementsOf(t, table+"\n"+input))
				} else {
					table = paragraph
				}
			}
			got := strings.Join(paragraphs, "\n\n") + "\n"
			if *update {
				if err := os.WriteFile(file, []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			} else if got != string(want) {
				t.Errorf("if this change is right, run the test with -update:\n%s", udiff.Unified("want", "got", string(want), got))
			}
		})
	}
}

var reasonNames = map[Reason]string{
	Invalid: "invalid", Policy: "row policy", LateCast: "late cast", Predicate: "predicate", Collation: "collation", OtherType: "other type", Cast: "cast",
	Coalesce: "coalesce", Arithmetic: "arithmetic", Extraction: "extraction", Function: "function", OtherExpression: "other expression", ColumnOrder: "column order",
}

// describe lists what each existing index can do, and then the candidates with their estimated buffers.
func describe(r *Requirements) string {
	var lines []string
	for _, index := range r.existing() {
		name := index.existing.Name
		if mismatch := r.MismatchOf(name); mismatch != nil {
			lines = append(lines, name+" does not match: "+reasonNames[mismatch.Reason])
		} else if c := r.EstimateExisting(name); c != nil {
			lines = append(lines, fmt.Sprintf("%s serves, in %.0f", name, c.Blocks))
		}
	}
	candidates := r.Candidates()
	for _, c := range candidates {
		lines = append(lines, fmt.Sprintf("%6.0f  %s", c.Blocks, definitionsOf(c)))
	}
	if candidates == nil {
		lines = append(lines, "no candidate")
	}
	return strings.Join(lines, "\n")
}

func definitionsOf(c *Candidate) string {
	var definitions []string
	for _, index := range c.Indexes {
		definitions = append(definitions, index.Definition())
	}
	return strings.Join(definitions, " and ")
}

// A failer is a *testing.T or a *rapid.T.
type failer interface {
	Fatalf(format string, args ...any)
}

// A scan gathers the directives of one case.
type scan struct {
	failer
	Requirements
	table       catalog.Table
	condition   *sqltree.Expr
	matches     float64
	varyingArgs bool
}

// requirementsOf reads directives about a table of a million rows in 20,000 pages, all visible. With no column, there is no catalog.
func requirementsOf(t failer, directives string) *Requirements {
	const rows, pages = 1_000_000, 20_000
	s := &scan{failer: t, table: catalog.Table{Pages: pages, AllVisible: pages}, matches: rows}
	s.Requirements = Requirements{Table: &Table{Name: catalog.Name{Name: "t"}, Aliases: []string{"t"}}, Searches: 1, Leaves: 1, Rows: rows, Pages: pages}
	for line := range strings.Lines(directives) {
		if word, rest, _ := strings.Cut(strings.TrimSpace(line), " "); word != "" && word != "#" {
			s.apply(word, rest)
		}
	}
	if s.table.Columns != nil {
		s.Root, s.Leaf = &s.table, &s.table
	}
	s.IsFixed = func(*Term) bool { return !s.varyingArgs }
	s.Clauses = []Clause{{Terms: s.Table.Terms(s.condition), Selectivity: s.matches / rows}}
	return &s.Requirements
}

func (s *scan) apply(word, rest string) {
	switch word {
	case "column": // NAME TYPE | FACT=VALUE ...
		s.table.Columns = append(s.table.Columns, s.column(rest))
	case "index", "invalid-index": // NAME METHOD KEY, ... [WHERE PREDICATE]
		s.table.Indexes = append(s.table.Indexes, s.index(rest, word == "index"))
	case "unique-index":
		index := s.index(rest, true)
		index.Unique = true
		s.table.Indexes = append(s.table.Indexes, index)
	case "long-values":
		s.table.HasLongValues = true
	case "row-security":
		s.table.RowSecurity = true
	case "where": // as a plan prints it
		s.condition = s.parse(rest).Expr
	case "parameters": // the condition's constants change from call to call
		s.varyingArgs = true
	case "matches": // the rows that meet the condition
		s.matches = s.number(rest)
	case "order":
		for text := range strings.SplitSeq(rest, ", ") {
			s.Order = append(s.Order, s.parse(text))
		}
	case "limit":
		s.Limit = s.number(rest)
	case "searches":
		s.Searches = s.number(rest)
	case "select":
		s.Outputs = strings.Split(rest, ", ")
	default:
		s.Fatalf("unknown directive %q", word)
	}
}

func (s *scan) column(text string) catalog.Column {
	declaration, facts, _ := strings.Cut(text, " | ")
	c := catalog.Column{Width: 8}
	c.Name, c.Type, _ = strings.Cut(declaration, " ")
	if slices.Contains([]string{"integer", "bigint", "numeric", timestamp, timestamptz}, c.Type) {
		c.Category = "N"
	}
	for fact := range strings.FieldsSeq(facts) {
		switch name, value, _ := strings.Cut(fact, "="); name {
		case "distinct":
			c.Distinct = s.number(value)
		case "nulls":
			c.NullShare = s.number(value)
		case "width":
			c.Width = s.number(value)
		case "correlation":
			c.Correlation = s.number(value)
		case "most-bytes":
			c.MostBytes = int(s.number(value))
		case "longest":
			c.Longest = new(int(s.number(value)))
		case "common": // VALUE:SHARE
			common, share, _ := strings.Cut(value, ":")
			c.Common, c.CommonShares = append(c.Common, common), append(c.CommonShares, s.number(share))
		case "nondeterministic":
			c.Nondeterministic = true
		case "virtual":
			c.Virtual = true
		default:
			s.Fatalf("unknown fact %q", fact)
		}
	}
	return c
}

func (s *scan) index(text string, valid bool) catalog.Index {
	text, predicate, _ := strings.Cut(text, " WHERE ")
	words := strings.SplitN(text, " ", 3)
	index := catalog.Index{Name: words[0], Method: words[1], Predicate: predicate, Valid: valid}
	for expression := range strings.SplitSeq(words[2], ", ") {
		index.Keys = append(index.Keys, catalog.Key{Expression: expression})
	}
	return index
}

func (s *scan) parse(text string) sqltree.SortKey {
	key, err := sqltree.ParseExpression(text)
	if err != nil {
		s.Fatalf("%s: %v", text, err)
	}
	return key
}

func (s *scan) number(text string) float64 {
	number, err := strconv.ParseFloat(text, 64)
	if err != nil {
		s.Fatalf("%v", err)
	}
	return number
}
