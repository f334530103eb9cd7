package clip

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/queries/archive"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/tune"
	"example.com/hotleaf/ui/internal/screen"
)

// runReport returns all that is known of the current query, or nil: its plan, with the search for its fix or else with the run before.
func runReport(s *screen.Session) doc.Document {
	if trials := s.Trials(); trials != nil {
		return tune.Report(s.Run, trials)
	}
	if s.Run == nil {
		return nil
	}
	d := archive.Runs{s.Run}.Log().Document()
	if s.Before == nil {
		return d
	}
	diff := engine.Diff(s.Before, s.Run).Document()
	diff[0].Heading = "Against the run before"
	return slices.Concat(d, diff, doc.Document{report.TreeWithTotals("The plan before", s.Before.Analysis)})
}

// screenReport returns the document of a screen that is a report of its own, or nil.
func screenReport(front screen.Front) doc.Document {
	sheet, ok := front.Page().Body.(interface{ Report() doc.Document })
	if !ok {
		return nil
	}
	return sheet.Report()
}

// writeReport puts a web page in the working folder: of the current query, or of a screen that is about something else.
func writeReport(host screen.Host) {
	front := host.Front()
	var d doc.Document
	if !front.OfRun && front.Copies != screen.CopyReport {
		d = screenReport(front)
	}
	hasFigures := slices.ContainsFunc(d, func(b doc.Block) bool { return b.Table != nil })
	if !hasFigures {
		d = runReport(host.Session())
	}
	if d == nil {
		host.Say("There is nothing to report yet.")
		return
	}
	path, err := writePage(d)
	if err != nil {
		host.Fail(fmt.Errorf("cannot write the report into the working folder: %w. Press y to copy it instead", err))
		return
	}
	host.Say("Wrote " + path + ". It opens in any browser.")
}

func writePage(d doc.Document) (path string, err error) {
	var page bytes.Buffer
	if err := d.Write(&page, doc.FormatHTML); err != nil {
		return "", err
	}
	file, err := createNext()
	if err != nil {
		return "", err
	}
	_, err = page.WriteTo(file)
	err = cmp.Or(err, file.Close())
	if err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return filepath.Abs(file.Name())
}

// createNext makes the first of the numbered files that does not exist. Only its owner may read it, as a query holds values.
func createNext() (*os.File, error) {
	for number := 1; ; number++ {
		file, err := os.OpenFile(fmt.Sprintf("hotleaf-report-%d.html", number), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
	}
}
