// Package replay pages a subscription to its end as a client does, and counts what is lost or fetched twice.
package replay

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/study/cursor"
)

// A Client is how to fetch a page.
type Client struct {
	Connect func() *db.Conn // a new connection, for one worker
	Call    func(cursor.Set) db.Call
	Policy  func(db.Call) db.Policy
	// CheckPolicy is for the reference query.
	CheckPolicy db.Policy
	PerTopic    bool
	// ProbeLimit is a number of rows below which a topic cannot have been cut short on a page; 0 if there is no telling.
	ProbeLimit int
}

// A Course is what a replay covers. It is fixed at the start, so rows that arrive later are left out.
// Its lists have an entry for each stream: each topic's originators in turn.
type Course struct {
	Topics [][]byte `json:"topics"`
	Nodes  []int32  `json:"originators"`
	Start  []int64  `json:"start"` // by stream; omitted where the cursor leaves the originator out
	// Ends has, for each worker, the last sequence of its slice by originator. Each slice begins after the one before.
	Ends    [][]int64 `json:"ends"`
	Notices []string  `json:"notices"`
	Sample  *Sample   `json:"sample,omitempty"` // stored in place of the Topics, if it is not nil
}

const omitted = -1

// NewCourse lays out a replay from the cursors through slices that end at the clocks.
func NewCourse(cursors cursor.Set, ends []cursor.Clock, notices []string) Course {
	c := Course{Nodes: ends[0].Nodes(), Notices: notices}
	for i, topic := range cursors.Topics {
		c.Topics = append(c.Topics, []byte(topic))
		for _, node := range c.Nodes {
			sequence, ok := cursors.Clocks[i][node]
			if !ok {
				sequence = omitted
			}
			c.Start = append(c.Start, sequence)
		}
	}
	for _, clock := range ends {
		var end []int64
		for _, node := range c.Nodes {
			end = append(end, clock[node])
		}
		c.Ends = append(c.Ends, end)
	}
	return c
}

// Progress is how far each worker has come, from 0 to 1, and the pages that they have fetched together.
type Progress struct {
	Workers []float64
	Pages   int64
}

// Run has each worker page through its slice, from where its checkpoint stands. It stops
// after maxPages pages in all, if that is above 0.
func Run(ctx context.Context, client Client, store *Checkpoint, maxPages int, report func(Progress)) (*Result, error) {
	workers := make([]*worker, len(store.Course.Ends))
	progress := Progress{Workers: make([]float64, len(workers))}
	streams := newStreams(&store.Course)
	for i := range workers {
		w, err := newWorker(client, store, streams, i)
		if err != nil {
			return nil, err
		}
		workers[i], progress.Workers[i], progress.Pages = w, w.fraction(), progress.Pages+w.Pages
	}
	var fetched atomic.Int64
	var reporting sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	for i, w := range workers {
		group.Go(func() error {
			return w.run(ctx, func() bool { return maxPages <= 0 || fetched.Add(1) <= int64(maxPages) }, func(pages int64) {
				reporting.Lock()
				defer reporting.Unlock()
				progress.Workers[i], progress.Pages = w.fraction(), progress.Pages+pages
				report(Progress{Workers: slices.Clone(progress.Workers), Pages: progress.Pages})
			})
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return sumUp(workers, store.Course.Notices), nil
}
