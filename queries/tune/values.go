package tune

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/measure"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/samerows"
	"example.com/hotleaf/queries/samples"
)

// mostSampled bounds the values that are taken from the statistics, since each costs a run for every candidate that helps.
const mostSampled = 4

// A value is an alternative to one of the query's parameters or constants, with what the query as it stands takes for it.
type value struct {
	name, text string
	kind       string // how common it is, if it was sampled
	given      bool   // by the user
	before     plan.Figure

	params   map[string]string
	constant string // the constant that text replaces, where there are no params
	beforeMS float64
}

// An outcome is what a candidate did for a value. Its figure is unknown if it ran out of time.
type outcome struct {
	value
	after plan.Figure
}

func (o outcome) isWorse() bool {
	return o.before.Known && (!o.after.Known || isWorse(o.before.Value, o.after.Value))
}

func (c *candidate) hurts() bool { return slices.ContainsFunc(c.others, outcome.isWorse) }

// in returns the request with the value, and reports whether its query has a place for it.
func (v *value) in(r request.Request) (_ request.Request, found bool) {
	r.Warmups, r.Runs, r.NoTiming = 0, 1, true
	if v.params != nil {
		return r.With(v.params), true
	}
	r.Query.Main.SQL, found = sqltree.WithConstant(r.Query.Main.SQL, v.name, v.constant, v.text)
	return r, found
}

// leadWithWorstValue diagnoses the query with each of the user's values, and goes on with the one that wastes the most.
// The fixes come from one plan, so otherwise they would depend on the order in which the values were given.
func (s *search) leadWithWorstValue(ctx context.Context) error {
	if s.writesOnSource() {
		return nil
	}
	given := s.request
	for _, round := range given.Rounds {
		r := given.With(round)
		if maps.Equal(r.Params, given.Params) {
			continue
		}
		j, err := s.source.Bind(ctx, r)
		if err != nil {
			return err
		}
		run, err := runOrEstimate(ctx, j, s.progress)
		if err != nil {
			return err
		}
		if wasteIn(run) > wasteIn(s.diagnosed) {
			s.request, s.diagnosed = r, run
		}
	}
	return nil
}

// wasteIn returns the buffers that a run's findings are about. A timeout counts as the least waste above none:
// it may have no fix, and must not hide a fix for another value.
func wasteIn(run *engine.Run) (blocks float64) {
	if !run.Plan.Analyzed {
		return math.SmallestNonzeroFloat64
	}
	for _, f := range run.Findings {
		blocks += f.Share * max(1, measure.AllBlocks(run.Plan).Value)
	}
	return blocks
}

// chooseValues lists the user's other values, and those of each skewed column that the query tests for one.
func (s *search) chooseValues(ctx context.Context) error {
	for _, round := range s.request.Rounds {
		name, text := engine.NameRound(round)
		if maps.Equal(s.request.With(round).Params, s.request.Params) {
			s.result.leading = value{name: name, text: text}
		} else {
			s.values = append(s.values, &value{name: name, text: text, given: true, params: round})
		}
	}
	if s.writesOnSource() || s.request.Query.Builtin() {
		return nil
	}
	var uses []samples.Use
	err := s.onSite(ctx, func(site *engine.Site) (err error) {
		uses, err = db.Get(ctx, site.Conn, site.LookUpPolicy(s.request), func(tx *db.Tx) ([]samples.Use, error) { return samples.In(ctx, tx, s.diagnosed.Plan) })
		return err
	})
	if db.IsFatal(ctx, err) {
		return err
	}
	var sampled []*value
	for _, use := range uses {
		if use.Skewed && use.Operator == "=" && !use.List {
			sampled = append(sampled, s.valuesFor(use)...)
		}
	}
	// The commonest values are those that a fix for a rare one hurts most, and the other way round.
	slices.SortStableFunc(sampled, func(a, b *value) int { return falseFirst(a.kind == "typical", b.kind == "typical") })
	s.values = append(s.values, sampled[:min(len(sampled), mostSampled)]...)
	return nil
}

