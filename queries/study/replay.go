package study

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strconv"

	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/study/cursor"
	"example.com/hotleaf/queries/study/replay"
)

// MaxWorkers is the most that a replay may have.
const MaxWorkers = 32

// Paging is how a replay goes about its work.
type Paging struct {
	Workers  int
	MaxPages int // 0 for no limit
	Resume   bool
	folder   string // where checkpoints are kept
}

// UsualPaging returns the defaults, which go easy on the user's own database.
func UsualPaging(private bool, folder string) Paging {
	if private {
		return Paging{Workers: 8, folder: folder}
	}
	return Paging{Workers: 1, MaxPages: 100, folder: folder}
}

// Replay pages the request's subscription to its end. Bars is told how far each worker has come.
func (s *Study) Replay(ctx context.Context, r request.Request, paging Paging, progress engine.Reporter, bars func([]float64)) (*replay.Result, error) {
	if err := mustPage(r.Query); err != nil {
		return nil, err
	}
	return engine.InTurn(ctx, s.engine, func() (*replay.Result, error) {
		j, err := s.prepare(ctx, r, progress)
		if err != nil {
			return nil, err
		}
		store, err := replay.Lock(paging.folder, j.replaySettings(paging.Workers))
		if err != nil {
			return nil, err
		}
		defer store.Close()
		if err := j.openCourse(ctx, store, paging); err != nil {
			return nil, err
		}
		result, err := replay.Run(ctx, j.client(), store, paging.MaxPages, func(p replay.Progress) {
			var sum float64
			for _, fraction := range p.Workers {
				sum += fraction
			}
			bars(p.Workers)
			progress(engine.Progress{Step: "Replaying " + r.Query.Name + ", " + units.Plural(p.Pages, "page"), Fraction: sum / float64(len(p.Workers))})
		})
		if err != nil {
			return nil, j.Locate(err)
		}
		result.Heading, result.Where = j.Title(), j.Site.Origin.String()
		return result, nil
	})
}

func (j *job) client() replay.Client {
	client := replay.Client{
		Connect: func() *db.Conn { return db.New(j.Site.Config) }, Call: j.callAt,
		Policy:      func(call db.Call) db.Policy { return j.Site.Policy(j.Request, call) },
		CheckPolicy: j.Site.LookUpPolicy(j.Request), PerTopic: perTopic(j.Query),
	}
	// The user's own SQL may limit its probes in ways that hotleaf cannot see.
	if j.Query.Builtin() {
		client.ProbeLimit = j.RowsPerEntry
	}
	return client
}

// replaySettings lists all that decides which rows a replay fetches.
func (j *job) replaySettings(workers int) map[string]string {
	digest := func(text string) string { return fmt.Sprintf("%.4x", sha256.Sum256([]byte(text))) }
	return map[string]string{
		"the database": j.Site.Origin.Name, "the query": j.Query.Name + " #" + digest(j.Query.Main.SQL), "--indexes": j.Indexes,
		"--cursor": j.Cursor.String(), "--topics": j.Topics.String(), "--seed": strconv.FormatUint(j.Seed, 10),
		"--limit": strconv.Itoa(j.Limit), "--rows-per-entry": strconv.Itoa(j.RowsPerEntry), "--workers": strconv.Itoa(workers),
		"--omit-originator and --no-fill": fmt.Sprint(j.Omit, j.NoFill),
		"the digest of --param and --set": digest(fmt.Sprint(j.Params, j.WithFileSettings().Settings)),
		"the digest of the @FILEs":        digest(fmt.Sprint(j.Topics.Topics, j.Cursor.FileContent())),
	}
}

func (j *job) openCourse(ctx context.Context, store *replay.Checkpoint, paging Paging) error {
	if paging.Resume {
		if err := store.Resume(); err != nil {
			return err
		}
		return store.Course.FindTopics(func(from []cursor.Originator) ([]string, error) { return j.sample(ctx, from) })
	}
	ends, err := db.Get(ctx, j.Site.Conn, j.probePolicy(), func(tx *db.Tx) ([]cursor.Clock, error) {
		// The upper bound is read now, not taken from the cache.
		fresh, err := cursor.ReadOriginators(ctx, tx, j.gateway.Latest)
		if err != nil {
			return nil, err
		}
		if !j.NoFill {
			j.cursors.Fill(fresh)
		}
		return j.sliceEnds(ctx, tx, fresh, paging.Workers)
	})
	if err != nil {
		return err
	}
	course := replay.NewCourse(j.cursors, ends, j.Notices)
	if j.sampled {
		course.MarkSampled(j.gateway.sampledFrom)
	}
	return store.Begin(course)
}

// sliceEnds cuts what lies ahead of the cursors into slices of equal time.
func (j *job) sliceEnds(ctx context.Context, tx *db.Tx, originators []cursor.Originator, workers int) ([]cursor.Clock, error) {
	last, shared := cursor.Clock{}, j.cursors.Shared()
	var ahead []cursor.Originator
	for _, o := range originators {
		last[o.ID] = o.Highest
		if shared[o.ID] < o.Highest {
			ahead = append(ahead, cursor.Originator{ID: o.ID, Lowest: max(o.Lowest, shared[o.ID]+1), Highest: o.Highest})
		}
	}
	if workers == 1 || len(ahead) == 0 {
		return []cursor.Clock{last}, nil
	}
	fault, err := disorder(ctx, tx, ahead)
	if err != nil || fault != "" {
		j.Notices = append(j.Notices, fault+", so the work cannot be split by time. One worker fetched every page, sequentially.")
		return []cursor.Clock{last}, err
	}
	timeline, err := cursor.ReadTimeline(ctx, tx, ahead)
	if err != nil {
		return nil, err
	}
	ends, err := cursor.ClocksAt(ctx, tx, originators, timeline.Boundaries(workers)[1:workers])
	// Disorder that the sample missed must not make slices overlap.
	for i := 1; i < len(ends); i++ {
		for node := range ends[i] {
			ends[i][node] = max(ends[i][node], ends[i-1][node])
		}
	}
	return append(ends, last), err
}
