package change

import (
	"context"
	"errors"
	"slices"
	"strings"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/ui/internal/screen"
)

func (c *changer) offer(all []queries.Query) {
	s := c.Session()
	if !all[0].Builtin() {
		s.Own = all
	}
	if len(all) > 1 {
		c.pickQuery()
	} else {
		c.Send(screen.Run{Request: s.RequestFor(all[0])})
	}
}

func (c *changer) run(r request.Request) {
	s := c.Session()
	if r.Query.Name == "" {
		c.Say("There is no query yet. " + s.WaysToAQuery())
		return
	}
	if r.Query.Source != c.source && !strings.Contains(c.draft, r.Query.Source) {
		c.draft = ""
	}
	c.source, c.problem = r.Query.Source, nil
	c.Start(r.Query.Name, func(ctx context.Context, progress engine.Reporter) (func(), error) {
		run, err := s.Lab.Engine.Run(ctx, r, progress)
		if missing, ok := errors.AsType[*engine.MissingParamsError](err); ok {
			offers := offersFor(ctx, s, r)
			return func() {
				c.askParams(missing.Params, func(r request.Request) { c.Send(screen.Run{Request: r}) }).offer(offers)
			}, nil
		}
		if unfinished, ok := errors.AsType[*engine.UnfinishedError](err); ok {
			estimate := s.Masked(unfinished.Estimate)
			s.Archive.Match(estimate)
			return func() { c.show(r, estimate) }, err
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err != nil {
			return func() { c.failed(r.Query, err) }, err
		}
		run = s.Masked(run)
		var keepErr error
		if s.HasHistory {
			keepErr = s.Archive.Keep(run)
		}
		return func() {
			c.show(r, run)
			if keepErr != nil {
				c.Say("The run was not added to the history: " + keepErr.Error())
			}
		}, nil
	})
}

func (c *changer) failed(q queries.Query, err error) {
	c.problem = err
	if slices.ContainsFunc(c.typed, func(typed queries.Query) bool { return typed.Source == q.Source }) {
		c.reopenOn(err)
	}
	c.typed = nil
}

// show puts a run on screen, and keeps any change that was made on another screen while it ran.
func (c *changer) show(asked request.Request, run *engine.Run) {
	s := c.Session()
	now := s.Request
	if c.typed != nil && !c.Front().Covered {
		c.settled = c.draft
	}
	c.typed = nil
	s.Show(run)
	if screen.Changed(asked, now) != 0 {
		s.Request = now
	}
}
