package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqleffects"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/measure"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/samerows"
	"example.com/hotleaf/queries/trial"
)

// A search is one Search under way. It has the engine's turn.
type search struct {
	databases trial.Provider
	asked     Search
	request   request.Request
	source    *engine.Site
	progress  engine.Reporter

	result   Result
	all      []*candidate    // in the order in which they are tried
	database *trial.Database // nil while all is measured on the source
	deadline time.Time       // zero for none

	diagnosed *engine.Run               // on the source
	rewrites  []advice.RewriteCandidate // of the query as it stands, whether or not a finding asks for them
	baseline  *engine.Run               // where the candidates run
	expected  *engine.Run               // the baseline as the planner prices it
	values    []*value
	times     map[bool]measure.Times      // of the baseline, by whether JIT is off
	rows      map[string]samerows.Verdict // by rewrite

	// recountHurt is set once a recount has made the baseline costlier on a clone, so that a gain there overstates the source's.
	recountHurt bool
}

func (s *search) run(ctx context.Context) (*Result, error) {
	s.result = Result{query: s.request.Query, onScratch: s.databases.UsesScratch()}
	s.times, s.rows = map[bool]measure.Times{}, map[string]samerows.Verdict{}
	s.setTimeLimit()
	err := s.explore(ctx)
	if s.database != nil {
		s.progress(engine.Progress{Step: "Cleaning up", Fraction: -1})
		if failure := s.database.Close(); failure != nil {
			s.warn(failure.Error())
		}
	}
	tried := slices.ContainsFunc(s.all, func(c *candidate) bool { return c.state != waiting })
	stoppedMidway := tried && db.IsFatal(ctx, err)
	if err != nil && !stoppedMidway {
		return nil, err
	}
	if err != nil {
		s.skipRest("the search was stopped")
		s.warn("The search was stopped. These are the results so far")
	}
	s.result.stopped, s.result.healthy = err != nil, len(s.diagnosed.Findings) == 0
	s.result.lacksTwin = s.searchesPlan() && s.database == nil
	return s.snapshot(), err
}

