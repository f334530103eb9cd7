// Package archive keeps runs in the history and in files, reads them back, and lists them.
package archive

import (
	"slices"
	"sync"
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

// Keep adds a run to the history, after its further plans.
func (a *Archive) Keep(run *engine.Run) error {
	for _, further := range slices.Backward(run.Further) {
		if err := a.Keep(further); err != nil {
			return err
		}
	}
	entry, err := a.store.Add(record(a.masked(run)))
	if err == nil {
		a.remember(entry.ID, run)
	}
	return err
}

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
