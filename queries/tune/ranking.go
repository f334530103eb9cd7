package tune

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/samerows"
)

// Ranking lists every fix, the best first. Below the table's heading are the reasons that a cell has no room for.
func (r *Result) Ranking() doc.Block {
	block := doc.Block{Heading: "Every fix, the best first"}
	block.Table = &doc.Table{Columns: doc.Columns(">#", "result", "fix", "?>buffers", "?>time", "?rows", "?>size", "?>built in")}
	listed := r.listed()
	for i, label := range distinctLabels(listed) {
		c, number := &listed[i], strconv.Itoa(i+1)
		_, after := c.blocks()
		rows, size := doc.Text(doc.Unmeasured), doc.Text(doc.Unmeasured)
		if c.fix.Query != "" && c.state != waiting && !c.rowsWereNotCompared() {
			rows = c.rows.Word()
		}
		if c.bytes() > 0 {
			size = doc.Size(c.bytes())
		}
		block.Table.Add(doc.Text(number), c.result(), doc.Text(label), doc.Count(after), doc.Duration(c.elapsedMS()), rows, size, doc.Duration(c.tookMS()))
		hasReason := c.state == failed || c.after != nil && c.why() != ""
		isInVerdict := i == 0 && !r.foundNothing()
		if !isInVerdict && hasReason && !db.IsTimeout(c.err) {
			block.Lines = append(block.Lines, "Fix "+number+": "+c.why()+".")
		}
		if r.hasFix && c.isFarQuickerThan(r.best()) {
			block.Lines = append(block.Lines, fmt.Sprintf("With fix %s the query took %s, and with the first fix it took %s. To confirm the difference, measure more runs with --runs.",
				number, units.MS(c.elapsedMS().Value), units.MS(r.best().elapsedMS().Value)))
		}
	}
	block.Lines = append(block.Lines, summaryLines(r.candidates[len(listed):])...)
	return block
}

// listed returns the candidates that have a row in the Ranking. The others come last.
func (r *Result) listed() []candidate {
	end := slices.IndexFunc(r.candidates, func(c candidate) bool { return c.hasNoRow() })
	if end < 0 {
		return r.candidates
	}
	return r.candidates[:end]
}

// summaryLines gives one line to the guesses that left the plan as it was, and one to the planner settings that did not help.
func summaryLines(unlisted []candidate) (lines []string) {
	const mostNamed = 6
	var kinds, settings []string
	for _, c := range unlisted {
		if c.isPlannerSetting {
			settings = append(settings, c.settingName())
		} else if !slices.Contains(kinds, c.kind()) {
			kinds = append(kinds, c.kind())
		}
	}
	if count := len(unlisted) - len(settings); count > 0 {
		lines = append(lines, fmt.Sprintf("Other fixes that did not change the plan, and so were not run: %d (%s).", count, strings.Join(kinds, ", ")))
	}
	if settings != nil {
		lines = append(lines, "Planner settings that did not help: "+units.List(settings, mostNamed)+".")
	}
	return lines
}

// rowsWereNotCompared reports whether a rewrite gained too little for its rows to be worth comparing.
func (c *candidate) rowsWereNotCompared() bool {
	return c.isGuess && c.rows.Outcome == samerows.Unknown && c.rows.Reason == ""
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
	case c.state == unchanged:
		return doc.Text("same plan, not run")
	case db.IsTimeout(c.err):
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
	if cell.Mood == doc.Good && !c.helps() {
		cell = doc.Text(c.tooLittle(cell.Text))
	}
	if c.state == estimated {
		cell.Text += ", estimated"
	}
	if c.helps() && c.hurts() {
		cell.Text += ", worse for some values"
	}
	return cell
}

// tooLittle words the gain of a guess that falls short, either by itself or beside the fix that it builds on.
func (c *candidate) tooLittle(gained string) string {
	if c.base != nil && c.base.helps() {
		return "adds too little"
	}
	return "only " + gained
}

func (g gain) cell() doc.Cell {
	words := map[string][2]string{ofBlocks: {"fewer buffers", "more buffers"}, ofTime: {"faster", "slower"}, ofCost: {"cheaper", "costlier"}}[g.of]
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
		return firstLine(c.err)
	case c.fix.Query != "" && c.rows.Outcome != samerows.Same && c.rows.Reason != "":
		return c.rows.Why()
	case c.state == untried || c.state == skipped:
		return c.reason
	default:
		return ""
	}
}

// firstLine returns an error without the excerpt of SQL that may follow it, and without its full stop.
func firstLine(err error) string {
	sentence, _, _ := strings.Cut(err.Error(), "\n")
	return strings.TrimSuffix(sentence, ".")
}
