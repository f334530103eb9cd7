package lab

import (
	"context"
	"errors"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/pages"
)

// Picture reads the pages behind a run's index scan: on the private database, or on a twin that is there already.
func (l *Lab) Picture(ctx context.Context, run *engine.Run, scan *plan.Node, progress engine.Reporter) (*pages.Picture, error) {
	if run.Request == nil {
		return nil, errors.New("this plan was saved earlier. Run its query again to see its pages")
	}
	progress(engine.Progress{Step: "Reading the index's pages", Fraction: -1})
	if !l.IsPrivate() {
		return l.pictureOnTwin(ctx, run, scan, progress)
	}
	return engine.InTurn(ctx, l.engine, func() (*pages.Picture, error) {
		site, err := l.engine.Revisit(ctx, run)
		if err != nil { // it ran on a copy that is gone
			site, err = l.engine.Open(ctx, run.Request.Data, progress)
		}
		if err != nil {
			return nil, err
		}
		return pages.Of(ctx, site, site.Config, run, scan)
	})
}

func (l *Lab) pictureOnTwin(ctx context.Context, run *engine.Run, scan *plan.Node, progress engine.Reporter) (*pages.Picture, error) {
	r := *run.Request
	r.Twin, r.RefreshTwin, r.Clone = true, false, ""
	survey, err := l.SurveyTwin(ctx, r, run, progress)
	if err != nil {
		return nil, err
	}
	if survey.Lacks() {
		return nil, errors.New("hotleaf reads pages on its private server alone. Press t to make a twin of these tables there")
	}
	return engine.InTurn(ctx, l.engine, func() (_ *pages.Picture, err error) {
		twin, err := l.trials.Open(ctx, r, []*engine.Run{run}, progress)
		if err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, twin.Close()) }()
		site, err := twin.Site(ctx)
		if err != nil {
			return nil, err
		}
		return pages.Of(ctx, site, site.Superuser, run, scan)
	})
}
