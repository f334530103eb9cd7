// Package clip copies parts of a run to the clipboard, and writes its report to a file. The terminal does the copying, so it works over ssh.
package clip

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/explain"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/queries/lab"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
	"example.com/hotleaf/ui/internal/widget"
)

// New adds the commands.
func New(host screen.Host) screen.Spec {
	return screen.Spec{Commands: []screen.Command{
		{Key: key.Copy, Help: "Copy the fix, the node, the plan or the report", Do: func() { ask(host) }},
		{Key: key.Report, Help: "Write the report, with any measured fix, to a new HTML file", Hint: "report", Do: func() { writeReport(host) }},
	}}
}

// A part is something to copy. Its text is made only when it is chosen.
type part struct {
	lab.Choice
	text func() string
}

func ask(host screen.Host) {
	front := host.Front()
	parts := slices.Concat(ofScreen(front), ofFix(front, host.Session()), ofRun(host.Session()))
	if len(parts) == 0 {
		host.Say("There is nothing to copy yet.")
		return
	}
	choices := make([]lab.Choice, len(parts))
	for i, p := range parts {
		choices[i] = p.Choice
	}
	names := lab.Names(choices)
	picker := widget.NewPicker("Copy", choices, "", func(name string) error {
		screen.Copy(host, name, parts[slices.Index(names, name)].text())
		return nil
	})
	picker.Selected = max(0, slices.Index(names, front.Copies))
	host.Open(picker)
}

// ofScreen offers a screen that is a report of its own.
func ofScreen(front screen.Front) []part {
	d := screenReport(front)
	if d == nil {
		return nil
	}
	return []part{{lab.Choice{Name: "screen", Description: front.Title + ", as Markdown"}, func() string { return markdown(d) }}}
}

// ofFix offers the fix that is on the screen: the best of a search, or else that of a finding.
func ofFix(front screen.Front, s *screen.Session) []part {
	var fix *advice.Fix
	description := "The best fix that the search found"
	if front.Copies == screen.CopyReport {
		if trials := s.Trials(); trials != nil {
			fix = trials[0].BestFix()
		}
	} else if f, ok := findingToFix(s); ok {
		fix, description = f.Fix, "For: "+f.Title
	}
	if fix == nil {
		return nil
	}
	parts := []part{{lab.Choice{Name: screen.CopyFix, Description: description}, func() string { return strings.TrimSpace(fix.SQL()+"\n"+fix.Query) + "\n" }}}
	if fix.Script != "" {
		parts = append(parts, part{lab.Choice{Name: "script", Description: "The same fix with the least locking, for a live database"}, func() string { return fix.Script }})
	}
	return parts
}

func ofRun(s *screen.Session) (parts []part) {
	run := s.Run
	if run == nil {
		return nil
	}
	add := func(name, description string, text func() string) {
		parts = append(parts, part{lab.Choice{Name: name, Description: description}, text})
	}
	explained := func(from *plan.Node) func() string {
		return func() string {
			lines, _ := explain.Lines(run.Plan, from)
			return strings.Join(lines, "\n") + "\n"
		}
	}
	add(screen.CopyNode, report.NodeName(run.Analysis, s.Selected)+", with all below it", explained(s.Selected))
	add(screen.CopyPlan, "The whole plan, as PostgreSQL prints it", explained(run.Plan.Root))
	add(screen.CopyReport, "The verdict, the fixes, the query and the tree, as Markdown", func() string { return markdown(runReport(s)) })
	if run.SQL != "" {
		add(screen.CopyQuery, "The SQL", func() string { return run.SQL })
	}
	return parts
}

// findingToFix returns the finding that is being read, or that of the selected node, or else the first with a fix.
func findingToFix(s *screen.Session) (advice.Finding, bool) {
	if s.Run == nil {
		return advice.Finding{}, false
	}
	fixable := slices.DeleteFunc(slices.Clone(s.Run.Findings), func(f advice.Finding) bool { return f.Fix == nil })
	if len(fixable) == 0 {
		return advice.Finding{}, false
	}
	at := slices.IndexFunc(fixable, func(f advice.Finding) bool { return f.Node == s.Selected && f.Fix == s.SelectedFix })
	if at < 0 {
		at = slices.IndexFunc(fixable, func(f advice.Finding) bool { return f.Node == s.Selected })
	}
	return fixable[max(0, at)], true
}

func markdown(d doc.Document) string {
	var text strings.Builder
	_ = d.Write(&text, doc.FormatMarkdown) // a builder takes anything
	return text.String()
}
