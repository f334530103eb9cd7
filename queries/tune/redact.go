package tune

import (
	"errors"
	"slices"

	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/redact"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
)

// Redact masks the constants in the plans and in the fixes, and the values and rows that were taken from the data.
func (r *Result) Redact() {
	masked := map[*engine.Run]*engine.Run{nil: nil}
	mask := func(run *engine.Run) *engine.Run {
		if _, done := masked[run]; !done {
			masked[run] = run.Redacted()
		}
		return masked[run]
	}
	r.Before, r.After, r.diagnosed = mask(r.Before), mask(r.After), mask(r.diagnosed)
	r.query.Source, r.leading.text = sqltext.Redact(r.query.Source), sqltext.Mask
	r.warnings = redact.Notices(r.warnings)
	hadScript := r.hasFix && r.best().fix.Script != ""
	for i := range r.candidates {
		c := &r.candidates[i]
		c.title = maskedTitle(c, mask(c.foundIn))
		c.fix, c.rows = maskedFix(c.fix), c.rows.Redacted()
		c.before, c.after = mask(c.before), mask(c.after)
		if c.err != nil && !db.IsTimeout(c.err) {
			c.err = errors.New("its error is hidden by --redact")
		}
		c.others = slices.Clone(c.others)
		for k := range c.others {
			c.others[k].text = sqltext.Mask
		}
	}
	if hadScript && r.best().fix.Script == "" {
		r.notices = append(r.notices, "The script for a live database is left out, because it contains constants.")
	}
}

func maskedFix(fix *advice.Fix) *advice.Fix {
	masked := &advice.Fix{Settings: fix.Settings, Certainty: fix.Certainty}
	if fix.Query != "" {
		masked.Query = sqltext.Redact(fix.Query)
	}
	for _, statement := range fix.Statements {
		masked.Statements = append(masked.Statements, sqltext.Redact(statement))
	}
	if slices.Equal(masked.Statements, fix.Statements) {
		masked.Script = fix.Script
	}
	return masked
}

// maskedTitle returns the title of a candidate's finding as the masked run has it.
func maskedTitle(c *candidate, masked *engine.Run) string {
	if c.title == "" {
		return ""
	}
	if masked == nil {
		return sqltext.Mask
	}
	at := slices.IndexFunc(c.foundIn.Findings, func(f advice.Finding) bool { return f.Title == c.title })
	if at < 0 || at >= len(masked.Findings) {
		return sqltext.Mask
	}
	return masked.Findings[at].Title
}
