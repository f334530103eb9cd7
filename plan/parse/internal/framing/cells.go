package framing

import (
	"bytes"
	"slices"

	"example.com/hotleaf/plan/lazyregexp"
)

var (
	structuredPattern = lazyregexp.New(`^(\[\s*(\{|$)|\{\s*("|$)|- Plan:|<explain)`)
	bareKeyPattern    = lazyregexp.New(`^[\[{ ]*"[^"]+" ?:`)
	firstCellPattern  = lazyregexp.New(`^("([^"]|"")*"|[^,"]*),`)
	guardedPattern    = lazyregexp.New(`^'( *->|- |  )`)
)

// dropEmptyColumns removes the separators that a spreadsheet puts before or after every row.
func (b *block) dropEmptyColumns() {
	rows := count(b.lines, filled)
	before := count(b.lines, func(t []byte) bool { return startsIn(t, ",;") }) == rows
	after := count(b.lines, func(t []byte) bool { return endsIn(t, separators) }) == rows
	for i := range b.lines {
		text := &b.lines[i].text
		if before {
			*text = bytes.TrimLeft(*text, ",;")
		}
		if after || !filled(bytes.Trim(*text, ",;")) && len(*text) > 1 {
			*text = bytes.TrimRight(*text, separators)
		}
	}
}

// dropOtherColumns keeps the first column of a sheet that has notes beside the plan.
// Its heading looks like a row of psql's expanded CSV, but the rows below have no label.
func (b *block) dropOtherColumns() bool {
	heading, rows := b.lines[0].text, b.lines[1:]
	others, isCSV := bytes.CutPrefix(heading, []byte(columnName+","))
	namesOtherColumns := isCSV && !HasPlanSign(others) && paired(others, '"')
	if !namesOtherColumns || count(rows, isLabelled) > 0 || count(rows, firstCellPattern().Match) == 0 {
		return false
	}
	for i, l := range rows {
		if cell := firstCellPattern().FindSubmatch(l.text); cell != nil {
			rows[i].text = cell[1]
		}
	}
	b.lines, b.expanded = rows, false
	return true
}

// unquote removes the quotes around cells. Old versions of pgAdmin do not double the quotes
// within a cell, so a CSV reader will not do: they are halved only if all come in pairs.
func (b *block) unquote() {
	quote := byte('"')
	if 4*count(b.lines, func(t []byte) bool { return hasPrefix(trimLeft(t), "'") && endsIn(t, "'") }) > 3*count(b.lines, filled) {
		quote = '\''
	}
	var cells [][]line
	opened := false
	for i := 0; i < len(b.lines); i++ {
		text := trimLeft(b.lines[i].text)
		opened = opened || structuredPattern().Match(text)
		if opened && bareKeyPattern().Match(text) {
			break // from here on the quotes are the plan's own
		}
		if cell := b.cellAt(i, quote); cell != nil {
			cells = append(cells, cell)
			i += len(cell) - 1
		}
	}
	for _, cell := range cells {
		if count(cell, func(t []byte) bool { return !paired(t, quote) }) > 0 {
			return
		}
	}
	for _, cell := range cells {
		for i := range cell {
			cell[i].text = replace(cell[i].text, string([]byte{quote, quote}), string(quote))
		}
	}
}

// cellAt returns the lines of the quoted cell that starts at line i, without its outer quotes.
func (b *block) cellAt(i int, quote byte) []line {
	text, opened := cutFirst(b.lines[i].text, string(quote))
	if !opened {
		return nil
	}
	if inner, closed := cutClosing(text, quote); closed {
		b.lines[i].text = inner
		return b.lines[i : i+1]
	}
	startsDocument := structuredPattern().Match(bytes.TrimPrefix(text, []byte("'")))
	underCSVHeading := b.headed && !b.ruled
	startsTextPlan := paired(text, quote) && (HasPlanSign(text) || underCSVHeading)
	if !startsDocument && !startsTextPlan {
		return nil
	}
	closer := map[string]string{"[": "]", "{": "}"}[string(bytes.TrimSpace(text))]
	cell := b.lines[i:]
	cell[0].text = text
	end := 1 + slices.IndexFunc(cell[1:], func(l line) bool {
		inner, closed := cutClosing(l.text, quote)
		if closer != "" {
			return closed && string(bytes.TrimSpace(inner)) == closer
		}
		return closed && paired(inner, quote)
	})
	if end == 0 {
		return cell // cut off, which the plan's reader will report
	}
	cell[end].text, _ = cutClosing(cell[end].text, quote)
	return cell[:end+1]
}

func cutClosing(text []byte, quote byte) ([]byte, bool) {
	return bytes.CutSuffix(bytes.TrimRight(text, " "+separators), []byte{quote})
}

func paired(text []byte, quote byte) bool {
	return bytes.Count(text, []byte{quote}) == 2*bytes.Count(text, []byte{quote, quote})
}

// dropApostrophes removes what a spreadsheet puts before a row that would pass for a formula.
func (b *block) dropApostrophes() {
	all := count(b.lines, func(t []byte) bool { return hasPrefix(t, "'") }) == count(b.lines, filled)
	for i, l := range b.lines {
		if hasPrefix(l.text, "'") && (all || guardedPattern().Match(l.text)) {
			b.lines[i].text = l.text[1:]
		}
	}
}
