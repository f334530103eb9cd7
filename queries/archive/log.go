package archive

import (
	"context"
	"weak"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/partition"
	"example.com/hotleaf/plan/redact"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
)

// A Log is the plans of one input, however many. It analyses each only when asked for it, and serves one caller at a time.
type Log struct {
	count int
	// source returns a run that is not masked yet. One with no Partitions has only its plan and names.
	source     func(i int) *engine.Run
	where      func(i int) string // gives a run's Where without reading the run
	redact     bool
	consultant *engine.Consultant // nil without a catalog
	catalog    catalog.Lookup     // the consultant's, masked if the plans are

	index *index // nil until it is needed
	given map[int]weak.Pointer[engine.Run]
}

// Runs is plans that are all in memory. Its reports are those of its Log.
type Runs []*engine.Run

// Log returns the runs as a log.
func (runs Runs) Log() *Log {
	return &Log{count: len(runs), source: func(i int) *engine.Run { return runs[i] }, where: func(i int) string { return runs[i].Where }}
}

// Len returns the number of plans.
func (l *Log) Len() int { return l.count }

// Run returns a plan by its place, from 0. It is the same run for as long as anyone holds it.
func (l *Log) Run(i int) *engine.Run {
	if run := l.given[i].Value(); run != nil {
		return run
	}
	run := l.analyse(l.source(i))
	if l.given == nil {
		l.given = map[int]weak.Pointer[engine.Run]{}
	}
	l.given[i] = weak.Make(run)
	return run
}

// Only returns a log of one of the plans.
func (l *Log) Only(i int) *Log {
	only := Runs{l.source(i)}.Log()
	only.redact, only.consultant, only.catalog = l.redact, l.consultant, l.catalog
	return only
}

// analyse advises on a run and then masks it, in that order since the advice needs the constants.
func (l *Log) analyse(run *engine.Run) *engine.Run {
	switch {
	case l.consultant != nil:
		run = l.consultant.Read(run)
	case run.Partitions == nil:
		run = engine.FromPlan(run.Where, run.Plan)
	}
	if l.redact {
		return run.Redacted()
	}
	return run
}

// summarize works out only what a list shows of a run, which is much cheaper than its advice.
func (l *Log) summarize(run *engine.Run) *engine.Run {
	if run.Partitions != nil {
		return l.analyse(run)
	}
	p, sql := run.Plan, run.SQL
	if l.redact {
		p, sql = redact.Plan(p), sqltext.Redact(sql)
	}
	return &engine.Run{Analysis: &analysis.Analysis{Plan: p, Partitions: partition.Of(p, l.catalog)}, SQL: sql, Where: run.Where}
}

func (l *Log) indexed() *index {
	if l.index == nil {
		l.index = &index{}
		for i := range l.count {
			l.index.add(l.summarize(l.source(i)))
		}
	}
	return l.index
}

// walk visits each run as its source gives it.
func (l *Log) walk(ctx context.Context, step string, progress engine.Reporter, visit func(*engine.Run)) error {
	tell := throttled(progress)
	for i := 0; i < l.count && ctx.Err() == nil; i++ {
		tell(engine.Progress{Step: step, Fraction: float64(i) / float64(l.count)})
		visit(l.source(i))
	}
	return ctx.Err()
}

// Each visits every plan in turn. Without advice, which is most of the cost, a run may have only its Plan, Partitions, SQL and Where.
func (l *Log) Each(ctx context.Context, withAdvice bool, progress engine.Reporter, visit func(*engine.Run)) error {
	prepare := l.summarize
	if withAdvice {
		prepare = l.analyse
	}
	return l.walk(ctx, "Analysing the plans", progress, func(run *engine.Run) { visit(prepare(run)) })
}

// Consult has a log's plans read against the catalog of the request's database from now on. It runs none of them.
func Consult(ctx context.Context, e *engine.Engine, r request.Request, l *Log, progress engine.Reporter) error {
	var needs catalogNeeds
	err := l.walk(ctx, "Finding the tables", progress, func(run *engine.Run) { needs.add(run.Plan) })
	if err != nil {
		return err
	}
	l.consultant, err = e.Consultant(ctx, r, needs.plans, progress)
	if err != nil {
		return err
	}
	known := l.consultant.Catalog
	if l.redact {
		known = redact.Catalog(known)
	}
	l.catalog, l.given = known.Lookup(), nil
	if l.count == 1 {
		return nil
	}
	l.index = &index{}
	return l.walk(ctx, "Finding the hot partitions", progress, func(run *engine.Run) { l.index.add(l.summarize(run)) })
}

// catalogNeeds keeps a few plans that together need the same catalog entries as all the plans that were added.
type catalogNeeds struct {
	plans      []*plan.Plan
	tables     map[catalog.Name]bool
	forIndexes bool
}

func (c *catalogNeeds) add(p *plan.Plan) {
	if c.tables == nil {
		c.tables = map[catalog.Name]bool{}
	}
	tables, forIndexes := len(c.tables), c.forIndexes
	c.forIndexes = forIndexes || advice.MayProposeIndexes(p)
	for _, n := range p.Nodes {
		c.tables[catalog.NameOf(n)] = true
	}
	if len(c.tables) > tables || c.forIndexes != forIndexes {
		c.plans = append(c.plans, p)
	}
}
