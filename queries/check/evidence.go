package check

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/queries/workload"
)

// mostCauses is how many causes the evidence for one query names.
const mostCauses = 5

// evidence says what changed, shows the plan's diff, and gives the fix for a finding that is new.
func (row *Row) evidence() doc.Document {
	head := doc.Block{Heading: row.Name + ": " + row.Verdict}
	if row.Err != nil {
		message, excerpt, _ := strings.Cut(row.Err.Error(), "\n")
		head.Lines, head.Code = []string{message}, excerpt
	}
	for _, sentence := range slices.Concat(row.changes, row.reasons) {
		if row.Err == nil && !slices.Contains(head.Lines, sentence+".") {
			head.Lines = append(head.Lines, sentence+".")
		}
	}
	if row.Unrun != nil {
		head.Lines = append(head.Lines, "It was only planned: "+workload.Brief(row.Unrun)+".")
	}
	head.Lines = slices.Concat(head.Lines, row.causes().Sentences(mostCauses), row.otherChanges())
	head.Changes = row.planDiff()
	if row.Verdict == Worse && head.Changes == nil {
		head.Lines = append(head.Lines, "Its plan has the same nodes as in the baseline.")
	}
	if row.was != nil && row.Measured() && row.was.Buffers != nil {
		head.Table = row.accessTable()
	}
	d := doc.Document{head}
	for _, f := range row.Findings() {
		if row.was != nil && slices.Contains(row.was.Findings, findingName(f)) {
			continue
		}
		block := doc.Block{Lines: []string{title(f) + ". " + f.Message}}
		if f.Fix != nil {
			block.Lines = append(block.Lines, "This fix is "+f.Fix.Certainty+", not measured:")
			block.Code = strings.TrimSpace(f.Fix.SQL() + "\n" + f.Fix.Query)
		}
		d = append(d, block)
	}
	return d
}

func (row *Row) planDiff() []string {
	if row.was == nil || row.now == nil || row.was.Plan == row.now.Plan {
		return nil
	}
	return report.LineChanges(row.was.Plan, row.now.Plan)
}

// accessTable lists the ways of reading a table whose buffers have moved, the furthest first.
func (row *Row) accessTable() *doc.Table {
	was, now := row.was.Access, row.now.Access
	moved := func(name string) int64 { return max(now[name]-was[name], was[name]-now[name]) }
	both := maps.Clone(now)
	maps.Copy(both, was)
	names := slices.SortedFunc(maps.Keys(both), func(a, b string) int { return cmp.Or(cmp.Compare(moved(b), moved(a)), cmp.Compare(a, b)) })
	table := &doc.Table{Columns: doc.Columns("access", ">was", ">buffers")}
	cell := func(access map[string]int64, name string) doc.Cell {
		blocks, has := access[name]
		return doc.Count(plan.Figure{Value: float64(blocks), Known: has})
	}
	for _, name := range names {
		if moved(name) > 0 {
			table.Add(doc.Text(name), cell(was, name), cell(now, name))
		}
	}
	if table.Rows == nil {
		return nil
	}
	return table
}
