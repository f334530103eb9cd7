package engine

import (
	"slices"
	"strings"
	"time"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/diff"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/redact"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/queries/origin"
	"example.com/hotleaf/queries/request"
)

// A Run is one plan with where it came from: a server, or a file.
type Run struct {
	*analysis.Analysis
	Origin     origin.Origin
	Where      string // the Origin as text
	Title      string // the query's name and its Conditions
	Conditions string // what, beside the query, decided the plan
	SQL        string
	Params     map[string]string
	Settings   map[string]string
	Notices    []string
	Cautions   []string        // those of the Notices that come from the guard, such as that row policies were bypassed
	Facts      catalog.Catalog // what the Analysis was told of the catalog
	Tip        string          // what to try next in the explorer
	// Request is what was asked, or nil for a plan from a file.
	Request *request.Request
	// Further has the other plans of a statement that rules turn into several.
	Further []*Run
	// At is when it was added to the history, or zero if it never was.
	At time.Time
	// Since compares it with an earlier run of the same query on the same database. It is nil if there is none.
	Since *Since

	place Place
}

// FromPlan wraps a plan that was read from a file.
func FromPlan(where string, p *plan.Plan) *Run {
	return &Run{Analysis: analysis.Of(p, catalog.Catalog{}), Origin: origin.Origin{Name: where}, Where: where, SQL: p.Fields.Text("Query Text")}
}

// Heading says what ran, and where.
func (r *Run) Heading() string { return joinHeading(r.Title, r.Where) }

// joinHeading joins the parts of a heading that are not empty.
func joinHeading(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

// Redacted returns a copy of the run with its constants masked. Its Request, which
// is for running it again and is never printed or stored, is the same.
func (r *Run) Redacted() *Run {
	masked := *r
	masked.Analysis, masked.Facts = r.Analysis.Redacted(), redact.Catalog(r.Facts)
	masked.SQL, masked.Params = sqltext.Redact(r.SQL), redact.Params(r.Params)
	masked.Settings, masked.Notices = redact.Settings(r.Settings), redact.Notices(r.Notices)
	if r.Since != nil {
		masked.Since = NewSince(r.Since.Earlier.Redacted(), &masked)
	}
	masked.Further = nil
	for _, further := range r.Further {
		masked.Further = append(masked.Further, further.Redacted())
	}
	return &masked
}

// JSON writes the members of one plan.
func (r *Run) JSON(o doc.Object) {
	o.Text("title", r.Title)
	o.Text("where", r.Where)
	o.Text("query", r.SQL)
	o.Figure("duration_ms", report.ElapsedMS(r.Plan))
	report.PlanJSON(o, r.Analysis)
	r.Since.JSON(o)
	o.Texts("notices", r.Notices)
}

// Diff aligns two runs.
func Diff(before, after *Run) report.Diff {
	return report.Diff{
		Diff: diff.Of(before.Analysis, after.Analysis), BeforeName: before.Heading(), AfterName: after.Heading(),
		BeforeSQL: before.SQL, AfterSQL: after.SQL, BeforeAt: before.At, AfterAt: after.At, Changes: changes(before, after),
	}
}
