package lesson

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/lab"
	"example.com/hotleaf/queries/pages"
	"example.com/hotleaf/queries/private"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/study"
	"example.com/hotleaf/queries/study/cursor"
	"example.com/hotleaf/queries/trial"
)

// A Session is one walk through a lesson. Its steps are taken in order, one at a time.
type Session struct {
	Lesson *Lesson

	busy     sync.Mutex // a step that was cancelled may still be running
	lab      *lab.Lab
	base     request.Request
	paging   study.Paging
	figures  figures
	scratch  *trial.Scratch
	data     []request.Data // of each step
	pictures map[string]*pages.Picture
	board    scoreboard
	best     *solution // of the exercise that was last set
}

// An Outcome is what a step measured on this machine.
type Outcome struct {
	Run         *engine.Run // the step's last; nil if it had none
	Node        *plan.Node  // the one that settles the question, if the step names one
	Explanation string
	Drawing     string
	Raw         []string // EXPLAIN's own lines for the Node
	Pictures    []*pages.Picture
	Scores      []string // the scoreboard's lines, if the step added to it
	Note        string   // says why a picture is missing
	Solved      bool     // the learner's index is as good as the best
	// Breaches are the claims that did not hold, and the figures that were missing.
	Breaches []string
}

// Start prepares to take a lesson on the private database. Close the session when it is done.
func Start(l *Lesson, on *lab.Lab, paging study.Paging) (*Session, error) {
	if on == nil || !on.IsPrivate() {
		return nil, errors.New("lessons run on the private database. Start them with hotleaf learn")
	}
	paging.Workers = 1 // lost and redundant rows are one client's figures
	s := &Session{Lesson: l, lab: on, base: request.Usual(), paging: paging, figures: figures{}, pictures: map[string]*pages.Picture{}}
	dataset := l.Dataset
	for _, step := range l.Steps {
		dataset = cmp.Or(step.Dataset, dataset)
		data, err := private.Choose(dataset, "")
		if err != nil {
			return nil, fmt.Errorf("%s: %w", l.Name, err)
		}
		s.data = append(s.data, data)
	}
	s.base.Data = s.data[0]
	return s, nil
}

// Data returns what a step works on.
func (s *Session) Data(number int) request.Data { return s.data[min(number, len(s.data)-1)] }

// Close removes the session's scratch copy, if it has one.
func (s *Session) Close() error {
	s.busy.Lock()
	defer s.busy.Unlock()
	return s.dropCopy()
}

func (s *Session) dropCopy() error {
	if s.scratch == nil {
		return nil
	}
	defer func() { s.scratch = nil }()
	return s.scratch.Close()
}

// Take does a step's actions and checks its claims.
func (s *Session) Take(ctx context.Context, number int, progress engine.Reporter) (*Outcome, error) {
	s.busy.Lock()
	defer s.busy.Unlock()
	step, o := &s.Lesson.Steps[number], &Outcome{}
	if err := s.act(ctx, number, o, progress); err != nil {
		return nil, err
	}
	for _, claim := range step.Claims {
		breach := s.figures.breach(claim)
		if breach != "" && !s.isAboutAMissingPicture(claim) {
			o.Breaches = append(o.Breaches, breach)
		}
	}
	var missingInText, missingInDrawing []string
	o.Explanation, missingInText = s.figures.fill(step.Explain)
	o.Drawing, missingInDrawing = s.figures.fill(strings.TrimRight(step.Drawing, "\n"))
	o.Breaches = slices.Concat(o.Breaches, missingInText, missingInDrawing)
	s.illustrate(step, o)
	return o, nil
}

// act does all that a step measures. One that is stopped leaves the scoreboard as it was.
func (s *Session) act(ctx context.Context, number int, o *Outcome, progress engine.Reporter) (err error) {
	step, board := &s.Lesson.Steps[number], s.board
	defer func() {
		if err != nil {
			s.board = board
		}
	}()
	if step.Dataset != "" {
		s.base.Data = s.data[number]
		if err := s.dropCopy(); err != nil {
			return err
		}
	}
	if step.Board != "" {
		s.board = scoreboard{title: step.Board}
	}
	for _, a := range step.Do {
		if err := s.do(ctx, a, o, progress); err != nil {
			return err
		}
	}
	if step.Exercise != nil {
		return s.setExercise(ctx, step.Exercise, o, progress)
	}
	return nil
}

