package replay

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/internal/atomicfile"
)

const (
	checkpointVersion = 1
	manifestName      = "replay.json"
)

// A Checkpoint is a folder with a replay's course and each worker's state. Each choice of
// settings has its own, so that one replay never overwrites another's.
type Checkpoint struct {
	Version  int               `json:"hotleaf_checkpoint"`
	Settings map[string]string `json:"settings"`
	Course   Course            `json:"course"`

	folder string
	lock   *flock.Flock
}

// Lock claims the checkpoint for these settings. Follow it with Begin or Resume, and Close.
func Lock(parent string, settings map[string]string) (*Checkpoint, error) {
	key, err := json.Marshal(settings)
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(key)
	c := &Checkpoint{Version: checkpointVersion, Settings: settings, folder: filepath.Join(parent, fmt.Sprintf("%x", sum[:8]))}
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return nil, fmt.Errorf("cannot keep checkpoints: %w", err)
	}
	c.lock = flock.New(c.folder + ".lock")
	locked, err := c.lock.TryLock()
	if err == nil && !locked {
		err = errors.New("another hotleaf is running this same replay. Wait for it, or stop it")
	}
	return c, err
}

// Close lets others use the checkpoint.
func (c *Checkpoint) Close() { _ = c.lock.Close() } // the lock ends with the process at the latest

// Begin starts afresh on a course.
func (c *Checkpoint) Begin(course Course) error {
	var stored Checkpoint
	if readJSON(filepath.Join(c.folder, manifestName), &stored) == nil && stored.Version > checkpointVersion {
		return c.newer(stored.Version)
	}
	// The manifest goes first, so that a crash cannot leave it with only some of its workers.
	_ = os.Remove(filepath.Join(c.folder, manifestName)) // RemoveAll reports what matters
	if err := errors.Join(os.RemoveAll(c.folder), os.Mkdir(c.folder, 0o700)); err != nil {
		return fmt.Errorf("cannot keep a checkpoint: %w", err)
	}
	c.Course = course
	stored = *c
	if course.Sample != nil {
		stored.Course.Topics = nil
	}
	return writeJSON(filepath.Join(c.folder, manifestName), &stored)
}

// Resume takes up the stored course. Follow it with the course's FindTopics.
func (c *Checkpoint) Resume() error {
	var stored Checkpoint
	err := readJSON(filepath.Join(c.folder, manifestName), &stored)
	course := stored.Course
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return c.absent()
	case stored.Version > checkpointVersion:
		return c.newer(stored.Version)
	case err != nil:
		return c.damaged(err)
	case !course.isComplete():
		return c.damaged(errors.New("its course is incomplete"))
	}
	c.Course = course
	return nil
}

func (c *Checkpoint) newer(version int) error {
	return fmt.Errorf("the checkpoint in %s is of version %d, which needs a newer hotleaf", c.folder, version)
}

func (c *Checkpoint) damaged(cause error) error {
	return fmt.Errorf("the checkpoint in %s is damaged (%w). Run without --resume to start again", c.folder, cause)
}

// absent says how the latest checkpoint's settings differ from these.
func (c *Checkpoint) absent() error {
	paths, _ := filepath.Glob(filepath.Join(filepath.Dir(c.folder), "*", manifestName)) // the pattern is valid
	var latest Checkpoint
	var newest time.Time
	for _, path := range paths {
		var other Checkpoint
		if info, err := os.Stat(filepath.Dir(path)); err == nil && info.ModTime().After(newest) && readJSON(path, &other) == nil {
			latest, newest = other, info.ModTime()
		}
	}
	if newest.IsZero() {
		return errors.New("there is no checkpoint to resume. Run without --resume to start")
	}
	var differences []string
	for _, name := range slices.Sorted(maps.Keys(c.Settings)) {
		if was, is := latest.Settings[name], c.Settings[name]; was != is {
			differences = append(differences, fmt.Sprintf("%s was %q and is now %q", name, units.Clip(was, 40), units.Clip(is, 40)))
		}
	}
	return fmt.Errorf("the last checkpoint was saved with different settings: %s. Give the same settings, or run without --resume", strings.Join(differences, "; "))
}

func (c *Checkpoint) workerFile(number int, extension string) string {
	return filepath.Join(c.folder, fmt.Sprintf("worker-%d.%s", number+1, extension))
}

func (c *Checkpoint) load(number int, s *state) error {
	if err := readJSON(c.workerFile(number, "json"), s); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return c.damaged(err)
	}
	return nil
}

func (c *Checkpoint) save(number int, s *state) error {
	return writeJSON(c.workerFile(number, "json"), s)
}

func readJSON[T Checkpoint | state](path string, into *T) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

func writeJSON[T Checkpoint | state](path string, value *T) error {
	data, err := json.Marshal(value)
	if err == nil {
		err = atomicfile.Write(path, data, false)
	}
	if err != nil {
		return fmt.Errorf("cannot write a checkpoint: %w", err)
	}
	return nil
}

// isComplete reports whether the course has a start for each topic and originator, and for each worker an end for each originator.
func (c *Course) isComplete() bool {
	hasStarts := len(c.Start) > 0 && len(c.Start) == c.topicCount()*len(c.Nodes)
	hasEnds := len(c.Ends) > 0 && lists.Every(c.Ends, func(end []int64) bool { return len(end) == len(c.Nodes) })
	return hasStarts && hasEnds
}
