package report_test

import (
	"html"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/plantest"
	"example.com/hotleaf/plan/report"
)

func pageOf(t plantest.Failer, p *plan.Plan) string {
	t.Helper()
	return write(t, report.Plan("title", analysis.Of(p, catalog.Catalog{})), doc.FormatHTML)
}

func TestNoTextOfADocumentBecomesMarkup(t *testing.T) {
	const text = `"'></title></pre><x-evil a=b>&lt;`
	cells := doc.Figures{Cells: []doc.Cell{doc.Text(text)}}
	leaf := &doc.Branch{Name: text, Target: text, About: text, Remarks: []doc.Remark{{Text: text}}, Own: cells, Whole: cells}
	parent := *leaf
	parent.Children = []*doc.Branch{leaf}
	graphics := doc.Graphics{
		Tree:     &doc.Tree{Columns: doc.Columns(text), BarsOf: text, Root: &parent},
		HeatMaps: []doc.HeatMap{{Title: text, Rows: []doc.HeatRow{{Name: text, Tiles: []doc.Tile{{Label: text, About: text}}}}}},
	}
	table := doc.Table{Columns: doc.Columns(text), Rows: [][]doc.Cell{cells.Cells}}
	drawn := table
	drawn.Drawn = true
	page := write(t, doc.Document{
		{Heading: text, Lines: []string{text + "\x1b\u202e"}, Warnings: []string{text}, Changes: []string{"+ " + text}, Code: text, Table: &table},
		{Heading: text, Folded: true, Table: &drawn},
		{Heading: text, Graphics: func() doc.Graphics { return graphics }},
	}, doc.FormatHTML)
	if strings.Contains(page, "<x-evil") || strings.Contains(page, `"'>`) || strings.ContainsAny(page, "\x1b\u202e") {
		t.Errorf("text became markup:\n%s", page)
	}
	const places = 29
	if got := strings.Count(html.UnescapeString(page), text); got != places {
		t.Errorf("the text reads as it was written in %d places, want %d", got, places)
	}
}

func TestAPageOfTenThousandPartitionsMapsThemAllAndListsTheCostliest(t *testing.T) {
	page := pageOf(t, plantest.Parse(t, string(plantest.BigAppend(10_000, "json"))))
	tiles, rows := strings.Count(page, `<span class="heat`), strings.Count(page, `class="row`)
	if tiles != 10_000 || rows > 1_500 || len(page) > 2<<20 || !strings.Contains(page, "more are not listed") {
		t.Errorf("%d tiles and %d rows in %d bytes", tiles, rows, len(page))
	}
}

func TestAnyPlanGivesAPageWhoseFoldsAllClose(t *testing.T) {
	plantest.Check(t, func(r *rapid.T) {
		page := pageOf(r, plantest.Damaged(r))
		if strings.Count(page, "<details") != strings.Count(page, "</details>") || strings.Contains(page, "ZgotmplZ") {
			r.Fatalf("%s", page)
		}
	})
}

// The types are those that explain.c names.
func TestEveryNodeTypeSaysWhatItDoesAndWhenItIsSlow(t *testing.T) {
	const types = "Result,ProjectSet,ModifyTable,Append,Merge Append,Recursive Union,BitmapAnd,BitmapOr,Nested Loop,Merge Join,Hash Join," +
		"Seq Scan,Sample Scan,Gather,Gather Merge,Index Scan,Index Only Scan,Bitmap Index Scan,Bitmap Heap Scan,Tid Scan,Tid Range Scan," +
		"Subquery Scan,Function Scan,Table Function Scan,Values Scan,CTE Scan,Named Tuplestore Scan,WorkTable Scan,Foreign Scan,Custom Scan," +
		"Materialize,Memoize,Sort,Incremental Sort,Group,Aggregate,HashAggregate,GroupAggregate,WindowAgg,Unique,SetOp,LockRows,Limit,Hash"
	whatAndWhen, seen := regexp.MustCompile(`^It [^.]+\. .*\b(slow|wasteful)\b.*\.$`), map[string]bool{}
	for name := range strings.SplitSeq(types, ",") {
		node := strings.Replace(name, "ModifyTable", "Update on t", 1)
		about := report.About(plantest.Parse(t, node+"  (cost=0.00..1.00 rows=1 width=4)").Root)
		if !whatAndWhen.MatchString(about) || seen[about] {
			t.Errorf("%s: %q", name, about)
		}
		seen[about] = true
	}
}
