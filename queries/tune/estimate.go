package tune

import (
	"context"
	"errors"
	"slices"
	"strings"

	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/samerows"
	"example.com/hotleaf/queries/trial"
)

const neverOnSource = "hotleaf never runs CREATE INDEX, VACUUM or ANALYZE on your database"

// lastWithHypoPG is the last version for which HypoPG is suggested. PostgreSQL 19 replaced the hook that it used. Where it is installed, it is still asked.
const lastWithHypoPG = 18

// estimate asks the planner what it would do with a candidate's indexes. The query is not run.
func (s *search) estimate(ctx context.Context, c *candidate) error {
	c.state, c.reason = untried, neverOnSource+". You can run the SQL below yourself"
	c.rows = samerows.Verdict{Outcome: samerows.Same}
	if c.fix.Query != "" {
		if err := s.tryRewriteAlone(ctx, c); err != nil {
			return err
		}
	}
	indexes := c.indexes()
	if len(indexes) == 0 {
		return nil
	}
	j, plans, hypothetical, err := s.planHypothetical(ctx, c)
	switch {
	case errors.Is(err, db.ErrNoHypoPG):
		c.reason = neverOnSource + ". --twin measures this fix on a copy of the tables"
		if s.source.Origin.Version <= lastWithHypoPG {
			c.reason += ", and the HypoPG extension would estimate it"
		}
		return nil
	case err != nil && strings.Contains(err.Error(), "hypopg: "): // a kind of index that it does not know, such as GIN
		c.reason = neverOnSource + ", and HypoPG cannot estimate this one: " + err.Error()
		return nil
	case err != nil:
		return err
	case anyMaybeIgnored(hypothetical):
		c.reason = neverOnSource + ", and HypoPG cannot estimate a partial index or an expression index for this query. --twin measures it"
		return nil
	}
	for i, h := range hypothetical {
		c.build.Indexes = append(c.build.Indexes, trial.NewIndex{Name: indexes[i].Name, Table: indexes[i].Relation(), Bytes: h.Bytes, Parts: []string{h.Name}})
	}
	if c.before, err = s.plannedBaseline(ctx); err != nil {
		return err
	}
	if c.after, err = j.Finish(ctx, plans); err != nil {
		return err
	}
	c.state, c.after.Title = estimated, c.after.Title+" · after"
	return nil
}

func anyMaybeIgnored(indexes []db.Hypothetical) bool {
	return slices.ContainsFunc(indexes, func(h db.Hypothetical) bool { return h.MaybeIgnored })
}

// planHypothetical plans a candidate on the source, with HypoPG's indexes in place of its own.
func (s *search) planHypothetical(ctx context.Context, c *candidate) (*engine.Job, engine.Explained, []db.Hypothetical, error) {
	r, err := c.applyTo(s.request)
	if err != nil {
		return nil, nil, nil, err
	}
	r.NoAnalyze = true
	j, err := s.source.Bind(ctx, r)
	if err != nil {
		return nil, nil, nil, err
	}
	plans, hypothetical, err := j.ExplainHypothetical(ctx, c.indexes())
	return j, plans, hypothetical, err
}

// tryRewriteAlone gives a candidate the verdict on its rewrite's rows, which does not depend on its index.
func (s *search) tryRewriteAlone(ctx context.Context, c *candidate) error {
	at := slices.IndexFunc(s.all, func(other *candidate) bool { return other.fix.Query == c.fix.Query && s.canRun(other) })
	if at >= 0 && s.all[at].state == waiting {
		alone := s.all[at]
		err := s.try(ctx, alone)
		if db.IsFatal(ctx, err) {
			alone.state, alone.after = waiting, nil
			return err
		}
		if err != nil {
			alone.state, alone.err, alone.after = failed, err, nil
		}
	}
	verdict, known := s.rows[c.fix.Query]
	if !known {
		verdict.Reason = "the rewrite could not be run without its index"
	}
	c.rows = verdict
	return nil
}

// plannedBaseline returns the plan of the query as it stands, not run.
func (s *search) plannedBaseline(ctx context.Context) (*engine.Run, error) {
	if s.expected != nil {
		return s.expected, nil
	}
	r := s.request
	r.NoAnalyze = true
	j, err := s.source.Bind(ctx, r)
	if err != nil {
		return nil, err
	}
	plans, err := j.Explain(ctx)
	if err != nil {
		return nil, err
	}
	s.expected = j.FinishWith(plans, s.diagnosed.Facts)
	s.expected.Title += " · before"
	return s.expected, nil
}
