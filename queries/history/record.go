// Package history stores runs: in a folder of the user's past ones, and in files to pass on. Both have one format.
package history

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/go-faster/jx"
	json "github.com/go-json-experiment/json/v1" // It behaves as encoding/json does, and reads a large run in about half the time.

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/parse"
	"example.com/hotleaf/queries/origin"
)

// The member that marks a saved run holds the version of its format.
const (
	versionKey = "hotleaf_run"
	version    = 1
)

// A Summary is what a list shows of a run. It stands first in the file, so that listing reads no plan.
type Summary struct {
	At         time.Time `json:"at"`
	Title      string    `json:"title"`
	Where      string    `json:"where"`
	Query      string    `json:"query"` // its start, on one line
	DurationMS *float64  `json:"duration_ms"`
	Buffers    *float64  `json:"buffers"`
	Hot        string    `json:"hot"`

	// Title and Where are for a reader. These are their parts, for a program.
	Conditions string        `json:"conditions,omitempty"`
	Origin     origin.Origin `json:"origin,omitzero"`
}

// fillParts works out the parts that the first release did not store.
func (s *Summary) fillParts() {
	if s.Origin.Name == "" {
		s.Origin.Name, _, _ = strings.Cut(s.Where, " · from ")
		_, s.Conditions, _ = strings.Cut(s.Title, " · ")
	}
}

// A Record is one stored run.
type Record struct {
	Summary  Summary           `json:"summary"`
	SQL      string            `json:"sql"`
	Params   map[string]string `json:"params,omitempty"`
	Settings map[string]string `json:"settings,omitempty"`
	Notices  []string          `json:"notices,omitempty"`
	// Follows is the file in the history of the run that this one was compared with. A saved run has none.
	Follows string `json:"follows,omitempty"`
	// Worse is set if this run was much worse than the one that it Follows.
	Worse   bool            `json:"worse,omitempty"`
	Catalog catalog.Catalog `json:"catalog,omitzero"`
	analysis.Kept
	Plan *plan.Plan `json:"-"`
}

// stored is a Record as its file has it.
type stored struct {
	Version int `json:"hotleaf_run"`
	*Record
	Warnings   []string        `json:"warnings,omitempty"`
	Incomplete bool            `json:"incomplete,omitempty"`
	Inside     *storedInside   `json:"inside,omitempty"`
	Explain    json.RawMessage `json:"explain,omitempty"`
}

func (r *Record) encode() ([]byte, error) {
	var out bytes.Buffer
	head := json.NewEncoder(&out)
	head.SetEscapeHTML(false)
	if err := head.Encode(stored{Version: version, Record: r, Warnings: r.Plan.Warnings, Incomplete: r.Plan.Incomplete, Inside: insideOf(r.Plan)}); err != nil {
		return nil, err
	}
	// The plan is added by hand, since the encoder would check all of it again.
	data := append(bytes.TrimSuffix(out.Bytes(), []byte("}\n")), ",\n\"explain\":"...)
	return append(appendPlan(data, r.Plan), "}\n"...), nil
}

func decode(data []byte) (*Record, error) {
	// A newer format may give the other members other types, so its number is judged first.
	if _, err := readSummary(bytes.NewReader(data)); err != nil {
		return nil, err
	}
	file := stored{Record: &Record{}}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, damaged(err)
	}
	if file.Explain == nil {
		return nil, damaged(errors.New("it contains no plan"))
	}
	plans, err := parse.JSON(file.Explain)
	if err != nil {
		return nil, damaged(errors.New("its plan cannot be read"))
	}
	file.Summary.fillParts()
	file.Plan, err = file.Inside.addTo(plans[0])
	if err != nil {
		return nil, err
	}
	file.Plan.Warnings = file.Warnings
	file.Plan.Incomplete = file.Plan.Incomplete || file.Incomplete
	return file.Record, nil
}

var (
	// ErrNotSavedRun is the error for content of another kind.
	ErrNotSavedRun = errors.New("this is not a run that hotleaf saved")
	errEnough      = errors.New("enough was read")
)

func damaged(cause error) error {
	//nolint:errorlint // a cause's line is not the file's
	return fmt.Errorf("this saved run is damaged (%v). If it was edited or cut off, copy it again", cause)
}

// readSummary checks the version, and reads no further than it must.
func readSummary(in io.Reader) (Summary, error) {
	var found, summary []byte
	err := jx.Decode(in, 1024).ObjBytes(func(d *jx.Decoder, key []byte) (err error) {
		switch string(key) {
		case versionKey:
			found, err = d.RawAppend(nil)
		case "summary":
			summary, err = d.RawAppend(nil)
		case "Plan", "Node Type":
			return errEnough
		default:
			err = d.Skip()
		}
		if err == nil && found != nil && summary != nil {
			return errEnough
		}
		return err
	})
	var s Summary
	var number int
	switch {
	case len(found) == 0:
		return s, ErrNotSavedRun
	case json.Unmarshal(found, &number) != nil || number < 1:
		return s, damaged(errors.New("its format version is missing"))
	case number > version:
		return s, fmt.Errorf("a newer hotleaf saved this run in format %d, but this hotleaf reads only formats up to %d. Upgrade hotleaf to open the run", number, version)
	case !errors.Is(err, errEnough) || json.Unmarshal(summary, &s) != nil:
		return Summary{}, damaged(errors.New("its summary cannot be read"))
	}
	s.fillParts()
	return s, nil
}
