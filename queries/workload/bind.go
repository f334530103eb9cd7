package workload

import (
	"cmp"
	"context"
	"errors"
	"maps"

	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqleffects"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/samples"
)

// bind makes the outcome's job, and chooses the values that it lacks. If a value is still missing, the query is only planned.
func (b *batch) bind(ctx context.Context, o *Outcome) error {
	b.followPins(ctx, &o.Item)
	o.job, o.Err = b.Site.Bind(ctx, b.request(o.Item))
	if _, lacks := errors.AsType[*engine.MissingParamsError](o.Err); lacks {
		b.Progress(engine.Progress{Step: "Choosing values for " + o.Name, Fraction: -1})
		r := b.request(o.Item)
		o.choose(ctx, b.Site, r, !r.NoAnalyze && b.reasonNotToRun(o) == nil)
		o.job, o.Err = b.Site.Bind(ctx, b.request(o.Item))
	}
	if missing, lacks := errors.AsType[*engine.MissingParamsError](o.Err); lacks {
		generic := b.request(o.Item)
		generic.Generic = true
		o.job, o.Err = b.Site.Bind(ctx, generic)
		o.Unrun = cmp.Or(b.reasonNotToRun(o), missingValuesError(missing.Params))
		o.dropValues()
	}
	return b.fatal(ctx, o)
}

// reasonNotToRun says why a query that writes is not to be run, or returns nil.
func (b *batch) reasonNotToRun(o *Outcome) error {
	effects, _ := sqleffects.Classify(o.Query.Main.SQL) // one that cannot be read is no known write
	switch {
	case b.Request.AllowWrites:
		return nil
	case effects.Write != "":
		return errors.New(effects.Write + " writes")
	case effects.LocksRows:
		return errors.New("it locks rows")
	default:
		return nil
	}
}

// ValuesFor returns the values that a workload would give the query of a request. Some may be lacking still.
func ValuesFor(ctx context.Context, site *engine.Site, r request.Request) map[string]string {
	it := Item{Query: r.Query}
	it.readComments()
	it.fill(r.Params, fromFlag)
	if len(it.Values) < len(r.Query.Params()) {
		it.choose(ctx, site, r, false)
	}
	return it.Values
}

func missingValuesError(params []engine.Param) error {
	names := lists.Map(params, engine.Describe)
	return errors.New("it needs a value for " + units.List(names, 3) + ". Give it in a comment, as in -- params: " + params[0].Name + " = 'VALUE'")
}

// choose gives values to the parameters that lack one. It reads rows of the tables only for a query that is going to run.
func (it *Item) choose(ctx context.Context, site *engine.Site, r request.Request, runs bool) {
	need := samples.Need{Query: it.Query, Plan: site.GenericPlan(ctx, r), Given: it.Values, ReadRows: runs}
	// After a failure, what has been chosen still holds. If the server is lost, the query itself will say so.
	choices, _ := db.Get(ctx, site.Conn, rowSearchPolicy(site, r), func(tx *db.Tx) (map[string]samples.Choice, error) {
		return samples.Choose(ctx, tx, need)
	})
	chosen := map[string]samples.Pin{}
	maps.Copy(chosen, it.chosen)
	// ValuesFrom keeps only the last source, so the sources that matter most to a reader come last.
	for _, source := range []samples.Source{samples.FromText, samples.MadeUp, samples.FromStatistics, samples.FromRow} {
		for _, name := range it.Query.Main.Params {
			choice, ok := choices[name]
			if !ok || choice.Source != source {
				continue
			}
			value := map[string]string{name: choice.Text}
			switch source {
			case samples.MadeUp:
				it.notice(madeUpNotice(name, choice.Text))
				fallthrough
			case samples.FromText:
				it.fillPlain(value, cmp.Or(it.ValuesFrom, fromQuery))
			case samples.FromStatistics:
				chosen[name] = choice.Pin
				it.fill(value, fromStatistics)
			case samples.FromRow:
				chosen[name] = choice.Pin
				it.fill(value, fromRows)
			}
			it.guessed = true
		}
	}
	it.chosen = chosen
}

func madeUpNotice(name, value string) string {
	given := name + " = " + sqltext.Quote(value)
	return "No column has a suitable value for one of the parameters, so hotleaf invented a value. To use your own value, edit this comment and put it above the query: -- params: " + given
}
