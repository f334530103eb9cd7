package tune

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/samerows"
)

const longestLabel = 110

// Ranking lists every fix, the best first. Below the table's heading are the reasons that a cell has no room for.
func (r *Result) Ranking() doc.Block {
	block := doc.Block{Heading: "Every cure, the best first"}
	block.Table = &doc.Table{Columns: doc.Columns(">#", "result", "cure", "?>blocks", "?>time", "?rows", "?>size", "?>built in")}
	for i := range r.candidates {
		c, number := &r.candidates[i], strconv.Itoa(i+1)
		_, after := c.blocks()
		rows, size := doc.Text(doc.Unmeasured), doc.Text(doc.Unmeasured)
		if c.fix.Query != "" && c.state != waiting {
			rows = c.rows.Word()
		}
		if c.bytes() > 0 {
			size = doc.Size(c.bytes())
		}
		block.Table.Add(doc.Text(number), c.result(), doc.Text(c.label()), doc.Count(after), doc.Duration(c.elapsedMS()), rows, size, doc.Duration(c.tookMS()))
		hasReason := c.state == failed || c.after != nil && c.why() != ""
		if i > 0 && hasReason && !isTimeout(c.err) {
			block.Lines = append(block.Lines, "Cure "+number+": "+c.why()+".")
		}
		if r.hasFix && c.isFarQuickerThan(r.best()) {
			block.Lines = append(block.Lines, fmt.Sprintf("Cure %s took %s, against %s for the first. Repeat with --runs to be sure of that.",
				number, units.MS(c.elapsedMS().Value), units.MS(r.best().elapsedMS().Value)))
		}
	}
	return block
}

// label says in a few words what a candidate does.
func (c *candidate) label() string {
	var parts []string
	if c.fix.Query != "" && c.own {
		parts = append(parts, "your rewrite")
	} else if c.fix.Query != "" {
		parts = append(parts, "rewrite")
	}
	indexes := c.indexes()
	for _, index := range indexes {
		kind := "index"
		if c.own && !c.derived {
			kind = "your index"
		}
		parts = append(parts, kind+" on "+index.Table+" "+index.Definition)
	}
	if sql := c.fix.SQL(); len(indexes) == 0 && sql != "" {
		parts = append(parts, strings.TrimSuffix(sql, ";"))
	}
	if settings := (&advice.Fix{Settings: c.fix.Settings}).SQL(); len(indexes) > 0 && settings != "" {
		parts = append(parts, strings.TrimSuffix(settings, ";"))
	}
	label := strings.Join(parts, " + ")
	if label == "rewrite" {
		label += ": " + c.title
	}
	return units.Clip(sqltext.OneLine(label), longestLabel)
}

func (c *candidate) elapsedMS() plan.Figure {
	if c.after == nil || !c.after.Plan.Analyzed {
		return plan.Figure{}
	}
	return report.ElapsedMS(c.after.Plan)
}

func (c *candidate) isFarQuickerThan(other *candidate) bool {
	const far, leastMS = 4, 20
	return c.state == measured && c.helps() && other.elapsedMS().Value >= far*c.elapsedMS().Value+leastMS
}

func (c *candidate) isRefuted() bool { return c.rows.Outcome == samerows.Different }

// result says in a few words what came of a candidate.
func (c *candidate) result() doc.Cell {
	switch {
	case c.state == waiting:
		return doc.Text("waiting")
	case c.state == skipped:
		return doc.Text("not tried")
	case isTimeout(c.err):
		return doc.Cell{Text: "timed out", Mood: doc.Bad}
	case c.state == failed:
		return doc.Cell{Text: "failed", Mood: doc.Bad}
	case c.isRefuted():
		return c.rows.Word()
	case !c.rowsAllow():
		return doc.Text("rows in doubt")
	case c.state == untried:
		return doc.Text("likely, not measured")
	}
	cell := c.gain().cell()
	if c.state == estimated {
		cell.Text += ", estimated"
	}
	if c.helps() && c.hurts() {
		cell.Text += ", not for all values"
	}
	return cell
}

func (g gain) cell() doc.Cell {
	words := map[string][2]string{ofBlocks: {"fewer blocks", "more blocks"}, ofTime: {"faster", "slower"}, ofCost: {"cheaper", "dearer"}}[g.of]
	switch {
	case g.factor >= leastGain:
		return doc.Cell{Text: units.Ratio(g.factor) + " " + words[0], Mood: doc.Good}
	case g.factor <= 1/leastGain:
		return doc.Cell{Text: units.Ratio(1/g.factor) + " " + words[1], Mood: doc.Bad}
	default:
		return doc.Text(fmt.Sprintf("gain under %gx", leastGain))
	}
}

// why gives the reason behind a result, if that needs one.
func (c *candidate) why() string {
	timeout, timedOut := errors.AsType[*db.TimeoutError](c.err)
	switch {
	case timedOut:
		return "it was stopped after " + units.MS(timeout.After.Seconds()*1000)
	case c.err != nil:
		sentence, _, _ := strings.Cut(c.err.Error(), "\n") // an excerpt of the SQL may follow
		return strings.TrimSuffix(sentence, ".")
	case c.fix.Query != "" && c.rows.Outcome != samerows.Same && c.rows.Reason != "":
		return c.rows.Why()
	case c.state == untried || c.state == skipped:
		return c.reason
	default:
		return ""
	}
}