// Caveat says that the step did not go as the lesson expects, or returns "".
func (o *Outcome) Caveat() string {
	if len(o.Breaches) == 0 {
		return ""
	}
	return "Warning: this step had an unexpected result on this machine: " + strings.Join(o.Breaches, "; ") + ". The figures were measured, but the explanation may not fit them."
}

func (s *Session) do(ctx context.Context, a action, o *Outcome, progress engine.Reporter) error {
	r, err := s.request(a)
	switch {
	case err != nil:
		return err
	case a.Copy != "":
		if err := s.dropCopy(); err != nil {
			return err
		}
		if s.base.Indexes != "" {
			s.base.Indexes = a.Copy
		}
		s.scratch, err = s.lab.Trials.Scratch(ctx, s.base, progress)
		return err
	case a.Apply != nil:
		progress(engine.Progress{Step: "Changing the scratch copy", Fraction: -1})
		_, err := s.scratch.Apply(ctx, a.Apply...)
		return err
	case a.Cost != "":
		progress(engine.Progress{Step: "Measuring inserts", Fraction: -1})
		return s.measureCost(ctx, a)
	case a.Replay != "":
		result, err := s.lab.Study.Replay(ctx, r, s.paging, progress, func([]float64) {})
		if err == nil {
			s.figures.set(a.Name, result.Figures())
		}
		return err
	case s.scratch != nil:
		o.Run, err = s.scratch.Run(ctx, r, progress)
	default:
		o.Run, err = s.lab.Engine.Run(ctx, r, progress)
	}
	if err != nil {
		return err
	}
	o.Run.Tip, o.Node = "", findNode(o.Run, a.Node)
	s.figures.addRun(a.Name, o.Run, o.Node)
	if o.Node == nil && a.Node != "" {
		o.Breaches = append(o.Breaches, "the plan has no node "+a.Node)
	}
	var picture *pages.Picture
	if a.Draw && o.Node != nil {
		s.draw(ctx, a, o, progress)
		picture = s.pictures[a.Name]
	}
	if a.Score != "" {
		s.board.scores = append(slices.Clip(s.board.scores), scoreOf(a.Score, o.Run, o.Node).with(picture))
		o.Scores = s.board.lines()
	}
	return ctx.Err()
}

func (s *Session) measureCost(ctx context.Context, a action) error {
	indexes, err := s.scratch.Indexes(ctx)
	if err != nil {
		return err
	}
	var bytes int64
	for _, index := range indexes {
		bytes += index.Bytes
	}
	cost, err := s.scratch.InsertCost(ctx, a.Cost)
	s.figures.set(a.Name, map[string]float64{
		"bytes": float64(bytes), "wal_with": cost.WALWith, "wal_without": cost.WALWithout,
		"us_with": 1000 * cost.MSWith, "us_without": 1000 * cost.MSWithout,
	})
	return err
}

func (s *Session) request(a action) (request.Request, error) {
	r, options := s.base, study.UsualOptions()
	r.Indexes, r.Warmups, r.Settings = cmp.Or(a.Indexes, r.Indexes), a.Warmups, a.Set
	var all []queries.Query
	var errs [3]error
	name := cmp.Or(a.Query, a.Replay)
	if name != "" {
		all, errs[0] = queries.Find(name, nil, study.Builtin)
	} else if a.SQL != "" {
		all, errs[0] = queries.Parse("SQL", a.SQL, nil)
	}
	if len(all) > 0 {
		r.Query, errs[0] = queries.One(all)
	}
	options.Cursor, errs[1] = cursor.ParseDistribution(cmp.Or(a.Cursor, options.Cursor.String()))
	options.Topics, errs[2] = cursor.ParseSubscription(a.Topics)
	options.RowsPerEntry = cmp.Or(a.RowsPerEntry, options.RowsPerEntry)
	r.Workload = options
	return r, cmp.Or(errs[:]...)
}
