package activity

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/introspect"
)

const (
	// A transaction is long from these times on. One that is idle does no work for the locks and the rows that it holds.
	longTransactionMS, longIdleMS = 30_000, 5_000
	// oldSnapshot is the age, in transactions, from which a snapshot counts whose time is not known. A healthy standby is always a little behind.
	oldSnapshot = 1000
	// mostBlocked is how many of the sessions that wait for one blocker are listed as problems.
	mostBlocked = 3
)

// The kinds of Problem, beside those of catalog.Holder.
const (
	blocking        = "blocking"
	blocked         = "blocked"
	longTransaction = "long_transaction"
)

// A Problem is something that is wrong on the server now.
type Problem struct {
	// Session is nil for a replication slot, a standby, and a prepared transaction that blocks nothing.
	Session *Session

	kind, name string
	what       string // a few words
	ms         plan.Figure
	age        int64  // of its snapshot, in transactions, if it holds back VACUUM
	finding    string // in whole sentences
	remedy     string // what to do about one that is no session
}

//go:embed slots.sql
var slotsSQL string

type slot struct {
	Name                string
	Active, CatalogOnly bool
	Age                 int64
}

// readHolders reads what holds back VACUUM. Some hosts hide these views, and the sessions are still worth having.
func (a *Activity) readHolders(ctx context.Context, tx *db.Tx) {
	a.holdersFault = tx.Attempt(ctx, func() (err error) {
		a.holders, err = introspect.Holders(ctx, tx)
		if err == nil {
			a.slots, err = db.Select(ctx, tx, pgx.RowToStructByPos[slot], slotsSQL)
		}
		return err
	})
}

// Problems lists who blocks whom, the long transactions, and whatever else holds back VACUUM, in that order.
func (a *Activity) Problems() (all []Problem) {
	listed := map[*Session]bool{}
	for _, s := range a.blockers() {
		waiters := s.held()
		all = append(all, a.ofSession(s, blocking, "blocks "+units.Plural(len(waiters), "session"), s.TransactionMS, s.holdsUp()))
		for _, w := range waiters[:min(len(waiters), mostBlocked)] {
			if !listed[w] {
				all = append(all, a.ofSession(w, blocked, "is blocked", w.StateMS, fmt.Sprintf("Session %d waits for a lock.", w.PID)))
			}
		}
		for _, held := range append(waiters, s) {
			listed[held] = true
		}
	}
	byAge := slices.Clone(a.Sessions)
	slices.SortStableFunc(byAge, func(x, y *Session) int {
		return cmp.Compare(figure(y.TransactionMS).Value, figure(x.TransactionMS).Value)
	})
	for _, s := range byAge {
		switch {
		case listed[s]:
		case s.hasLongTransaction():
			finding := fmt.Sprintf("Session %d has had a transaction open for %s, and is %s.", s.PID, units.MS(*s.TransactionMS), s.State)
			all = append(all, a.ofSession(s, longTransaction, "long transaction", s.TransactionMS, finding))
		case s.Hidden && a.snapshotAge(s) >= oldSnapshot:
			all = append(all, a.ofSession(s, catalog.Session, "holds back VACUUM", nil, fmt.Sprintf("Session %d has an old snapshot.", s.PID)))
		}
	}
	return append(all, a.otherHolders()...)
}

// blockers returns the sessions at the head of each queue, the one that holds up the most first.
func (a *Activity) blockers() []*Session {
	heads := slices.DeleteFunc(slices.Clone(a.Sessions), func(s *Session) bool { return s.guides != "" || len(s.held()) == 0 })
	slices.SortStableFunc(heads, func(x, y *Session) int { return len(y.held()) - len(x.held()) })
	return heads
}

func (s *Session) hasLongTransaction() bool {
	limit := float64(longTransactionMS)
	if s.isIdle() {
		limit = longIdleMS
	}
	return s.Here && s.Kind == "client backend" && figure(s.TransactionMS).Value >= limit
}

