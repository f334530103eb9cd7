package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
	"go.yaml.in/yaml/v4"

	"example.com/hotleaf/fixtures/fill"
	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/queries"
)

const (
	formatVersion = 2
	heading       = "# What each query costs. hotleaf check --update writes this file.\n"
	// maxBytes has room for some 20,000 queries. Reading YAML takes many times its size in memory.
	maxBytes = 8 << 20
	tooLarge = "larger than 8 MiB, which is the limit. Split the queries over several baselines"
)

// A Baseline is the recorded cost of some queries.
type Baseline struct {
	Version    int               `yaml:"hotleaf_baseline"`
	PostgreSQL int               `yaml:"postgresql,omitempty"`
	Folder     string            `yaml:"folder,omitempty"` // that the names start from, as a path from the baseline's own
	Fill       *fill.Spec        `yaml:"fill,omitempty"`   // what decides the generated rows, if it was recorded on any
	Queries    map[string]*entry `yaml:"queries"`
	// End comes last, since a file that was cut short would read as one with fewer queries, and let those pass.
	End bool `yaml:"end"`

	path, text string
}

var (
	versionLine  = lazyregexp.New(`(?m)^hotleaf_baseline: *(\d+)`)
	conflictMark = lazyregexp.New(`(?m)^<{7} `)
)

// Load reads a baseline. One that is to be updated need not exist. For that one, Load checks that the file can be written, before any query runs.
func Load(path string, updating bool) (*Baseline, error) {
	text, err := queries.ReadTextFile(path)
	b := &Baseline{path: path, text: text}
	missing := errors.Is(err, fs.ErrNotExist)
	switch {
	case missing && !updating:
		return nil, fmt.Errorf("there is no baseline %s. Record one with --update", path)
	case err != nil && !missing:
		return nil, err
	case strings.TrimSpace(b.text) != "" || !updating:
		err = b.parse()
		if err != nil || !updating {
			return b, err
		}
	}
	pending, err := b.begin()
	if err != nil {
		return nil, err
	}
	return b, pending.Cleanup()
}

func (b *Baseline) parse() error {
	damaged := func(fault string) error {
		return fmt.Errorf("the baseline %s %s. Restore it, or delete it and record another with --update", b.path, fault)
	}
	if len(b.text) > maxBytes {
		return fmt.Errorf("the baseline %s is %s", b.path, tooLarge)
	}
	stated := versionLine().FindStringSubmatch(b.text)
	if stated == nil {
		return fmt.Errorf("%s is not a hotleaf baseline file, so it was not changed", b.path)
	}
	version, err := strconv.Atoi(stated[1])
	if err != nil || version > formatVersion {
		return fmt.Errorf("the baseline %s is in format %s, and this hotleaf reads up to %d. Upgrade hotleaf", b.path, stated[1], formatVersion)
	}
	if conflictMark().MatchString(b.text) {
		return damaged("contains merge conflict markers")
	}
	err = b.decode()
	if err != nil {
		return damaged(fmt.Sprintf("is damaged (%v)", err))
	}
	if !b.End {
		return damaged("is cut short")
	}
	for _, name := range slices.Sorted(maps.Keys(b.Queries)) {
		if e := b.Queries[name]; e == nil || e.Plan == "" {
			return damaged("has no plan for " + name)
		}
	}
	return nil
}

// decode looks for a repeated name itself, because the library takes quadratic time for that.
func (b *Baseline) decode() error {
	var document yaml.Node
	var listed struct{ Queries yaml.Node }
	unchecked := yaml.WithUniqueKeys(false)
	err := yaml.Load([]byte(b.text), &document, unchecked)
	if err != nil {
		return err
	}
	err = cmp.Or(document.Load(b, unchecked), document.Load(&listed, unchecked))
	if err == nil && len(listed.Queries.Content) != 2*len(b.Queries) {
		return errors.New("it lists the same query twice")
	}
	return err
}

// Files lists the files that the recorded queries came from.
func (b *Baseline) Files() (files []string) {
	for name := range b.Queries {
		files = append(files, b.fileOf(name))
	}
	return files
}

// fileOf returns the file of a recorded query, or "" for a query that was seen on a server.
func (b *Baseline) fileOf(name string) string {
	file := cmp.Or(b.Queries[name].File, name)
	if strings.HasPrefix(file, "log:") || strings.HasPrefix(file, "top:") {
		return ""
	}
	return file
}

// target returns the baseline's path behind any link.
func (b *Baseline) target() string {
	target, err := filepath.EvalSymlinks(b.path)
	if err != nil {
		return b.path
	}
	return target
}

// begin opens the file that will take the baseline's place.
func (b *Baseline) begin() (*renameio.PendingFile, error) {
	target := b.target()
	if info, err := os.Stat(target); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("cannot write the baseline %s: it is not a plain file", b.path)
	}
	file, err := renameio.NewPendingFile(target, renameio.WithTempDir(filepath.Dir(target)), renameio.WithPermissions(0o644), renameio.WithExistingPermissions())
	if err != nil {
		return nil, fmt.Errorf("cannot write the baseline %s: %w", b.path, cmp.Or(errors.Unwrap(err), err))
	}
	return file, nil
}

func (b *Baseline) encode() (string, error) {
	b.Version, b.End = formatVersion, true
	body, err := yaml.Dump(b, yaml.WithIndent(2), yaml.WithLineWidth(-1))
	return heading + string(body), err
}

// update applies a change to the file as it is now, which another hotleaf may have updated since it was loaded.
func (b *Baseline) update(ctx context.Context, change func(*Baseline)) (err error) {
	// The lock is on the folder, because the file itself is replaced, and a lock file would litter the repository.
	lock := flock.New(filepath.Dir(b.target()), flock.SetFlag(os.O_RDONLY))
	_, err = lock.TryLockContext(ctx, 10*time.Millisecond)
	if err != nil {
		return fmt.Errorf("cannot lock the folder of the baseline %s: %w", b.path, err)
	}
	defer func() { err = errors.Join(err, lock.Close()) }()
	latest, err := Load(b.path, true)
	if err != nil {
		return err
	}
	if latest.Queries == nil {
		latest.Queries = map[string]*entry{}
	}
	change(latest)
	return latest.save()
}

// save replaces the file in one step.
func (b *Baseline) save() error {
	text, err := b.encode()
	if err != nil || text == b.text {
		return err
	}
	if len(text) > maxBytes {
		return fmt.Errorf("the baseline %s was not changed, because it would be %s", b.path, tooLarge)
	}
	file, err := b.begin()
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err == nil {
		err = file.CloseAtomicallyReplace()
	}
	if err != nil {
		return errors.Join(fmt.Errorf("cannot write the baseline %s: %w", b.path, err), file.Cleanup())
	}
	return nil
}
