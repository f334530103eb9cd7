package widget

import (
	"strings"

	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/ui/internal/draw"
)

// gutter is the width of a line number.
const gutter = 5

// tonesOf returns the tone of each byte of SQL. What does not scan stays plain.
func tonesOf(sql string) []draw.Tone {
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
	return tones
}

// Highlight colours SQL, one Line for each of its lines.
func Highlight(sql string) []draw.Line {
	tones := tonesOf(sql)
	lines, start := []draw.Line{nil}, 0
	for i := 0; i <= len(sql); i++ {
		if i < len(sql) && sql[i] != '\n' && tones[i] == tones[start] {
			continue
		}
		if start < i {
			lines[len(lines)-1] = lines[len(lines)-1].Add(tones[start], strings.ReplaceAll(sql[start:i], "\t", tab))
		}
		start = i
		if i < len(sql) && sql[i] == '\n' {
			lines, start = append(lines, nil), i+1
		}
	}
	return lines
}
