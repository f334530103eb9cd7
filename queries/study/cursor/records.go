package cursor

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
)

// A record is one line of a table of cursors or topics.
type record struct {
	line  int
	cells []string
}

// errorCell matches what a spreadsheet shows for a value that it lacks, in any language: #N/A, #REF!, #NV or ####.
var errorCell = lazyregexp.New(`^#(\p{Lu}+/[\p{Lu}0]+!?|[¡¿]?[\p{Lu}_]+[!?])\s*($|[,;|\s]\s*"?\d|[,;|\t])|^#(#*|\p{Lu}[\p{Lu}_.]+)( *[,;|]|\t)\s*"?[\d#]`)

// readRecords reads a table as spreadsheets, psql and people write it: cells parted by commas,
// semicolons, tabs, bars or spaces. It leaves out blank lines, rules and comments.
func readRecords(text string) []record {
	var records []record
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ").Replace(text)
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		rowCount := strings.HasPrefix(line, "(") && strings.HasSuffix(strings.TrimSuffix(line, "s)"), " row") || line == "(1 row)"
		blankOrRule := strings.Trim(line, "-+|=,;\" \t") == ""
		comment := strings.HasPrefix(line, "#") && !errorCell().MatchString(line)
		addedByTool := strings.HasPrefix(line, "sep=") || rowCount
		if blankOrRule || comment || addedByTool {
			continue
		}
		records = append(records, record{line: i + 1, cells: splitCells(line)})
	}
	return records
}

func splitCells(line string) []string {
	cells := strings.Fields(line)
	for _, separator := range "\t;|," {
		if strings.ContainsRune(line, separator) {
			reader := csv.NewReader(strings.NewReader(strings.Trim(line, "|")))
			reader.Comma, reader.LazyQuotes, reader.TrimLeadingSpace = separator, true, separator != '\t'
			cells, _ = reader.Read() // with lazy quotes, any line reads
			break
		}
	}
	for i := range cells {
		cells[i] = strings.Trim(cells[i], `'" `)
	}
	return cells
}

func (r record) filled() []string {
	return slices.DeleteFunc(slices.Clone(r.cells), func(cell string) bool { return cell == "" })
}

// A header gives the column of each thing that it names, and under "width" the number of columns.
type header map[string]int

// findHeader returns the first header that names the column, and the records below it.
// Without one it returns all the records.
func findHeader(records []record, needed string) (header, []record) {
	for i, r := range records {
		h := header{"width": len(r.cells)}
		for column, cell := range r.cells {
			switch name := strings.NewReplacer("_", "", " ", "", "-", "", "cursor", "").Replace(strings.ToLower(cell)); name {
			case "":
				if sequence, ok := h["sequence"]; ok && column == sequence+1 {
					h["unnamed"] = column
				}
			case "topic", "topics":
				h["topic"] = column
			case "originatorsequenceid", "sequenceid", "sequence", "seqid", "seq":
				h["sequence"] = column
			case "originatornodeid", "originator", "originatorid", "nodeid", "node":
				h["originator"] = column
			}
		}
		if _, ok := h[needed]; ok && i < maxTitleRows {
			return h, records[i+1:]
		}
	}
	return nil, records
}

// maxTitleRows is how far down a header is looked for.
const maxTitleRows = 6

func (h header) cell(r record, name string) string {
	if column, ok := h[name]; ok && column < len(r.cells) {
		return r.cells[column]
	}
	return ""
}

var threeDigits = lazyregexp.New(`^\d{3}$`)

// spills reports whether a sequence's separator has pushed digits into the unnamed column beside it.
func (h header) spills(r record) bool { return threeDigits().MatchString(h.cell(r, "unnamed")) }

func (r record) fault(path string, err error) error {
	return fmt.Errorf("%s:%d: %w", path, r.line, err)
}
