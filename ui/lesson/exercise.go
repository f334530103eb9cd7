package lesson

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/pages"
)

// An exercise asks for an index for a query on one table.
type exercise struct {
	SQL   string `yaml:"sql"`
	Best  string `yaml:"best"`  // a CREATE INDEX
	Equal int    `yaml:"equal"` // how many of its first keys the query tests with =
}

// A solution is an index, and what the exercise's query did with it.
type solution struct {
	*Outcome
	index catalog.Index
	bytes int64
	score score
}

// A solution is as good as the best index if it reads at most nearEnough times as much, plus fewPages.
const nearEnough, fewPages = 1.3, 2

// setExercise measures the query as it is and with the best index, as the figures "plain" and "best".
func (s *Session) setExercise(ctx context.Context, e *exercise, o *Outcome, progress engine.Reporter) error {
	best, err := sqltree.ParseCreateIndex(e.Best)
	if err != nil {
		return fmt.Errorf("the exercise's best index: %w", err)
	}
	s.board = scoreboard{title: "index"}
	if err := s.do(ctx, action{Name: "plain", SQL: e.SQL, Node: best.Table, Warmups: 1, Score: "no new index"}, o, progress); err != nil {
		return err
	}
	s.best, err = s.solve(ctx, e, "best", best, progress)
	if err != nil {
		return err
	}
	s.board.scores = append(s.board.scores, s.best.score)
	*o = *s.best.Outcome
	o.Scores = s.board.lines()
	return nil
}

// solve builds an index on the scratch copy, measures the query, and drops the index again.
func (s *Session) solve(ctx context.Context, e *exercise, name string, index sqltree.CreateIndex, progress engine.Reporter) (_ *solution, err error) {
	index.Name = name + "_idx"
	progress(engine.Progress{Step: "Building the index on the scratch copy", Fraction: -1})
	// One may be left from a try that was stopped.
	drop := "DROP INDEX IF EXISTS " + index.Name
	if _, err := s.scratch.Apply(ctx, drop, index.SQL()); err != nil {
		return nil, err
	}
	defer func() {
		_, dropping := s.scratch.Apply(ctx, drop)
		err = cmp.Or(err, dropping)
	}()
	found := &solution{Outcome: &Outcome{}}
	if err := s.do(ctx, action{Name: name, SQL: e.SQL, Node: index.Table, Warmups: 1, Draw: true}, found.Outcome, progress); err != nil {
		return nil, err
	}
	if found.Node == nil {
		return nil, fmt.Errorf("the query does not read a table %s", index.Table)
	}
	built, err := s.scratch.Indexes(ctx)
	for _, b := range built {
		if b.Name == index.Name {
			found.bytes = b.Bytes
		}
	}
	found.index = *cmp.Or(found.Run.Catalog[catalog.NameOf(found.Node)].Index(index.Name), new(catalog.Index))
	found.score = scoreOf(name, found.Run, found.Node).with(s.pictures[name])
	s.figures.set(name, map[string]float64{"bytes": float64(found.bytes)})
	if s.pictures[name] != nil {
		found.Pictures = []*pages.Picture{s.pictures[name]}
	}
	return found, err
}

// Attempt measures the learner's index for the exercise that was last taken, and says what it lacks.
// An index that the server refuses is an outcome too, so that the learner can try again.
func (s *Session) Attempt(ctx context.Context, number int, index sqltree.CreateIndex, progress engine.Reporter) (*Outcome, error) {
	s.busy.Lock()
	defer s.busy.Unlock()
	e := s.Lesson.Steps[number].Exercise
	if e == nil || s.best == nil {
		return nil, errors.New("this step has no exercise")
	}
	yours, err := s.solve(ctx, e, "your", index, progress)
	if refusal, refused := errors.AsType[*pgconn.PgError](err); refused {
		err = errors.New(refusal.Message)
	}
	if err != nil {
		return &Outcome{Explanation: "That index could not be tried: " + err.Error() + "."}, ctx.Err()
	}
	best, o := s.best, yours.Outcome
	yours.score.label = "yours"
	o.Scores = scoreboard{s.board.title, append(slices.Clip(s.board.scores), yours.score)}.lines()
	o.Solved = yours.score.buffers <= nearEnough*best.score.buffers+fewPages && yours.score.rowsRead <= nearEnough*best.score.rowsRead
	remarks := yours.faults(best, e.Equal)
	if o.Solved {
		remarks = yours.excess(best)
		o.Pictures = slices.Concat(o.Pictures, best.Pictures)
	}
	o.Explanation = strings.Join(remarks, " ")
	return o, nil
}

func without(all, others []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(name string) bool { return slices.Contains(others, name) })
}

// faults says what an index lacks that the best one has. It names only the first mistake in the keys, because later ones follow from it.
func (s *solution) faults(best *solution, equal int) (remarks []string) {
	const all = 9
	if !slices.ContainsFunc(s.Run.Plan.Nodes, func(n *plan.Node) bool { return n.Index == s.index.Name }) {
		remarks = append(remarks, "The planner did not use your index.")
	}
	keys, wanted := s.index.KeyExpressions(), best.index.KeyExpressions()
	equal = min(equal, len(wanted))
	late := without(wanted[:equal], keys[:min(equal, len(keys))])
	switch {
	case len(late) > 0:
		remarks = append(remarks, "The query tests "+units.List(late, all)+" with =. Such columns should be the first keys, so that the matching entries are next to each other.")
	case len(wanted) > equal && (len(keys) == equal || keys[equal] != wanted[equal]):
		remarks = append(remarks, "The keys that the query tests with = are correct. The next key should be the column that the query sorts by, or tests with a range: "+wanted[equal]+".")
	}
	missing := without(s.index.Lacks(best.index), wanted[:min(equal+1, len(wanted))])
	if len(missing) > 0 {
		remarks = append(remarks, "The query also needs "+units.List(missing, all)+", which your index lacks, so each row must be read from the table (a heap visit). Add such columns with INCLUDE.")
	}
	if remarks == nil {
		remarks = s.excess(best)
	}
	if remarks == nil {
		return []string{"It has the right columns, but reads more than the best index. Check the columns' order and direction."}
	}
	return remarks
}

// excess says what an index holds that it could do without.
func (s *solution) excess(best *solution) []string {
	extra := best.index.Lacks(s.index)
	if len(extra) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Your index also contains %s, which the query does not need. Its size is %s, and the size of the best index is %s.",
		strings.Join(extra, ", "), units.Bytes(s.bytes), units.Bytes(best.bytes))}
}
