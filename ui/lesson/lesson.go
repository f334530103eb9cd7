// Package lesson runs guided lessons. A lesson is a YAML file; docs/start/lessons.md describes the form.
package lesson

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"

	"example.com/hotleaf/queries"
)

// formatVersion is the newest that can be read. A file that names none is of version 1.
const formatVersion = 3

// maxBytes bounds a lesson's file, as YAML takes about 100 times its size in memory. No built-in lesson is near it.
const maxBytes = 1 << 20

// A Lesson is steps on the private database.
type Lesson struct {
	Name    string `yaml:"-"`
	Version int    `yaml:"version"`
	Title   string `yaml:"title"`
	Summary string `yaml:"summary"`
	Order   int    `yaml:"order"`
	Dataset string `yaml:"dataset"` // a name, which a size may follow
	Steps   []Step `yaml:"steps"`

	source string // a built-in lesson's name, or the absolute path of a file
}

// A Step asks for a prediction, does something real, and explains what came of it.
// One without Choices only explains, unless it sets an Exercise.
type Step struct {
	Title   string   `yaml:"title"`
	Ask     string   `yaml:"ask"`
	Choices []string `yaml:"choices"`
	Answer  int      `yaml:"answer"` // the right choice, from 1
	Do      []action `yaml:"do"`
	Claims  []string `yaml:"claims"`
	Explain string   `yaml:"explain"`
	Drawing string   `yaml:"drawing"`

	Dataset  string    `yaml:"dataset"`  // in place of the lesson's, from here on
	Code     string    `yaml:"code"`     // SQL that is shown with the question
	Plan     string    `yaml:"plan"`     // EXPLAIN's text for the learner to read, which is shown with the question
	Raw      bool      `yaml:"raw"`      // show EXPLAIN's own lines for the node
	Pictures []string  `yaml:"pictures"` // the names of one or two actions that drew one
	Board    string    `yaml:"board"`    // starts a new scoreboard, with this title
	Exercise *exercise `yaml:"exercise"`
}

// An action has exactly one of Query, SQL, Replay, Copy, Apply and Cost. Its figures are kept under its Name.
type action struct {
	Name   string   `yaml:"name"`
	Query  string   `yaml:"query"`
	SQL    string   `yaml:"sql"`
	Replay string   `yaml:"replay"`
	Copy   string   `yaml:"copy"` // an index set, or any word on a dataset without them; later actions work on a fresh scratch copy of it
	Apply  []string `yaml:"apply"`
	Cost   string   `yaml:"cost"` // a table on which to measure the indexes that Apply made

	Indexes      string            `yaml:"indexes"`
	Cursor       string            `yaml:"cursor"`
	Topics       string            `yaml:"topics"`
	RowsPerEntry int               `yaml:"rows_per_entry"`
	Warmups      int               `yaml:"warmups"`
	Set          map[string]string `yaml:"set"`
	Node         string            `yaml:"node"`
	Draw         bool              `yaml:"draw"`  // read the pages of one lookup
	Score        string            `yaml:"score"` // the label of a row for the scoreboard
}

//go:embed lessons/*.yaml
var files embed.FS

// All returns the built-in lessons in their order. It panics on a faulty one, since a test loads them all.
var All = sync.OnceValue(func() []*Lesson {
	names, _ := fs.Glob(files, "lessons/*.yaml") // the pattern is valid
	var all []*Lesson
	for _, name := range names {
		text, _ := files.ReadFile(name) // it was just listed
		l, err := parse(name, string(text))
		if err != nil {
			panic(err)
		}
		l.source = l.Name
		all = append(all, l)
	}
	slices.SortStableFunc(all, func(a, b *Lesson) int { return cmp.Compare(a.Order, b.Order) })
	return all
})

// Find returns a built-in lesson by name, or reads one from a YAML file.
func Find(name string) (*Lesson, error) {
	var names []string
	for _, l := range All() {
		if strings.EqualFold(l.Name, name) {
			return l, nil
		}
		names = append(names, l.Name)
	}
	if !strings.ContainsAny(name, "./") {
		return nil, fmt.Errorf("there is no lesson %q. The lessons are %s", name, strings.Join(names, ", "))
	}
	text, err := queries.ReadTextFile(name)
	if err != nil {
		return nil, err
	}
	l, err := parse(name, text)
	if err != nil {
		return nil, err
	}
	l.source, err = filepath.Abs(name)
	return l, err
}

func parse(file, text string) (*Lesson, error) {
	if len(text) > maxBytes {
		return nil, fmt.Errorf("%s is larger than 1 MiB, which is the limit for a lesson. Split it into several lessons", file)
	}
	l := &Lesson{Name: strings.TrimSuffix(path.Base(file), path.Ext(file))}
	var header struct{ Version int }
	_ = yaml.Unmarshal([]byte(text), &header) // the whole file's decoder reports what is wrong
	if header.Version > formatVersion {
		return nil, fmt.Errorf("%s is a lesson of version %d, and this hotleaf reads only versions up to %d. Update hotleaf", file, header.Version, formatVersion)
	}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(l); err != nil {
		return nil, fmt.Errorf("%s is not a lesson: %w", file, err)
	}
	if l.Title == "" || len(l.Steps) == 0 {
		return nil, fmt.Errorf("%s is not a lesson: it needs a title and steps", file)
	}
	copied, drawn := false, map[string]bool{}
	for i, step := range l.Steps {
		if err := cmp.Or(step.check(&copied), step.checkPictures(drawn)); err != nil {
			return nil, fmt.Errorf("%s, step %d: %w", file, i+1, err)
		}
	}
	return l, nil
}

func (s *Step) checkPictures(drawn map[string]bool) error {
	for _, a := range s.Do {
		drawn[a.Name] = drawn[a.Name] || a.Draw
	}
	if len(s.Pictures) > 2 || slices.ContainsFunc(s.Pictures, func(name string) bool { return !drawn[name] }) {
		return errors.New(`"pictures" must name one or two actions that have "draw: true"`)
	}
	return nil
}

func (s *Step) check(copied *bool) error {
	if s.Answer > len(s.Choices) || s.Answer < min(1, len(s.Choices)) {
		return errors.New("its answer must be the number of one of its choices. The first choice is 1")
	}
	*copied = *copied && s.Dataset == ""
	for _, a := range s.Do {
		kinds := slices.DeleteFunc([]string{a.Query, a.SQL, a.Replay, a.Copy, a.Cost, strings.Join(a.Apply, "")}, func(kind string) bool { return kind == "" })
		*copied = *copied || a.Copy != ""
		switch {
		case len(kinds) != 1:
			return errors.New("each action needs exactly one of these keys: query, sql, replay, copy, apply or cost")
		case (a.Apply != nil || a.Cost != "") && !*copied:
			return errors.New(`"apply" and "cost" need a scratch copy. Put a "copy" action before them`)
		case *copied && (a.Indexes != "" || a.Replay != ""):
			return errors.New(`"indexes" and "replay" cannot be used after a "copy" action`)
		}
	}
	if s.Exercise != nil && (!*copied || s.Choices != nil) {
		return errors.New(`a step with "exercise" needs a "copy" action first, and cannot have "choices"`)
	}
	return nil
}
