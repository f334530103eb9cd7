package history

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-faster/jx"

	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/queries/internal/atomicfile"
	"example.com/hotleaf/queries/origin"
)

// The index has a file for each query and database, which names its latest runs, the newest first. With it, a run finds
// the one before without listing the history. It holds nothing that the history lacks, so a failure to write it is ignored.
const (
	mostLatest = 10
	// mostIndexed limits how long a user waits, once, while the index is made from the history of an earlier release.
	mostIndexed = 1000
)

// Key is the same for all runs of one query on one database, whatever their values and their role.
func Key(where origin.Origin, sql string, params map[string]string) string {
	pattern, _ := sqltext.Pattern(sql, params)
	sum := sha256.Sum256([]byte(where.Database() + "\n" + pattern))
	return hex.EncodeToString(sum[:12])
}

func (s Store) indexFolder() string { return filepath.Join(s.Home, "history-index") }

// Latest returns the last few runs that have a key, the newest first. Some may have been deleted.
func (s Store) Latest(key string) (entries []Entry) {
	if s.Home == "" {
		return nil
	}
	if _, err := os.Stat(s.indexFolder()); errors.Is(err, fs.ErrNotExist) {
		s.buildIndex()
	}
	for _, name := range s.readIndex(key) {
		if entry, ok := s.Named(name); ok {
			entries = append(entries, entry)
		}
	}
	return entries
}

// MarkLatest makes a run the newest that has a key.
func (s Store) MarkLatest(key string, entry Entry) {
	s.writeIndex(key, append([]string{entry.FileName()}, s.readIndex(key)...))
}

// forget takes a run out of the index, so that deleting the history leaves no trace of its queries.
func (s Store) forget(entry Entry) {
	key, ok := entry.key()
	if ok {
		s.writeIndex(key, slices.DeleteFunc(s.readIndex(key), func(name string) bool { return name == entry.FileName() }))
	}
}

func (s Store) readIndex(key string) []string {
	data, _ := os.ReadFile(filepath.Join(s.indexFolder(), key))
	return strings.Fields(string(data))
}

func (s Store) writeIndex(key string, names []string) {
	path := filepath.Join(s.indexFolder(), key)
	if len(names) == 0 {
		_ = os.Remove(path)
		return
	}
	_ = os.Mkdir(s.indexFolder(), 0o700)
	_ = atomicfile.Write(path, []byte(strings.Join(names[:min(len(names), mostLatest)], "\n")+"\n"), false)
}

func (s Store) buildIndex() {
	entries, _ := s.entries()
	if len(entries) == 0 || os.Mkdir(s.indexFolder(), 0o700) != nil {
		return
	}
	latest := map[string][]string{}
	for _, entry := range entries[:min(len(entries), mostIndexed)] {
		if key, ok := entry.key(); ok {
			latest[key] = append(latest[key], entry.FileName())
		}
	}
	for key, names := range latest {
		s.writeIndex(key, names)
	}
}

// key works out a stored run's Key from the start of its file. It is false for an estimate, and for a file that cannot be read.
func (e Entry) key() (key string, ok bool) {
	file, err := os.Open(e.path)
	if err != nil {
		return "", false
	}
	defer file.Close()
	var r Record
	members := map[string]any{"summary": &r.Summary, "sql": &r.SQL, "params": &r.Params}
	err = jx.Decode(file, 4096).ObjBytes(func(d *jx.Decoder, name []byte) error {
		member := members[string(name)]
		switch {
		case string(name) == versionKey:
			return d.Skip()
		case member == nil:
			return errEnough
		}
		raw, err := d.RawAppend(nil)
		if err != nil {
			return err
		}
		return json.Unmarshal(raw, member)
	})
	r.Summary.fillParts()
	return Key(r.Summary.Origin, r.SQL, r.Params), errors.Is(err, errEnough) && r.Summary.DurationMS != nil
}
