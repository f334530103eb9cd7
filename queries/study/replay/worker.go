package replay

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/study/cursor"
	"example.com/hotleaf/queries/study/verify"
)

// How a worker's paging ended.
const (
	paging  = ""
	drained = "drained" // a page was empty, or every cursor passed the slice
	stalled = "stalled" // a page moved no cursor, so the next would be the same
)

// state is a worker's checkpoint.
type state struct {
	position
	Pages     int64     `json:"pages"`
	Latencies latencies `json:"latencies"`
	Retries   int64     `json:"retries"`
	Ended     string    `json:"ended"`
	Checked   *tally    `json:"checked"` // once it has ended
}

type worker struct {
	state
	slice
	client Client
	store  *Checkpoint
	number int
	conn   *db.Conn
	tally  tally
}

func newWorker(client Client, store *Checkpoint, s *streams, number int) (*worker, error) {
	w := &worker{slice: s.slice(number, client.PerTopic), client: client, store: store, number: number}
	fresh := w.start()
	w.position, w.Latencies = fresh, latencies{}
	if err := store.load(number, &w.state); err != nil {
		return nil, err
	}
	if len(w.Cursors) != len(fresh.Cursors) || len(w.Seen) != len(fresh.Seen) {
		return nil, store.damaged(errors.New("a worker's saved cursors do not match the chosen topics"))
	}
	return w, nil
}

func (w *worker) run(ctx context.Context, mayFetch func() bool, report func(pages int64)) error {
	if w.Checked != nil {
		w.tally = *w.Checked
		return nil
	}
	log, err := w.store.openLog(w.number, w.Rows)
	if err != nil {
		return err
	}
	defer log.file.Close()
	w.conn = w.client.Connect()
	defer w.conn.Close()
	for w.Ended == paging {
		if slices.Min(w.Cursors) == cursor.Parked {
			w.Ended = drained
			break
		}
		if !mayFetch() {
			break
		}
		if err := w.nextPage(ctx, log); err != nil {
			return err
		}
		report(1)
	}
	if err := w.retrying(ctx, func() error { return w.check(ctx, log) }); err != nil {
		return fmt.Errorf("the reference query failed: %w", err)
	}
	report(0)
	if w.Ended == paging {
		return nil
	}
	w.Checked = &w.tally
	if err := w.store.save(w.number, &w.state); err != nil {
		return err
	}
	return os.Remove(log.file.Name())
}

func (w *worker) nextPage(ctx context.Context, log *rowLog) error {
	call := w.client.Call(w.cursors(&w.position))
	var page []verify.Row
	var took time.Duration
	err := w.retrying(ctx, func() error {
		return w.conn.Do(ctx, w.client.Policy(call), func(tx *db.Tx) (err error) {
			start := time.Now()
			page, err = verify.Fetch(ctx, tx, call)
			took = time.Since(start)
			return err
		})
	})
	if err != nil {
		return err
	}
	w.Pages++
	w.Latencies.add(took)
	moved := w.advance(&w.position, page, w.client.ProbeLimit, log.add)
	if len(page) == 0 {
		w.Ended = drained
	} else if !moved {
		w.Ended = stalled
	}
	// The log goes first. Rows in it beyond the checkpoint's count are cut off on resuming.
	if err := log.flush(); err != nil {
		return err
	}
	return w.store.save(w.number, &w.state)
}

// retrying repeats work whose connection dropped. Nothing moves until a page has arrived whole,
// so each try starts from the checkpoint.
func (w *worker) retrying(ctx context.Context, work func() error) error {
	const tries = 7 // about 13 seconds in all, which covers a restart
	err := work()
	for try, lost := 0, errors.Is(err, db.ErrLost); lost && try < tries; try++ {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(100 * time.Millisecond << try):
		}
		w.Retries++
		err = w.conn.Connect(ctx)
		if err == nil {
			err = work()
			lost = errors.Is(err, db.ErrLost)
		}
	}
	return err
}

// fraction returns how much of its slice's sequence numbers the worker has passed.
func (w *worker) fraction() float64 {
	var done, all float64
	for i, at := range w.Cursors {
		from, to := max(w.from[i], 0), w.to[i%len(w.Nodes)]
		if from < to && w.from[i] != omitted {
			done, all = done+float64(max(0, min(at, to)-from)), all+float64(to-from)
		}
	}
	if w.Ended != paging || all == 0 {
		return 1
	}
	return done / all
}
