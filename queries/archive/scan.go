package archive

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"runtime"
	"time"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/parse"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/history"
	"example.com/hotleaf/queries/origin"
)

// largePlan is the number of nodes from which a plan's text takes megabytes.
const largePlan = 2000

// Scan reads a saved run, or anything that parse.Read takes, once and to its end.
func (a *Archive) Scan(ctx context.Context, name string, in io.Reader, progress engine.Reporter) (*Log, error) {
	saved, whole, err := history.Read(in)
	if err == nil {
		return a.logOf(restore(saved, name, "")), nil
	}
	if !errors.Is(err, history.ErrNotSavedRun) {
		return nil, err
	}
	log := &Log{redact: a.redact}
	var later compressedPlans
	first, err := parse.Read(watch(ctx, whole, in, name, log, progress), func(entry parse.Entry, plans []*plan.Plan) {
		if log.index == nil {
			log.index = &index{}
		} else {
			later.add(entry, len(plans))
		}
		for _, p := range plans {
			log.index.add(log.summarize(unanalysed(name, p)))
		}
		log.count += len(plans)
	})
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}
	if len(first[0].Nodes) > largePlan {
		runtime.GC() // the analysis can then use the memory that held the text
	}
	log.count = len(first) + len(later.places)
	log.where = func(i int) string {
		if log.count == 1 {
			return name
		}
		return fmt.Sprintf("%s, plan %d", name, i+1)
	}
	log.source = func(i int) *engine.Run {
		if i < len(first) {
			return unanalysed(log.where(i), first[i])
		}
		return unanalysed(log.where(i), later.plan(i-len(first)))
	}
	return log, nil
}

// Recall is Scan for the run of the history with an ID, the start of one, or "last".
func (a *Archive) Recall(id string) (*Log, error) {
	past, err := a.Find(id)
	if err != nil {
		return nil, err
	}
	run, err := a.reopen(past.Entry)
	if err != nil {
		return nil, err
	}
	return a.logOf(run), nil
}

func (a *Archive) logOf(run *engine.Run) *Log {
	log := Runs{run}.Log()
	log.redact = a.redact
	return log
}

func unanalysed(where string, p *plan.Plan) *engine.Run {
	return &engine.Run{
		Analysis: &analysis.Analysis{Plan: p}, Origin: origin.Origin{Name: where}, Where: where, SQL: p.Fields.Text("Query Text"),
	}
}

// A watched input tells how much of it has been read, and ends with its context.
type watched struct {
	ctx  context.Context
	in   io.Reader
	info fs.FileInfo // nil unless it is a regular file
	done int64
	tell func(done int64)
}

// watch wraps in, which gives all the bytes of source, so that reading it reports progress.
func watch(ctx context.Context, in, source io.Reader, name string, log *Log, progress engine.Reporter) *watched {
	w := &watched{ctx: ctx, in: in}
	if file, ok := source.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			w.info = info
		}
	}
	progress = throttled(progress)
	w.tell = func(done int64) {
		now := engine.Progress{Step: "Reading " + name, Fraction: -1}
		if log.count > 0 {
			now.Step += " (" + units.Plural(log.count, "plan") + ")"
		}
		if w.info != nil {
			now.Fraction = float64(done) / float64(max(1, done, w.info.Size()))
		}
		progress(now)
	}
	return w
}

func (w *watched) Read(p []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	w.tell(w.done)
	n, err := w.in.Read(p)
	w.done += int64(n)
	return n, err
}

// Stat lets the parser size its buffer.
func (w *watched) Stat() (fs.FileInfo, error) {
	if w.info == nil {
		return nil, errors.ErrUnsupported
	}
	return w.info, nil
}

// throttled returns a Reporter that passes on ten reports a second at most, and none for work that ends quickly.
func throttled(progress engine.Reporter) engine.Reporter {
	last := time.Now()
	return func(now engine.Progress) {
		if time.Since(last) >= 100*time.Millisecond {
			last = time.Now()
			progress(now)
		}
	}
}
