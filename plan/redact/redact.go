// Package redact masks the constants in a plan and in what is known about it, and keeps names and figures.
// It lets through only what it knows to be harmless, so that a new field is masked until it is listed here.
package redact

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/sqltext"
)

// Plan returns a masked copy with the same figures.
func Plan(p *plan.Plan) *plan.Plan {
	m := masker{subplans: map[string]bool{}}
	for _, n := range p.Nodes {
		for _, name := range reference().FindAllString(n.SubplanName, -1) {
			m.subplans[name] = true
		}
	}
	masked := plan.New(m.node(p.Root), m.fields(p.Fields, unknown), nil)
	masked.Warnings = each(p.Warnings, warning)
	masked.Incomplete = p.Incomplete
	return masked.With(inside(p.Inside))
}

// inside copies members one by one, so that a new one is left out until it is listed here.
func inside(in plan.Inside) plan.Inside {
	statement := func(s plan.Statement) plan.Statement {
		s.Query, s.Plan = sqltext.Redact(s.Query), Plan(s.Plan)
		return s
	}
	// A function's body is a string in its definition, and so is masked whole.
	function := func(f plan.Function) plan.Function {
		return plan.Function{Name: f.Name, Source: sqltext.Redact(f.Source)}
	}
	return plan.Inside{
		Statements: each(in.Statements, statement), Functions: each(in.Functions, function),
		Reads: in.Reads, TriggerBlocks: in.TriggerBlocks, DeferredMS: in.DeferredMS, TimedOutAfter: in.TimedOutAfter, Note: in.Note,
	}
}

// Params masks every value.
func Params(params map[string]string) map[string]string {
	masked := make(map[string]string, len(params))
	for name := range params {
		masked[name] = sqltext.Mask
	}
	return masked
}

// Settings keeps the switches and amounts among PostgreSQL's own settings, and masks the rest.
func Settings(settings map[string]string) map[string]string {
	masked := make(map[string]string, len(settings))
	for name, value := range settings {
		masked[name] = setting(name, value)
	}
	return masked
}

// Notices masks each notice whole, since a server's words may hold a value anywhere.
func Notices(notices []string) []string {
	return each(notices, func(string) string { return "A notice was hidden by --redact." })
}

var (
	reference    = lazyregexp.New(`\$\d+|(?:InitPlan|SubPlan) \w+`)
	settingValue = lazyregexp.New(`^(?i:on|off|true|false|auto|partition|force_\w+_plan|-?[\d.]+(e\+?\d+)? ?([kMGT]?B|[mu]?s|min|h|d)?)$`)
	quotation    = lazyregexp.New(`"| '|: `)
)

func setting(name, value string) string {
	// A name with a dot is an extension's or an application's, such as app.tenant_id.
	if strings.Contains(name, ".") || !settingValue().MatchString(value) {
		return sqltext.Mask
	}
	return value
}

// warning cuts one of hotleaf's own sentences where it starts to quote its input.
func warning(text string) string {
	if at := quotation().FindStringIndex(text); at != nil {
		return strings.TrimSpace(text[:at[0]]) + " " + sqltext.Mask
	}
	return text
}

func each[T any](items []T, mask func(T) T) []T {
	masked := slices.Clone(items)
	for i := range masked {
		masked[i] = mask(masked[i])
	}
	return masked
}

// A masker knows the names by which one plan's expressions refer to its subplans.
type masker struct{ subplans map[string]bool }

func (m masker) node(n *plan.Node) *plan.Node {
	masked := *n
	masked.Parent, masked.PaidBy, masked.Self, masked.WallMS, masked.Apportioned = nil, nil, plan.Work{}, 0, false
	masked.Fields, masked.Children = m.fields(n.Fields, unknown), each(n.Children, m.node)
	return &masked
}

// whole masks all of a text but its references, which decide who pays for a subplan.
func (m masker) whole(text string) string {
	kept := []string{sqltext.Mask}
	for _, name := range reference().FindAllString(text, -1) {
		if m.subplans[name] {
			kept = append(kept, "("+name+")")
		}
	}
	if len(kept) == 1 {
		return sqltext.Mask
	}
	return "(" + strings.Join(kept, ", ") + ")"
}
