package engine_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
)

var twoRounds = []request.Request{
	{Warmups: 1, Runs: 2, Settings: map[string]string{"work_mem": "1MB"}},
	{Settings: map[string]string{"work_mem": "2MB"}},
}

func shopSides(t *testing.T) []engine.Side {
	return []engine.Side{
		{Query: ask(t, "all", "SELECT * FROM orders WHERE shop = @shop").Query},
		{Query: ask(t, "some", "SELECT * FROM orders WHERE shop = @shop LIMIT 1").Query},
		{Query: ask(t, "broken", "SELECT 1 / (id - 1) FROM orders").Query},
	}
}

func TestAComparisonShowsOnlyWhatItsWorkloadAdds(t *testing.T) {
	c, err := newEngine(t).Compare(t.Context(), twoRounds, shopSides(t), engine.Silent)
	if err != nil {
		t.Fatal(err)
	}
	plain := c.Document(engine.Columns{})
	var rows []string
	for _, row := range plain[0].Table.Rows[:3] {
		verdict, _, _ := strings.Cut(row[3].Text, ";")
		rows = append(rows, row[0].Text+": "+verdict+", n "+row[6].Text)
	}
	if want := []string{"all: baseline, n 2", "some: ✗ cut short, n 2", "broken: error, n 0"}; !slices.Equal(rows, want) {
		t.Errorf("got %q, want %q", rows, want)
	}
	warnings := strings.Join(plain[1].Warnings, "\n")
	for _, want := range []string{"some at 2MB returns wrong results (cut short)", "broken: ", "division by zero", "fewer than 5 runs"} {
		if !strings.Contains(warnings, want) {
			t.Errorf("no %q in:\n%s", want, warnings)
		}
	}

	more := engine.Columns{Round: "memory", Titles: []string{"failed"}, Cells: func(*engine.Cell) []doc.Cell { return []doc.Cell{doc.Text("?")} }}
	wide := c.Document(more)[0].Table
	last := len(plain[0].Table.Columns) + 1
	if wide.Columns[0].Title != "memory" || wide.Columns[last].Title != "failed" || wide.Rows[3][0].Text != "2MB" || wide.Rows[3][last].Text != "?" {
		t.Errorf("columns %v, row %v", wide.Columns, wide.Rows[3])
	}
}

func TestAStoppedComparisonKeepsItsWholeRounds(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	c, err := newEngine(t).Compare(ctx, twoRounds, shopSides(t), func(p engine.Progress) {
		if strings.Contains(p.Step, "2MB") {
			stop()
		}
	})
	if !errors.Is(err, context.Canceled) || len(c.Cells) != 3 || !strings.Contains(c.Document(engine.Columns{})[1].Warnings[0], "was stopped") {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestPlanningCountsWhereItOutweighsExecution(t *testing.T) {
	// The planner works out the constant, so both sides run the same plan.
	sides := []engine.Side{
		{Query: ask(t, "folded", "SELECT length(repeat('x', 20000000))").Query},
		{Query: ask(t, "plain", "SELECT 20000000").Query},
	}
	c, err := newEngine(t).Compare(t.Context(), []request.Request{{Runs: 7}}, sides, engine.Silent)
	if err != nil {
		t.Fatal(err)
	}
	block := c.Document(engine.Columns{})[0]
	if verdict := block.Table.Rows[1][3].Text; !strings.HasSuffix(verdict, "faster") || !strings.Contains(block.Lines[1], "count planning") {
		t.Errorf("the verdict is %q, under %q", verdict, block.Lines)
	}
	if median, planning := block.Table.Rows[0][1].Number, block.Table.Rows[0][8].Number; median.Value < planning.Value {
		t.Errorf("the time that is shown, %v, leaves out the planning, %v", median, planning)
	}
}
