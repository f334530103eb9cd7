package report

import (
	"slices"
	"strconv"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/units"
)

// wholePlanBlock lists what stands beside the tree, such as settings, JIT and sections that hotleaf
// does not know, and the root's I/O, the WAL and the workers. Zero counters are left out.
func wholePlanBlock(p *plan.Plan) doc.Block {
	block := doc.Block{Heading: "The whole plan", Folded: true}
	add := func(f plan.Field) {
		f = withoutZeros(f)
		if f.String() == "" {
			return
		}
		line := units.Clip(f.Key+": "+f.String(), 400)
		if (f.Key == "JIT" || plan.IsIOTime(f.Key)) && p.Processes() > 1 {
			line += " (summed over processes)"
		}
		block.Lines = append(block.Lines, line)
	}
	for _, f := range p.Fields {
		switch f.Key {
		case "Planning Time", "Execution Time", "Total Runtime", "Duration", "Query Identifier":
		case plan.SuppliedAdvice, plan.GeneratedAdvice:
			add(plan.Field{Key: f.Key, Value: strings.Join(strings.Fields(f.Value), " ")})
		default:
			add(f)
		}
	}
	for _, f := range p.Root.Fields {
		if plan.IsIOTime(f.Key) {
			add(f)
		}
	}
	for _, f := range totalWAL(p) {
		add(f)
	}
	for _, n := range p.Nodes {
		if launched := n.Fields.Text("Workers Launched"); n.IsGather() && launched != "" && len(block.Lines) < 40 {
			add(plan.Field{Key: "Workers of " + n.Title(), Value: launched + " launched of " + n.Fields.Text("Workers Planned") + " planned"})
		}
	}
	if block.Lines == nil {
		return doc.Block{}
	}
	return block
}

// totalWAL adds to the root's counts those of each writing CTE that nothing reads, which runs after the root has ended.
func totalWAL(p *plan.Plan) (total plan.Fields) {
	for _, n := range p.Nodes {
		runsAfterRoot := n.IsCTE() && len(n.PaidBy) == 0
		if n != p.Root && !runsAfterRoot {
			continue
		}
		for _, f := range n.Fields {
			if !strings.HasPrefix(f.Key, "WAL ") {
				continue
			}
			at := slices.IndexFunc(total, func(sum plan.Field) bool { return sum.Key == f.Key })
			if at < 0 {
				total = append(total, f)
			} else {
				total[at].Value = strconv.FormatFloat(total.Number(f.Key).Value+n.Fields.Number(f.Key).Value, 'f', -1, 64)
			}
		}
	}
	return total
}

func withoutZeros(f plan.Field) plan.Field {
	kept := plan.Field{Key: f.Key}
	if number, err := strconv.ParseFloat(f.Value, 64); err != nil || number != 0 {
		kept.Value = f.Value
	}
	for _, item := range f.Items {
		item = withoutZeros(item)
		if item.String() != "" {
			kept.Items = append(kept.Items, item)
		}
	}
	return kept
}
