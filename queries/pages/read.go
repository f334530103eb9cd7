package pages

import (
	"context"
	"errors"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/trial"
)

// Read reads the pages behind a run's index scan: on the private database, or on a twin that is there already.
func Read(ctx context.Context, trials trial.Provider, run *engine.Run, scan *plan.Node, progress engine.Reporter) (*Picture, error) {
	if run.Request == nil {
		return nil, errors.New("this plan was saved earlier. Run its query again to see its pages")
	}
	progress(engine.Progress{Step: "Reading the index's pages", Fraction: -1})
	if !trials.UsesScratch() {
		return readOnTwin(ctx, trials, run, scan, progress)
	}
	return engine.InTurn(ctx, trials.Engine, func() (*Picture, error) {
		site, err := trials.Engine.Revisit(ctx, run)
		if err != nil { // it ran on a copy that is gone
			site, err = trials.Engine.Open(ctx, run.Request.Data, progress)
		}
		if err != nil {
			return nil, err
		}
		return Of(ctx, site, site.Config, run, scan)
	})
}

func readOnTwin(ctx context.Context, trials trial.Provider, run *engine.Run, scan *plan.Node, progress engine.Reporter) (*Picture, error) {
	r := *run.Request
	r.Twin, r.RefreshTwin, r.Clone = true, false, ""
	survey, err := trials.SurveyQuery(ctx, r, run, progress)
	if err != nil {
		return nil, err
	}
	if survey.Lacks() {
		return nil, errors.New("hotleaf reads index pages only on its private server. Press t to make a twin, a local copy of these tables")
	}
	return engine.InTurn(ctx, trials.Engine, func() (_ *Picture, err error) {
		twin, err := trials.Open(ctx, r, []*engine.Run{run}, progress)
		if err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, twin.Close()) }()
		site, err := twin.Site(ctx)
		if err != nil {
			return nil, err
		}
		return Of(ctx, site, site.Superuser, run, scan)
	})
}
