package doc

import (
	"encoding/csv"
	"errors"
	"io"
	"strings"

	"example.com/hotleaf/plan/units"
)

func writeCSV(out io.Writer, d Document) error {
	for _, block := range d {
		if block.Table != nil {
			return csv.NewWriter(out).WriteAll(csvRecords(block.Table))
		}
	}
	return errors.New("this result has no table to print as CSV. Use --format text, markdown or json")
}

func csvRecords(t *Table) [][]string {
	records := make([][]string, 1+len(t.Rows))
	for i, column := range t.Columns {
		// A column without a title only decorates the others, as a bar does.
		if column.Title == "" {
			continue
		}
		records[0] = append(records[0], csvValue(Text(column.Title)))
		for r, row := range t.Rows {
			records[r+1] = append(records[r+1], csvValue(row[i]))
		}
	}
	return records
}

func csvValue(cell Cell) string {
	if cell.Number.Known {
		number, _ := cell.Number.MarshalJSON() // it cannot fail
		return string(number)
	}
	text := units.Printable(cell.Text)
	if text == Unmeasured {
		return ""
	}
	// A spreadsheet would run this as a formula.
	if start := strings.TrimLeft(text, " "); start != "" && strings.IndexByte("=+-@", start[0]) >= 0 {
		return "'" + text
	}
	return text
}
