package advice_test

import (
	"encoding/json"
	"flag"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/explain"
)

var (
	record    = flag.Bool("record", false, "run the query of each case that has no plan, and keep its plan, catalog and findings")
	recordDSN = flag.String("dsn", "", "the database for -record (default: a new one, made by the case's setup)")
)

// record runs the case's query on a real server.
func (c caseFile) record(t *testing.T) {
	var config *pgx.ConnConfig
	if *recordDSN == "" {
		config = pgtest.Empty(t, c.section("setup"), flush, "VACUUM (ANALYZE)")
	} else {
		var err error
		if config, err = pgx.ParseConfig(*recordDSN); err != nil {
			t.Fatal(err)
		}
	}
	s, q := shopAt(t, config), query{sql: c.section("query"), set: c.section("settings")}
	s.explain(t, q, nil) // The first run warms the cache.
	p, known := s.explain(t, q, nil)
	if s.analyze(t, q).Rewritable {
		s.addForecasts(t, q, p, &known)
	}
	c.keep(t, p, known)
}

// keep writes a plan and its catalog into the case. A column's statistics would be most of the file,
// so they are dropped for a column that the plan only returns, and shortened where the advice stays the same.
func (c caseFile) keep(t *testing.T, p *plan.Plan, known catalog.Catalog) {
	const keptValues = 10
	lines, _ := explain.Lines(p, p.Root)
	c.setSection("plan", strings.Join(lines, "\n"))
	c.setCatalog(t, known)
	whole := c.advise(t)
	// The catalog always has the functions that TRIM and AT TIME ZONE stand for.
	if !specialSyntax.MatchString(c.section("plan")) {
		known.Server.Functions = slices.DeleteFunc(known.Server.Functions, func(f catalog.Function) bool { return !strings.Contains(c.section("plan"), f.Name) })
	}
	conditions := outputLine.ReplaceAllString(c.section("plan"), "")
	for _, table := range known.Tables {
		for i, column := range table.Columns {
			if column.Common == nil && column.Histogram == nil {
				continue
			}
			short := &table.Columns[i]
			short.Common, short.CommonShares, short.Histogram = nil, nil, nil
			if strings.Contains(conditions, column.Name) {
				common := min(keptValues, len(column.Common))
				short.Common, short.CommonShares = column.Common[:common], column.CommonShares[:common]
				for step := 0; step <= keptValues && column.Histogram != nil; step++ {
					short.Histogram = append(short.Histogram, column.Histogram[step*(len(column.Histogram)-1)/keptValues])
				}
			}
			c.setCatalog(t, known)
			if c.advise(t) != whole {
				*short = column
			}
		}
	}
	c.setCatalog(t, known)
}

var (
	specialSyntax = regexp.MustCompile(`TRIM|AT TIME ZONE|AT LOCAL`)
	outputLine    = regexp.MustCompile(`(?m)^ *Output: .*$`)
	// zeroMember matches a member of a JSON object that decoding would leave as it is. A "longest" of 0 differs from none.
	zeroMember = regexp.MustCompile(`"(\w+":(0|false|null|\[\])|(parent|bounds|predicate)":""),`)
	// nextObject matches the start of each object in a JSON array.
	nextObject = regexp.MustCompile(`(\},|":\[)(\{"\w+":)`)
)

func (c caseFile) setCatalog(t *testing.T, known catalog.Catalog) {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(known); err != nil {
		t.Fatal(err)
	}
	text := zeroMember.ReplaceAllStringFunc(out.String(), func(member string) string {
		if strings.HasPrefix(member, `"longest"`) {
			return member
		}
		return ""
	})
	c.setSection("catalog", nextObject.ReplaceAllString(text, "$1\n$2"))
}
