// Package origin says where a plan or a result came from.
package origin

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/units"
)

// HistoryPrefix goes before an ID where a file's name is expected.
const HistoryPrefix = "history:"

// An Origin is the database or file that a result came from.
type Origin struct {
	Name    string `json:"name"`             // an address, a dataset or a file
	Version int    `json:"version,omitzero"` // PostgreSQL's major version, if known
	Fork    string `json:"-"`                // the name of the product, if the server says that it is not PostgreSQL itself
	Standby bool   `json:"standby,omitzero"`
	Private bool   `json:"private,omitzero"`
	// CopiedAt is when the oldest of a twin's tables was copied.
	CopiedAt time.Time `json:"copied_at,omitzero"`

	// A stored run was read back from one of these, and must not be taken for a live one.
	File      string `json:"-"`
	HistoryID string `json:"-"`
}

// String says all that is known.
func (o Origin) String() string {
	parts := []string{o.Name}
	if !o.CopiedAt.IsZero() {
		parts = append(parts, "copied "+units.Ago(time.Since(o.CopiedAt)))
	}
	if o.Version > 0 {
		parts = append(parts, "PostgreSQL "+strconv.Itoa(o.Version))
	}
	if o.Fork != "" {
		parts = append(parts, o.Fork)
	}
	if o.UntestedNotice() != "" {
		parts = append(parts, "untested")
	}
	if o.Standby {
		parts = append(parts, "standby")
	}
	if o.Private {
		parts = append(parts, "private")
	}
	if o.File != "" {
		parts = append(parts, "from "+o.File)
	}
	if o.HistoryID != "" {
		parts = append(parts, "from "+HistoryPrefix+o.HistoryID)
	}
	return strings.Join(parts, " · ")
}

// UntestedNotice returns a notice for a server of a kind that hotleaf is not tested on, or else "".
func (o Origin) UntestedNotice() string {
	server := o.Fork
	tested := o.Version >= catalog.OldestTested && o.Version <= catalog.NewestTested
	if server == "" && o.Version > 0 && !tested {
		server = "PostgreSQL " + strconv.Itoa(o.Version)
	}
	if server == "" {
		return ""
	}
	return fmt.Sprintf("This server is %s, and hotleaf is tested only on PostgreSQL %d to %d. Check its advice before you use it.",
		server, catalog.OldestTested, catalog.NewestTested)
}

// Short leaves out the version, for where there is little room.
func (o Origin) Short() string {
	o.Version = 0
	return o.String()
}

// Database returns the Name without the role of an address, so that it is the same whoever connects.
func (o Origin) Database() string {
	if o.Private {
		return o.Name
	}
	return o.Name[strings.LastIndexByte(o.Name, '@')+1:]
}
