// Package archive keeps runs in the history and in files, reads them back, and lists them.
package archive

import (
	"slices"
	"sync"
	"time"
	"weak"

	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/history"
)

// An Archive keeps runs in the history and in files, and reads them back. It is safe for concurrent use.
type Archive struct {
	store  history.Store
	redact bool

	mu     sync.Mutex
	loaded map[string]weak.Pointer[engine.Run] // by ID: the runs that were kept or opened, for as long as someone else holds them
}

// New returns the archive in a home folder, and creates nothing until it is used.
// With redact, constants are masked in all that it writes and reads.
func New(home string, redact bool) *Archive {
	return &Archive{store: history.Store{Home: home}, redact: redact, loaded: map[string]weak.Pointer[engine.Run]{}}
}

// Redacts reports whether the archive masks constants.
func (a *Archive) Redacts() bool { return a.redact }

// Home returns the folder that holds the history, or "".
func (a *Archive) Home() string { return a.store.Home }

// Keep adds a run to the history, after its further plans. It sets the run's At and Since.
func (a *Archive) Keep(run *engine.Run) error {
	earlier := a.Match(run)
	if run.IsBuiltin() {
		earlier = "" // or it would be called worse when it is reopened
	}
	for _, further := range slices.Backward(run.Further) {
		if _, err := a.add(further, ""); err != nil {
			return err
		}
	}
	entry, err := a.add(run, earlier)
	// An estimate has no figures to compare the next run with.
	if err == nil && run.Plan.Analyzed {
		a.store.MarkLatest(keyOf(run), entry)
	}
	return err
}

func (a *Archive) add(run *engine.Run, follows string) (history.Entry, error) {
	run.At = time.Now()
	stored := record(a.masked(run))
	stored.Follows, stored.Worse = follows, follows != "" && run.Since.Worse()
	entry, err := a.store.Add(stored)
	if err == nil {
		a.remember(entry.ID, run)
	}
	return entry, err
}

// Match sets the run's Since from an earlier run of the same query on the same database, and returns the name of that run's file, or "".
// That is the last run that can be read. If that one had become slow and this one still is, it is the last fast run,
// so that the cause is named again. Once the fast run is no longer among the latest few, the new cost counts as normal.
func (a *Archive) Match(run *engine.Run) (file string) {
	latest := a.store.Latest(keyOf(run))
	for _, entry := range latest {
		last, err := entry.Read()
		if err != nil {
			continue
		}
		run.Since = a.since(last, entry.ID, run)
		fast := slices.IndexFunc(latest, func(e history.Entry) bool { return e.FileName() == last.Follows })
		if last.Worse && fast >= 0 && !run.Since.Worse() {
			if since := a.compare(run, latest[fast]); since.Worse() {
				run.Since = since
				return last.Follows
			}
		}
		return entry.FileName()
	}
	return ""
}

// compare returns nil if the earlier run cannot be read.
func (a *Archive) compare(run *engine.Run, earlier history.Entry) *engine.Since {
	stored, err := earlier.Read()
	if err != nil {
		return nil
	}
	return a.since(stored, earlier.ID, run)
}

func (a *Archive) since(earlier *history.Record, id string, run *engine.Run) *engine.Since {
	return engine.NewSince(a.masked(restore(earlier, "", id)), run)
}

// reopen reads a run of the history, and compares it as it was compared when it ran.
func (a *Archive) reopen(entry history.Entry) (*engine.Run, error) {
	stored, err := entry.Read()
	if err != nil {
		return nil, err
	}
	run := restore(stored, "", entry.ID)
	if earlier, ok := a.store.Named(stored.Follows); ok {
		run.Since = a.compare(run, earlier)
	}
	return run, nil
}

func keyOf(run *engine.Run) string { return history.Key(run.Origin, run.SQL, run.Params) }

// Save writes a run to a file that opens with no database. It replaces nothing but a saved run.
func (a *Archive) Save(path string, run *engine.Run) error {
	return history.Save(path, record(a.masked(run)))
}

// CheckSave returns the error that Save would give for the path, so that it can be told before a long run.
func (*Archive) CheckSave(path string) error { return history.CheckPath(path) }

func (a *Archive) masked(run *engine.Run) *engine.Run {
	if a.redact {
		return run.Redacted()
	}
	return run
}

func (a *Archive) remember(id string, run *engine.Run) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.loaded[id] = weak.Make(run)
}