func (s *search) valuesFor(use samples.Use) (all []*value) {
	param := s.paramOf(use.ColumnTest)
	if len(s.request.Rounds) > 0 && s.request.Rounds[0][param] != "" {
		return nil // the user has chosen
	}
	for _, sample := range use.Values {
		v := &value{name: use.Column, text: sample.Text, kind: sample.Kind, constant: use.Constant}
		if param != "" {
			v.params, v.constant = map[string]string{param: sample.Text}, s.request.Params[param]
		}
		if _, fits := v.in(s.request); fits && v.text != v.constant {
			all = append(all, v)
		}
	}
	return all
}

// paramOf names the parameter behind a test, if one is. A custom plan shows only its value.
func (s *search) paramOf(test sqltree.ColumnTest) string {
	for i, name := range s.request.Query.Main.Params {
		text, given := s.request.Params[name]
		shownByValue := test.Param == 0 && text == test.Constant
		if given && (test.Param == i+1 || shownByValue) {
			return name
		}
	}
	return ""
}

// measureValues runs the query as it stands with each value. One that the server refuses is an error only if the user gave it.
func (s *search) measureValues(ctx context.Context) error {
	if len(s.deadRows()) > 0 {
		s.values = nil
	} else if !s.baseline.Plan.Analyzed {
		s.values = lists.Filter(s.values, func(v *value) bool { return v.given })
	}
	for _, v := range s.values {
		s.progress(engine.Progress{Step: "Running " + s.request.Query.Name + " with another value of " + v.name, Fraction: -1})
		r, _ := v.in(s.request)
		if !v.given {
			r.Timeout = runTimeLimit(r.Timeout, measure.TotalMS(s.baseline.Plan))
		}
		err := s.onSite(ctx, func(site *engine.Site) error {
			_, p, err := s.runOnce(ctx, site, r)
			if err == nil {
				v.before, v.beforeMS = measure.AllBlocks(p), measure.TotalMS(p)
			}
			return err
		})
		refused := err != nil && !db.IsTimeout(err)
		if db.IsFatal(ctx, err) || refused && v.given {
			return err
		}
	}
	return nil
}

func (s *search) runOnce(ctx context.Context, site *engine.Site, r request.Request) (*engine.Job, *plan.Plan, error) {
	j, err := s.bind(ctx, site, r)
	if err != nil {
		return nil, nil, err
	}
	plans, err := j.Explain(ctx)
	if err != nil {
		return nil, nil, err
	}
	return j, plans[0], nil
}

// tryValues runs a candidate with each other value, and compares a rewrite's rows for it too.
func (s *search) tryValues(ctx context.Context, site *engine.Site, c *candidate, fixed request.Request) error {
	for _, v := range s.values {
		r, fits := v.in(fixed)
		wanted := v.before.Known || v.given
		if !fits || !wanted || s.isPastDeadline() {
			continue
		}
		r.Timeout = runTimeLimit(r.Timeout, v.beforeMS)
		j, p, err := s.runOnce(ctx, site, r)
		switch {
		case db.IsTimeout(err) && s.isPastDeadline():
		case db.IsTimeout(err):
			c.others = append(c.others, outcome{value: *v})
		case err != nil:
			return err
		default:
			c.others = append(c.others, outcome{*v, measure.AllBlocks(p)})
			if err := s.checkRowsFor(ctx, c, v, j); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkRowsFor takes a verdict from another value where that tells more. The rows of a sampled one are
// compared only while there is no verdict, as for a query that gives no rows.
func (s *search) checkRowsFor(ctx context.Context, c *candidate, v *value, rewritten *engine.Job) error {
	settled := c.rows.Mismatch || !v.given && c.rows.Outcome == samerows.Same
	if c.fix.Query == "" || !v.before.Known || settled {
		return nil
	}
	r, _ := v.in(s.request)
	original, err := s.bind(ctx, rewritten.Site, r)
	if err != nil {
		return err
	}
	verdict, err := s.compareRows(ctx, original, rewritten)
	// Rows that differ only by ties count against the user's own values, as they do against the first.
	contradicts := verdict.Outcome == samerows.Different || v.given && verdict.Mismatch
	confirms := verdict.Outcome == samerows.Same && c.rows.Outcome == samerows.Unknown
	if contradicts || confirms {
		verdict.Reason = "for another value of " + v.name + ", " + cmp.Or(verdict.Reason, "the rows are the same")
		c.rows, s.rows[c.fix.Query] = verdict, verdict
	}
	return err
}
