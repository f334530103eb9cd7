package activity

import (
	"cmp"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/units"
)

// ProblemsHeading is that of the block of problems.
const ProblemsHeading = "What is wrong now"

// mostProblems leaves room for what follows the problems on a screen.
const mostProblems = 12

// ProblemBlock leads with the worst problem, and has a row for each of the first Problems. It says what this role cannot see.
func (a *Activity) ProblemBlock() doc.Block {
	problems := a.Problems()
	block := doc.Block{Heading: ProblemsHeading, Lines: []string{a.allClear()}}
	if len(problems) > 0 {
		block.Lines[0] = problems[0].Advice()
		block.Table = a.problemTable(problems[:min(len(problems), mostProblems)])
	}
	if len(problems) > mostProblems {
		block.Heading += ": the first " + units.Count(mostProblems) + " of " + units.Count(len(problems))
	}
	block.Lines = append(block.Lines, a.blindSpots()...)
	return block
}

// allClear claims only what could be checked.
func (a *Activity) allClear() string {
	if len(a.blindSpots()) > 0 {
		return "No session is blocked, and this role can see nothing else that is wrong."
	}
	return "No session is blocked, no transaction is long, and nothing holds back VACUUM."
}

func (a *Activity) blindSpots() (lines []string) {
	hidden := len(lists.Filter(a.Sessions, func(s *Session) bool { return s.Hidden }))
	if hidden > 0 {
		lines = append(lines, "This role cannot see the statements and times of "+units.Plural(hidden, "other session")+" with an open transaction. To see them, this role needs pg_read_all_stats.")
	}
	if a.holdersFault != nil {
		lines = append(lines, "hotleaf could not check whether anything holds back VACUUM: "+a.holdersFault.Error())
	}
	return lines
}

var holderNouns = map[string]string{catalog.ReplicationSlot: "slot", catalog.Standby: "standby", catalog.PreparedTransaction: "prepared"}

func (a *Activity) problemTable(problems []Problem) *doc.Table {
	table := &doc.Table{Columns: doc.Columns("who", "problem", ">for", "?application", "?client", "?>xmin age", "detail")}
	for _, p := range problems {
		who, detail, application, client := cmp.Or(holderNouns[p.kind], "session")+" "+p.name, p.remedy, "", ""
		if s := p.Session; s != nil && s.PID == 0 {
			who = s.State
		} else if s != nil {
			detail, application, client = a.statement(s), a.masked(s.Application), a.masked(s.Client)
		}
		if p.kind == blocked {
			detail = p.Session.waitInWords() + ": " + detail
		}
		table.Add(doc.Text(who), doc.Cell{Text: p.what, Mood: doc.Bad}, doc.Duration(p.ms), doc.Text(application), doc.Text(client), doc.Count(p.xminAge()), doc.Text(detail))
	}
	return table
}

func (p Problem) xminAge() plan.Figure { return plan.Figure{Value: float64(p.age), Known: p.age > 0} }

func (p Problem) json(o doc.Object) {
	o.Text("kind", p.kind)
	o.Text("name", p.name)
	o.Figure("ms", p.ms)
	o.Figure("xmin_age", p.xminAge())
	o.Text("message", p.Advice())
}
