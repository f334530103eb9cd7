package ui

import (
	"maps"
	"slices"
	"strings"

	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/lab"
	"example.com/hotleaf/ui/internal/draw"
)

// sqlScreen shows what was run: the query, its parameters, its settings and any notes.
type sqlScreen struct {
	pager
	run   *lab.Run
	width int
	lines []draw.Line
}

func newSQLScreen(m *model) screen { return &sqlScreen{run: m.run} }

func (s *sqlScreen) view(_ *model, width, height int) []draw.Line {
	if width != s.width {
		s.width, s.lines = width, sqlPage(s.run, width)
	}
	from, to := s.window(len(s.lines), height)
	return s.lines[from:to]
}

func sqlPage(run *lab.Run, width int) []draw.Line {
	lines := draw.Wrap(draw.Dim, " This plan came without its query.", width)
	if run.SQL != "" {
		lines = numbered(highlight(run.SQL), width)
	}
	for _, section := range []struct {
		title  string
		values map[string]string
	}{{"Parameters", run.Params}, {"Settings for this run", run.Settings}} {
		if len(section.values) > 0 {
			lines = append(lines, nil, draw.Rule(section.title, width))
		}
		for _, name := range slices.Sorted(maps.Keys(section.values)) {
			line := draw.Text(draw.Accent, " "+name+"  ")
			lines = append(lines, line.Fit(max(20, line.Width())).Join(valueLine(section.values[name])))
		}
	}
	if notes := slices.Concat(run.Notices, run.Plan.Warnings); len(notes) > 0 {
		lines = append(lines, nil, draw.Rule("Notes", width))
		lines = append(lines, draw.Indent(draw.Wrap(draw.Warn, strings.Join(notes, "\n"), width-2), 1)...)
	}
	return lines
}

func valueLine(value string) draw.Line {
	if commas := strings.Count(value, ","); commas > 7 && strings.HasPrefix(value, "{") {
		return draw.Text(draw.Dim, units.Count(commas+1)+" values  ").Add(draw.Plain, value)
	}
	return draw.Text(draw.Plain, value)
}

// highlight colours SQL, one Line for each of its lines. SQL that does not scan stays plain.
func highlight(sql string) []draw.Line {
	tones := make([]draw.Tone, len(sql))
	tokens, _ := sqltext.Tokens(sql)
	bound, _ := sqltext.Bind(sql, nil)
	paint := func(from, to int, tone draw.Tone) {
		for i := from; i < to; i++ {
			tones[i] = tone
		}
	}
	for _, t := range tokens {
		paint(t.Start, t.End, [...]draw.Tone{
			sqltext.Keyword: draw.Accent, sqltext.Literal: draw.Good, sqltext.Comment: draw.Dim, sqltext.Parameter: draw.Warn,
		}[t.Kind])
	}
	for _, use := range bound.Uses {
		paint(use.Start, use.End, draw.Warn)
	}
	lines, start := []draw.Line{nil}, 0
	for i := 0; i <= len(sql); i++ {
		if i < len(sql) && sql[i] != '\n' && tones[i] == tones[start] {
			continue
		}
		if start < i {
			lines[len(lines)-1] = lines[len(lines)-1].Add(tones[start], strings.ReplaceAll(sql[start:i], "\t", "    "))
		}
		if start = i; i < len(sql) && sql[i] == '\n' {
			lines, start = append(lines, nil), i+1
		}
	}
	return lines
}

// numbered adds line numbers, and folds long lines.
func numbered(code []draw.Line, width int) []draw.Line {
	const gutter = 5
	for len(code) > 1 && code[len(code)-1] == nil {
		code = code[:len(code)-1]
	}
	var lines []draw.Line
	for i, line := range code {
		number := draw.Text(draw.Dim, units.Count(i+1)+" ").FitRight(gutter)
		for _, part := range line.Fold(width - gutter) {
			lines, number = append(lines, number.Join(part)), draw.Space(gutter)
		}
	}
	return lines
}

func (s *sqlScreen) act(_ *model, a action) bool { return s.move(a, len(s.lines)) }

func (*sqlScreen) click(*model, int, int) {}

func (*sqlScreen) hints(m *model) []string {
	return append([]string{"↑↓", "scroll"}, m.changeHints()...)
}
