package framing

import (
	"bytes"
	"slices"
	"strconv"

	"example.com/hotleaf/plan/lazyregexp"
)

// numberPattern finds a row's number, as editors, grids, nl and grep -n put it.
var numberPattern = lazyregexp.New(`^[ |│]*(\d{1,9})(?: *[|│]|[.:),;\t]|\b)`)

// dropNumbers removes the numbers from each run of lines that count up and hold a plan.
func dropNumbers(lines []line) {
	for start := 0; start < len(lines); {
		run := lines[start : start+numberedRun(lines[start:])]
		if slices.ContainsFunc(run, func(l line) bool { return HasPlanSign(l.text) }) {
			dropRunNumbers(run)
		}
		start += max(1, len(run))
	}
}

// numberedRun returns how many lines count up from the first. One alone must be the first of its text.
func numberedRun(lines []line) (length int) {
	last, numbered := 0, 0
	for i, l := range lines {
		if i > 0 && l.blank() {
			continue
		}
		number, ok := numberOf(l.text)
		if !ok || i > 0 && number != last+1 {
			break
		}
		last, numbered, length = number, numbered+1, i+1
	}
	if numbered == 1 && (last > 1 || lines[0].number > 2) {
		return 0
	}
	return length
}

func numberOf(text []byte) (int, bool) {
	if rest := bytes.TrimLeft(text, " |│"); len(rest) == 0 || rest[0] < '0' || rest[0] > '9' {
		return 0, false
	}
	match := numberPattern().FindSubmatch(text)
	if match == nil {
		return 0, false
	}
	number, err := strconv.Atoi(string(match[1]))
	return number, err == nil
}

// dropRunNumbers keeps the indentation, also where short numbers are padded on their right to make a column.
// The server indents by twos, so padding shows as an odd step from one line to the next.
func dropRunNumbers(run []line) {
	padded, widest, lastWidth, lastIndent := false, 0, 0, 0
	for _, l := range run {
		width := len(numberPattern().Find(l.text))
		if rest := l.text[width:]; filled(rest) {
			indent := len(rest) - len(trimLeft(rest))
			padded = padded || lastWidth > 0 && width == lastWidth+1 && (indent-lastIndent)%2 != 0
			widest, lastWidth, lastIndent = max(widest, width), width, indent
		}
	}
	for i, l := range run {
		width := len(numberPattern().Find(l.text))
		for padded && width < min(widest, len(l.text)) && l.text[width] == ' ' {
			width++
		}
		run[i].text = l.text[width:]
	}
}
