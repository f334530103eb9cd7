package statements

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"example.com/hotleaf/queries/history"
	"example.com/hotleaf/queries/internal/atomicfile"
)

const (
	snapshotsVersion = 1
	mostSnapshots    = 8
	mostInSnapshot   = 1000 // of the statements, and as many of the nested ones
	snapshotLifetime = 60 * 24 * time.Hour
)

// snapshots is the file of one database. It holds counts by query ID, and no text of a statement.
type snapshots struct {
	Version int        `json:"hotleaf_statements"`
	Taken   []snapshot `json:"snapshots"` // the oldest first
}

type snapshot struct {
	At     time.Time         `json:"at"`
	Counts map[string]counts `json:"counts"` // by snapshotKey
}

type counts struct {
	Calls  int64   `json:"calls"`
	MS     float64 `json:"ms"`
	Blocks int64   `json:"blocks"`
}

func countsOf(s Statement) counts { return counts{s.Calls, s.TotalMS, s.Blocks} }

func snapshotKey(id int64, nested bool) string {
	if nested {
		return "nested " + strconv.FormatInt(id, 10)
	}
	return strconv.FormatInt(id, 10)
}

func snapshotOf(r Ranking, at time.Time) snapshot {
	s := snapshot{At: at.UTC(), Counts: map[string]counts{}}
	for nested, all := range map[bool][]Statement{false: r.Statements, true: r.Nested} {
		for _, statement := range all[:min(len(all), mostInSnapshot)] {
			s.Counts[snapshotKey(statement.ID, nested)] = countsOf(statement)
		}
	}
	return s
}

// snapshotsPath takes an address that includes the role, since roles see different statements.
func snapshotsPath(home, address string) string {
	sum := sha256.Sum256([]byte(address))
	return filepath.Join(home, "statements", hex.EncodeToString(sum[:12])+".json")
}

// readSnapshots returns none for a file that is missing or damaged, which is then started afresh.
func readSnapshots(path string) ([]snapshot, error) {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var file snapshots
	err = json.Unmarshal(data, &file)
	if file.Version > snapshotsVersion {
		return nil, fmt.Errorf("a newer hotleaf wrote %s. Upgrade hotleaf", path)
	}
	if err != nil {
		file.Taken = nil
	}
	return file.Taken, nil
}

// keepSnapshot adds a snapshot to those in a home folder, and returns the earlier ones.
func keepSnapshot(home, address string, now snapshot) ([]snapshot, error) {
	path := snapshotsPath(home, address)
	earlier, err := readSnapshots(path)
	unchanged := len(earlier) > 0 && maps.Equal(earlier[len(earlier)-1].Counts, now.Counts)
	if err != nil || unchanged || len(now.Counts) == 0 {
		return earlier, err
	}
	data, err := json.Marshal(snapshots{snapshotsVersion, thinned(append(slices.Clone(earlier), now))})
	if err == nil {
		err = history.MakeFolder(home, filepath.Dir(path))
	}
	if err == nil {
		err = atomicfile.Write(path, data, false)
	}
	return earlier, err
}

// thinned keeps the snapshots further apart the older they are, so that running top many times today does not remove yesterday's.
func thinned(all []snapshot) []snapshot {
	now := all[len(all)-1].At
	all = slices.DeleteFunc(all, func(s snapshot) bool { return now.Sub(s.At) > snapshotLifetime })
	if len(all) <= mostSnapshots {
		return all
	}
	gapLeft := func(i int) float64 { return float64(all[i+1].At.Sub(all[i-1].At)) / float64(1+now.Sub(all[i-1].At)) }
	closest := 1
	for i := 2; i < len(all)-1; i++ {
		if gapLeft(i) < gapLeft(closest) {
			closest = i
		}
	}
	return slices.Delete(all, closest, closest+1)
}
