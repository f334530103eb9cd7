// Package check is the screen of a whole workload: a verdict on each query, and one set of indexes for them all.
package check

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"sync/atomic"

	"example.com/hotleaf/queries/check"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/propose"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/workload"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
	"example.com/hotleaf/ui/internal/widget"
)

const (
	title              = "Check"
	proposeKey key.Key = "U"
)

type checker struct {
	screen.Measured
	from      workload.Sources
	proposing bool
	// first shows the first set of indexes that the search finds. The background work stores it long before the search ends.
	first *atomic.Pointer[widget.Sheet]
}

// New makes the screen. Without sources, it asks for them.
func New(host screen.Host, from workload.Sources) screen.Spec {
	c := &checker{Measured: screen.Measured{Host: host, Depends: screen.Dataset | screen.IndexSet}, from: from}
	return screen.Spec{
		Title: title, Page: c.page, Run: c.run, Follows: func(changed screen.Inputs) bool { return !changed.Has(screen.Query | screen.Params) },
		Commands: []screen.Command{{Key: "C", Help: "Check a folder of queries, a log or the costliest statements", Needs: screen.Database, Do: c.Visit(c.run)}},
		Local:    []screen.Command{{Key: key.Query, Help: "Choose the queries", Do: c.ask}, {Key: proposeKey, Help: "Propose one set of indexes for all the queries, or go back to the results", Do: c.toggle}},
		Keys:     []key.Binding{screen.Mark},
		Terms: []screen.Term{
			{Name: "verdict", Meaning: "One of: failed, timeout, finding (work is wasted), empty (no row was found), planned (not run), skipped (the role may not write), ok."},
			{Name: "buffers", Meaning: "Pages that one call read, from the cache or the disk. Queries are ranked by buffers times calls."},
		},
	}
}

func (c *checker) page() screen.Page {
	if c.Busy() && c.first != nil && c.first.Load() != nil {
		return screen.Page{Body: c.first.Load()}
	}
	return c.Page()
}

func (c *checker) ask() {
	const note = "A folder or a file of SQL, a server's log, or \"top 20\" for the costliest statements in pg_stat_statements. Each query runs once. Writes are only planned."
	c.Open(widget.NewPrompt("Queries to check", note, "", func(answer string) error {
		answer = strings.TrimSpace(answer)
		count, err := strconv.Atoi(strings.TrimPrefix(answer, "top "))
		switch {
		case answer == "":
			return errors.New("write a path, or the word top and a number, such as top 20")
		case strings.HasPrefix(answer, "top ") && err == nil && count > 0:
			c.from = workload.Sources{Top: count}
		case answer == "-":
			return errors.New("the explorer cannot read queries from standard input. Write a path")
		default:
			c.from = workload.Sources{Paths: []string{answer}}
		}
		c.Await()
		c.run()
		return nil
	}))
}

func (c *checker) toggle() {
	c.proposing = !c.proposing
	c.Await()
	c.run()
}

func (c *checker) run() {
	if c.from.Paths == nil && c.from.Top == 0 {
		c.ask()
		return
	}
	from, do := c.from, c.check
	c.first = new(atomic.Pointer[widget.Sheet])
	if c.proposing {
		do = c.proposer(c.first)
	}
	c.Show()
	c.Measure(title, func(ctx context.Context, r request.Request, progress engine.Reporter) (screen.Result, error) {
		if r.Query.Name != "" {
			r.Params = nil // they were meant for that query
		}
		r.Warmups = 0
		return do(ctx, r, from, progress)
	})
}

func (c *checker) check(ctx context.Context, r request.Request, from workload.Sources, progress engine.Reporter) (screen.Result, error) {
	result, err := c.Session().Lab.Check(ctx, r, from, check.Options{Redact: c.Session().Redacts()}, progress)
	if result == nil {
		return screen.Result{}, err
	}
	runAt := func(_, row int) *engine.Run {
		q := result.Rows[row]
		if q.Run == nil {
			c.Fail(q.Err)
		}
		return q.Run
	}
	return screen.Result{Body: screen.NewRunSheet(c, result.Document()[:1], runAt, proposeKey.For("indexes"), key.Query.For("queries"))}, err
}

// proposer returns the work that proposes indexes, and leaves its first set in first.
func (c *checker) proposer(first *atomic.Pointer[widget.Sheet]) func(context.Context, request.Request, workload.Sources, engine.Reporter) (screen.Result, error) {
	return func(ctx context.Context, r request.Request, from workload.Sources, progress engine.Reporter) (result screen.Result, err error) {
		var options propose.Options
		options.First = func(set *propose.FirstSet) {
			c.Session().Mask(set)
			first.Store(screen.NewSheet(c, set.Document()))
		}
		options.Take = func(proposal *propose.Proposal) {
			c.Session().Mask(proposal)
			result.Body = screen.NewSheet(c, proposal.Document(), proposeKey.For("verdicts"))
		}
		err = c.Session().Lab.Propose(ctx, r, from, options, progress)
		return result, err
	}
}