func (s *search) explore(ctx context.Context) error {
	for _, step := range []func(context.Context) error{s.openAlone, s.diagnose, s.gather, s.openDatabase, s.tryWaiting, s.followUp, s.searchPlan, s.tryPlannerSettings, s.tryLeanerIndexes, s.measureInserts} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

// openAlone makes the twin stand in for the source, if the statement must not run there.
func (s *search) openAlone(ctx context.Context) (err error) {
	s.database, err = s.databases.OpenAlone(ctx, s.request, s.asked.Rewrites, s.progress)
	if s.database != nil {
		s.source, err = s.database.Site(ctx)
	}
	return err
}

// diagnose runs the query on the source. Where only the catalog is wanted of that run, a plan will do.
func (s *search) diagnose(ctx context.Context) (err error) {
	r := s.request
	needsFindings := s.asked.triesAll() || s.asked.Finding > 0
	r.NoAnalyze = !needsFindings && !s.databases.UsesTwinOrClone(r)
	j, err := s.source.Bind(ctx, r)
	if err != nil {
		return err
	}
	s.diagnosed, err = runOrEstimate(ctx, j, s.progress)
	if err == nil && s.asked.triesAll() {
		err = s.leadWithWorstValue(ctx)
	}
	if err != nil && s.database != nil {
		return s.database.Failure(err)
	}
	return err
}

func runOrEstimate(ctx context.Context, j *engine.Job, progress engine.Reporter) (*engine.Run, error) {
	run, err := j.RunOrEstimate(ctx, progress)
	if unfinished, timedOut := errors.AsType[*engine.UnfinishedError](err); timedOut {
		return unfinished.Estimate, nil
	}
	return run, err
}

// gather lists the candidates that are known from the start.
func (s *search) gather(ctx context.Context) error {
	for _, index := range s.asked.Indexes {
		fix, err := db.Get(ctx, s.source.Conn, s.source.LookUpPolicy(s.request), func(tx *db.Tx) (*advice.Fix, error) { return indexFix(ctx, tx, index) })
		if err != nil {
			return err
		}
		s.add(&candidate{fix: fix, own: true})
	}
	for _, sql := range s.asked.Rewrites {
		s.add(&candidate{fix: &advice.Fix{Query: sql}, own: true, ownRewrite: true})
	}
	findings := s.diagnosed.Findings
	switch number := s.asked.Finding; {
	case number > len(findings):
		return fmt.Errorf("there is no finding %d: this run has %d. `hotleaf run` lists the findings", number, len(findings))
	case number > 0:
		return s.gatherOne(s.diagnosed, findings[number-1])
	case s.asked.Only != nil:
		return s.gatherOne(nil, *s.asked.Only)
	case s.asked.triesAll():
		for _, finding := range findings {
			s.add(ofFinding(s.diagnosed, finding)...)
		}
	}
	if !s.searchesPlan() {
		return nil
	}
	var err error
	s.rewrites, err = s.rewritesOf(ctx, s.asItStands())
	return err
}

func (s *search) gatherOne(run *engine.Run, finding advice.Finding) error {
	all := ofFinding(run, finding)
	if len(all) == 0 {
		return fmt.Errorf("the finding %q has no fix to try. Choose another, or give an index of your own", finding.Title)
	}
	s.add(all...)
	return nil
}

// gatherNested adds the fixes for statements inside functions and triggers, which only a run on the private server shows.
func (s *search) gatherNested() {
	if !s.asked.triesAll() {
		return
	}
	for _, f := range s.baseline.Findings {
		if f.Statement > 0 {
			s.add(ofFinding(s.baseline, f)...)
		}
	}
}

// add lists the candidates that are new, and reports whether there were any.
func (s *search) add(candidates ...*candidate) bool {
	had := len(s.all)
	for _, c := range candidates {
		if !slices.ContainsFunc(s.all, c.sameAs) {
			s.all = append(s.all, c)
		}
	}
	return len(s.all) > had
}

// openDatabase opens the trial database, and measures the baseline there. Settings alone need none, but a rewrite may go on to need an index.
func (s *search) openDatabase(ctx context.Context) (err error) {
	needed := s.searchesPlan() || slices.ContainsFunc(s.all, func(c *candidate) bool { return len(c.fix.Statements) > 0 })
	if !needed && !s.databases.UsesTwinOrClone(s.request) {
		return nil
	}
	sources := append([]*engine.Run{s.diagnosed}, trial.Unrun(s.asked.Rewrites...)...)
	for _, rewrite := range s.rewrites {
		sources = append(sources, trial.Unrun(rewrite.Fix.Query)...)
	}
	if s.database == nil { // or else openAlone has opened it
		s.database, err = s.databases.Open(ctx, s.request, sources, s.progress)
	}
	if s.database == nil {
		return err
	}
	s.request.Warmups = max(1, s.request.Warmups) // or the baseline alone would pay for a cold cache
	return s.prepare(ctx)
}

// site returns where candidates run, with none of them applied.
func (s *search) site(ctx context.Context) (*engine.Site, error) {
	if s.database == nil {
		return s.source, nil
	}
	return s.database.Site(ctx)
}

// canRun reports whether a candidate can be run, rather than only planned.
func (s *search) canRun(c *candidate) bool { return s.database != nil || len(c.fix.Statements) == 0 }

// writesOnSource reports whether the query writes or locks rows on the user's database. It is then run as seldom as possible, since each run leaves dead rows.
func (s *search) writesOnSource() bool {
	effects, _ := sqleffects.Classify(s.request.Query.Main.SQL) // what does not parse is not known to write
	onUsersDatabase := s.database == nil && !s.databases.UsesScratch()
	return onUsersDatabase && (effects.Write != "" || effects.LocksRows)
}

// prepare measures the baseline, for each value that the candidates will be judged on. On the user's database it waits for a candidate that can be run.
func (s *search) prepare(ctx context.Context) error {
	if err := s.chooseValues(ctx); err != nil {
		return err
	}
	if s.request.Clone != "" {
		slices.SortStableFunc(s.all, recountersLast)
	}
	s.announce()
	s.show()
	if err := s.measureBaseline(ctx); err != nil {
		return err
	}
	s.baseline.Title += " · before"
	s.gatherNested()
	if s.database != nil {
		likeness, err := s.database.Likeness(ctx, s.diagnosed, s.baseline)
		if err != nil {
			return err
		}
		s.result.likeness = likeness
		s.suspectDeadRows()
	}
	return s.measureValues(ctx)
}

func (s *search) measureBaseline(ctx context.Context) error {
	// A first run marks dead index entries and so spares the next, which would be credited to a candidate.
	settled := s.diagnosed.Plan.Analyzed && s.request.Warmups > 0
	timedOut := !s.diagnosed.Plan.Analyzed && !s.diagnosed.Request.NoAnalyze
	// A twin or a clone may plan the query otherwise, or finish it in time, and that must not be credited to a candidate either.
	onSource := s.database == nil
	behavesAsSource := onSource || s.databases.UsesScratch()
	timesOutAgain := timedOut && behavesAsSource
	if onSource && settled || timesOutAgain {
		again := *s.diagnosed
		s.baseline = &again
		return nil
	}
	site, err := s.site(ctx)
	if err != nil {
		return err
	}
	r := s.request
	if s.diagnosed.Request.NoAnalyze {
		r.Warmups = max(1, r.Warmups)
	}
	j, err := s.bind(ctx, site, r)
	if err != nil {
		return err
	}
	s.baseline, err = runOrEstimate(ctx, j, s.progress)
	if s.database == nil {
		return err
	}
	if err != nil {
		return s.database.Failure(err)
	}
	trial.InheritCounters(s.baseline.Facts, s.diagnosed.Facts)
	s.baseline.Analysis = j.Analyse(s.baseline.Plan, s.baseline.Facts)
	return nil
}

// bind makes a job that can be timed, and that ends by the deadline.
func (s *search) bind(ctx context.Context, site *engine.Site, r request.Request) (*engine.Job, error) {
	if !s.deadline.IsZero() {
		r.Timeout = min(r.Timeout, max(leastTimeout, time.Until(s.deadline).Round(time.Millisecond)))
	}
	j, err := site.Bind(ctx, r)
	if err != nil {
		return nil, err
	}
	j.Tip = "" // it is about the query as it stands
	return j, engine.MustRun(&j.Request)
}

// tryWaiting tries each candidate that has not had its turn.
func (s *search) tryWaiting(ctx context.Context) error {
	if s.baseline == nil && slices.ContainsFunc(s.all, s.canRun) {
		if err := s.prepare(ctx); err != nil {
			return err
		}
	}
	for i, c := range s.all {
		if c.state == waiting && s.isPastDeadline() {
			s.endByTime()
		}
		if c.state != waiting {
			continue
		}
		s.show()
		s.report(fmt.Sprintf("Trying fix %d", i+1), c)
		asListed := *c
		err := s.try(ctx, c)
		s.startClock()
		alone := len(s.all) == 1 && !s.asked.triesAll() && c.fix.Query == ""
		// A run's timeout ends at the deadline, so one that is stopped there has not been shown to be slow.
		stoppedByDeadline := errors.Is(err, errOutOfTime) || db.IsTimeout(err) && s.isPastDeadline()
		switch {
		case stoppedByDeadline:
			*c = asListed
			s.endByTime()
		case db.IsFatal(ctx, err) || err != nil && alone:
			*c = asListed
			return cmp.Or(ctx.Err(), err)
		case err != nil:
			c.state, c.err, c.after = failed, err, nil
		}
		s.show()
	}
	return nil
}

// report tells what the search is doing with a candidate. How many more there will be is not known, so the bar shows the time limit.
func (s *search) report(doing string, c *candidate) {
	spent := 1 - float64(s.timeLeft())/float64(s.asked.TimeLimit)
	s.progress(engine.Progress{Step: doing + ": " + c.maskedLabel(), Fraction: min(1, spent)})
}

func (s *search) skipRest(reason string) {
	for _, c := range s.all {
		if c.state == waiting {
			c.state, c.reason = skipped, reason
		}
	}
}

// measureInserts finds what the indexes of the leading candidate cost on inserts.
func (s *search) measureInserts(ctx context.Context) error {
	if s.database == nil || len(s.all) == 0 || s.isPastDeadline() {
		return nil
	}
	c := ranked(s.all, s.chosen())[0]
	if len(c.build.Indexes) == 0 || c.isGuess && !c.helps() {
		return nil
	}
	s.progress(engine.Progress{Step: "Measuring the cost on inserts", Fraction: -1})
	inserts, err := s.database.InsertCost(ctx, c.fix.Statements)
	if db.IsFatal(ctx, err) {
		return err
	}
	if err != nil {
		s.warn(err.Error())
	} else if inserts.Rows == 0 {
		s.result.notices = append(s.result.notices, "Inserts were not measured: "+inserts.Table+" has no rows to sample.")
	}
	s.result.inserts = inserts
	return nil
}

// warn adds a sentence to the warnings, unless it is there already.
func (s *search) warn(sentence string) {
	s.result.warnings = lists.AppendNew(s.result.warnings, sentence+".")
}

func (s *search) show() {
	if s.asked.Watch != nil {
		s.asked.Watch(s.snapshot())
	}
}

// snapshot returns the result so far, which further work leaves alone.
func (s *search) snapshot() *Result {
	r := s.result
	r.notices, r.warnings = slices.Clone(r.notices), slices.Clone(r.warnings)
	chosen := s.chosen()
	for _, c := range ranked(s.all, chosen) {
		shown := *c
		if s.diagnosed != nil {
			shown.fix = c.fix.InPath(s.diagnosed.Facts.Server.SearchPath)
		}
		r.candidates = append(r.candidates, shown)
	}
	r.hasFix = chosen != nil
	if s.diagnosed != nil {
		r.notices = append(r.notices, s.diagnosed.Cautions...)
	}
	if s.diagnosed != nil && s.diagnosed.Origin.UntestedNotice() != "" {
		r.notices = append(r.notices, s.diagnosed.Origin.UntestedNotice())
	}
	// What could not be seen inside a function may be why there is no fix.
	if !r.hasFix && s.baseline != nil && s.baseline.Plan.Inside.Note != "" {
		r.notices = append(r.notices, s.baseline.Plan.Inside.Note)
	}
	if len(r.candidates) > 0 && r.candidates[0].after != nil && !r.foundNothing() {
		r.Before, r.After = r.candidates[0].before, r.candidates[0].after
	}
	return &r
}
