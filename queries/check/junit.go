package check

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/units"
)

type (
	junitSuite struct {
		XMLName  xml.Name    `xml:"testsuite"`
		Name     string      `xml:"name,attr"`
		Tests    int         `xml:"tests,attr"`
		Failures int         `xml:"failures,attr"`
		Errors   int         `xml:"errors,attr"`
		Cases    []junitCase `xml:"testcase"`
	}
	junitCase struct {
		Name    string      `xml:"name,attr"`
		Class   string      `xml:"classname,attr"`
		File    string      `xml:"file,attr,omitempty"`
		Seconds string      `xml:"time,attr"`
		Failure *junitFault `xml:"failure"`
		Error   *junitFault `xml:"error"`
		Skipped *struct{}   `xml:"skipped"`
		Output  string      `xml:"system-out,omitempty"`
	}
	junitFault struct {
		Message  string `xml:"message,attr"`
		Type     string `xml:"type,attr"`
		Evidence string `xml:",chardata"`
	}
)

// WriteJUnit writes a test case for each query. One that failed or timed out is an error, and one that got worse a failure.
func (r *Report) WriteJUnit(out io.Writer) error {
	suite := junitSuite{Name: "hotleaf check"}
	for _, row := range r.Rows {
		c := junitCase{
			Name: units.Printable(row.Name), Class: units.Printable(cmp.Or(row.File, "hotleaf")), File: units.Printable(row.Path),
			Seconds: fmt.Sprintf("%.6f", row.MS.Value/1000), Output: units.Printable(row.note()),
		}
		if (row.Verdict == Skipped || row.Verdict == Empty) && !row.Fails() {
			c.Skipped = &struct{}{}
		}
		if row.Fails() {
			var evidence strings.Builder
			_ = row.evidence().Write(&evidence, doc.FormatText) // writing to a strings.Builder cannot fail
			c.fail(row, &junitFault{units.Printable(strings.Join(row.reasons, ". ")), row.Verdict, evidence.String()}, &suite)
		}
		suite.Cases = append(suite.Cases, c)
	}
	// A check that did not come to an end, or compared nothing, must not read as passed.
	if r.Unchecked > 0 || r.Err() != nil && suite.Errors+suite.Failures == 0 {
		message := r.headline()
		if r.Unchecked == 0 {
			message = r.Err().Error()
		}
		suite.Errors++
		suite.Cases = append(suite.Cases, junitCase{Name: "the whole check", Class: "hotleaf", Seconds: "0", Error: &junitFault{Message: units.Printable(message), Type: Failed}})
	}
	suite.Tests = len(suite.Cases)
	text, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   junitSuite
	}{Suite: suite}, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(out, "%s%s\n", xml.Header, text)
	}
	return err
}

func (c *junitCase) fail(row *Row, fault *junitFault, suite *junitSuite) {
	c.Output = ""
	if row.Err != nil {
		c.Error = fault
		suite.Errors++
	} else {
		c.Failure = fault
		suite.Failures++
	}
}
