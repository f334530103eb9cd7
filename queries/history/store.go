package history

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/hotleaf/plan/lazyregexp"
)

// A Store is the history in one of hotleaf's home folders. Each run is a file with a name
// of its own, so that several hotleafs need no lock and one damaged file harms no other.
type Store struct{ Home string }

// An Entry is one run in the history.
type Entry struct {
	ID string
	Summary
	Fault error // why it cannot be read, if so

	store Store
	path  string
}

// lastID stands for the ID of the newest run.
const lastID = "last"

const timeLayout = "20060102T150405.000000Z"

var (
	fileName  = lazyregexp.New(`^(\d{8}T\d{6}\.\d{6}Z)-([0-9a-f]{8})\.json$`)
	errNoHome = errors.New("there is no folder for the history. Set HOTLEAF_HOME to a folder that you can write to")
)

func (s Store) folder() string { return filepath.Join(s.Home, "history") }

// Add keeps a run. It does not wait for the disk, which would add to every run's time.
func (s Store) Add(r *Record) (Entry, error) {
	if s.Home == "" {
		return Entry{}, errNoHome
	}
	entry := Entry{ID: fmt.Sprintf("%08x", rand.Uint32()), Summary: r.Summary, store: s}
	entry.path = filepath.Join(s.folder(), r.Summary.At.UTC().Format(timeLayout)+"-"+entry.ID+".json")
	err := MakeFolder(s.Home, s.folder())
	if err == nil {
		err = write(entry.path, r, false)
	}
	if err != nil {
		return Entry{}, fmt.Errorf("cannot write to %s: %w. Set HOTLEAF_HOME to a folder that you can write to", s.folder(), cause(err))
	}
	return entry, nil
}

// MakeFolder makes a folder in the home that only its owner can read, and the home too if that is missing.
func MakeFolder(home, folder string) error {
	mode := fs.FileMode(0o700)
	if os.Geteuid() == 0 {
		mode = 0o711 // root's private server runs as another user, who must cross the home
	}
	if err := os.MkdirAll(home, mode); err != nil {
		return err
	}
	if err := os.Mkdir(folder, 0o700); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// entries returns what the names of the files tell, newest first.
func (s Store) entries() ([]Entry, error) {
	if s.Home == "" {
		return nil, errNoHome
	}
	files, err := os.ReadDir(s.folder())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read the history in %s: %w", s.folder(), cause(err))
	}
	var entries []Entry
	for _, file := range slices.Backward(files) {
		if entry, ok := s.Named(file.Name()); ok {
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

// Named returns the entry with a file's name, if that is the name of a run. Of its summary only the time is set.
func (s Store) Named(name string) (Entry, bool) {
	parts := fileName().FindStringSubmatch(name)
	if parts == nil {
		return Entry{}, false
	}
	at, _ := time.Parse(timeLayout, parts[1]) // it only dates a file that cannot be read
	return Entry{ID: parts[2], Summary: Summary{At: at}, store: s, path: filepath.Join(s.folder(), name)}, true
}

// FileName returns the name by which Named finds the entry without listing the others.
func (e Entry) FileName() string { return filepath.Base(e.path) }

// List returns the runs, newest first. It reads only the start of each file.
func (s Store) List() ([]Entry, error) {
	entries, err := s.entries()
	for i := range entries {
		entry := &entries[i]
		var summary Summary
		summary, entry.Fault = summaryOf(entry.path)
		if entry.Fault == nil {
			entry.Summary = summary
		}
	}
	return slices.DeleteFunc(entries, func(e Entry) bool { return errors.Is(e.Fault, fs.ErrNotExist) }), err
}

// Find returns the run whose ID starts with id, or the newest for Last. Of its summary only the time is set.
func (s Store) Find(id string) (Entry, error) {
	entries, err := s.entries()
	id = strings.ToLower(id)
	switch {
	case err != nil:
		return Entry{}, err
	case len(entries) == 0:
		return Entry{}, errors.New("the history is empty. To add a run to it, use hotleaf run")
	case id == lastID:
		return entries[0], nil
	}
	entries = slices.DeleteFunc(entries, func(e Entry) bool { return id == "" || !strings.HasPrefix(e.ID, id) })
	switch len(entries) {
	case 0:
		return Entry{}, fmt.Errorf("the history has no run %q. hotleaf history lists the IDs", id)
	case 1:
		return entries[0], nil
	default:
		return Entry{}, fmt.Errorf("the IDs of %d runs start with %q. Give more characters of the ID", len(entries), id)
	}
}

// Read returns the whole run.
func (e Entry) Read() (*Record, error) {
	data, err := os.ReadFile(e.path)
	if err != nil {
		return nil, fmt.Errorf("cannot read run %s: %w", e.ID, err)
	}
	record, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", e.path, err)
	}
	return record, nil
}

// Delete removes the run from the history, unless it is gone already.
func (e Entry) Delete() error {
	e.store.forget(e)
	if err := os.Remove(e.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot delete run %s: %w", e.ID, err)
	}
	return nil
}