func (a *Activity) ofSession(s *Session, kind, what string, ms *float64, finding string) Problem {
	p := Problem{Session: s, kind: kind, name: strconv.FormatInt(s.PID, 10), what: what, ms: figure(ms), finding: finding}
	if kind != blocked && (s.hasLongTransaction() || kind == catalog.Session) {
		p.age = a.snapshotAge(s)
	}
	if p.age > 0 {
		p.finding += " It holds back VACUUM by " + units.Plural(p.age, "transaction") + "."
	}
	return p
}

func (a *Activity) snapshotAge(s *Session) int64 {
	for _, h := range a.holders {
		if h.Kind == catalog.Session && h.Name == strconv.FormatInt(s.PID, 10) {
			return h.Age
		}
	}
	return 0
}

// otherHolders lists what holds back VACUUM and is no session, the oldest first.
func (a *Activity) otherHolders() (all []Problem) {
	add := func(kind, name string, age int64, ms plan.Figure, subject, remedy string) {
		finding := subject + " by " + units.Plural(age, "transaction") + "."
		all = append(all, Problem{kind: kind, name: name, what: "holds back VACUUM", age: age, ms: ms, finding: finding, remedy: remedy})
	}
	for _, h := range a.holders {
		ms := float64(a.at.Sub(h.Since) / time.Millisecond)
		switch {
		case h.Kind == catalog.PreparedTransaction && (ms >= longIdleMS || h.Age >= oldSnapshot):
			name := a.masked(h.Name) // an application chooses it
			add(h.Kind, name, h.Age, plan.Known(ms), "The prepared transaction "+name+" holds back VACUUM", "COMMIT PREPARED or ROLLBACK PREPARED ends it.")
		case h.Kind == catalog.Standby && h.Age >= oldSnapshot:
			add(h.Kind, h.Name, h.Age, plan.Figure{}, "A standby's hot_standby_feedback holds back VACUUM", "Look for a long transaction on the standby.")
		}
	}
	for _, s := range a.slots {
		target, remedy := "VACUUM", "Nothing reads from it. If it is no longer needed, drop it with pg_drop_replication_slot."
		if s.CatalogOnly {
			target = "VACUUM of the catalog"
		}
		if s.Active {
			remedy = "The standby or client that reads from it is lagging, or has a long transaction."
		}
		if s.Age >= oldSnapshot || !s.Active && s.Age > 0 {
			add(catalog.ReplicationSlot, s.Name, s.Age, plan.Figure{}, "The replication slot "+s.Name+" holds back "+target, remedy)
		}
	}
	slices.SortStableFunc(all, func(x, y Problem) int { return cmp.Compare(y.age, x.age) })
	return all
}

// Advice says in whole sentences what is wrong, and what to do.
func (p Problem) Advice() string { return strings.TrimSpace(p.finding + " " + p.remedy) }

// CancelSQL returns the statement that would stop the session, for the user to run. It is "" for a prepared transaction.
// The start time keeps it from hitting a later session that has the same number.
func (s *Session) CancelSQL() string {
	if s.PID == 0 {
		return ""
	}
	// Cancelling stops only a running statement, so an idle transaction has to be terminated.
	function := "pg_cancel_backend"
	if s.isIdle() {
		function = "pg_terminate_backend"
	}
	sql := fmt.Sprintf("SELECT %s(%d)", function, s.PID)
	if !s.Started.IsZero() {
		sql += fmt.Sprintf(" FROM pg_stat_activity WHERE pid = %d AND backend_start = '%s'", s.PID, s.Started.UTC().Format("2006-01-02 15:04:05.000000Z"))
	}
	if s.Hidden {
		return sql + "; -- If it is idle in a transaction, only pg_terminate_backend stops it."
	}
	return sql + ";"
}

func (s *Session) isIdle() bool { return strings.HasPrefix(s.State, "idle") }
