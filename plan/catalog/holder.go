package catalog

import "time"

// A Holder is what keeps the oldest snapshot of a database. VACUUM removes no row that has died since that was taken.
type Holder struct {
	Kind string `json:"kind"`
	Name string `json:"name"` // a process's ID, a slot's name, or a prepared transaction's
	Role string `json:"role,omitempty"`
	// Age is the number of transactions that have begun since the snapshot.
	Age int64 `json:"age"`
	// Since is when its transaction began or was prepared. It is zero for a slot, and for a session that the role may not see.
	Since time.Time `json:"since,omitzero"`
}

// The kinds of Holder.
const (
	Session             = "session"
	Standby             = "standby"
	ReplicationSlot     = "slot"
	PreparedTransaction = "prepared"
)
