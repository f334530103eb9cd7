// Package activity shows what a server's sessions do at the moment, and who blocks whom. It only reads.
package activity

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/statements"
)

//go:embed sessions.sql
var sessionsSQL string

// A Session is one connection, as the server shows it to this role.
type Session struct {
	PID int64
	row
	waiters []*Session // those that it blocks
	guides  string     // the lines that are drawn before it in the tree; "" at the top
}

type row struct {
	Role, Database, Application, State, Kind string
	Client                                   string // its address, or "local" for a Unix socket
	Started                                  time.Time
	Here, Hidden, InTransaction              bool

	SQL     string // that it runs, or ran last
	Cut     bool
	QueryID int64

	StateMS, TransactionMS        *float64
	WaitKind, WaitEvent           string
	LockKind, LockMode, LockTable string
	BlockedBy                     []int64
}

// An Activity is a server at one moment.
type Activity struct {
	Where string
	// Sessions are those that work, wait or block. Each blocker is followed by those who wait for it.
	Sessions []*Session

	idle, elsewhere int
	redacted        bool

	at           time.Time
	holders      []catalog.Holder
	slots        []slot
	holdersFault error
}

// Read looks once.
func Read(ctx context.Context, tx *db.Tx) (*Activity, error) {
	all, err := db.Select(ctx, tx, pgx.RowTo[*Session], sessionsSQL)
	if err != nil {
		return nil, err
	}
	a := arrange(all)
	a.at = time.Now()
	a.readHolders(ctx, tx)
	return a, nil
}

func arrange(all []*Session) *Activity {
	slices.SortFunc(all, func(a, b *Session) int { return cmp.Or(cmp.Compare(b.age(), a.age()), cmp.Compare(a.PID, b.PID)) })
	all = link(all)
	a := &Activity{}
	var roots []*Session
	for _, s := range all {
		switch {
		case s.waiters != nil && (s.Here || s.blocksHere()), s.Here && s.isBusy():
			roots = append(roots, s)
		case s.Here:
			a.idle++
		case s.Database != "" && s.isBusy():
			a.elsewhere++
		}
	}
	// A waiter is a root only in a deadlock, where every blocker waits too.
	rank := func(s *Session) int { return 2*min(1, len(s.BlockedBy)) - min(1, len(s.waiters)) }
	slices.SortStableFunc(roots, func(a, b *Session) int { return rank(a) - rank(b) })
	placed := map[*Session]bool{}
	for _, s := range roots {
		if !placed[s] {
			placed[s] = true
			a.place(s, "", placed)
		}
	}
	return a
}

// link gives each blocker its waiters. It adds those that the server does not list: a prepared transaction,
// which has the number 0, and a session that began after the list was made.
func link(all []*Session) []*Session {
	byPID := map[int64]*Session{}
	for _, s := range all {
		byPID[s.PID] = s
	}
	for _, s := range all {
		s.BlockedBy = slices.Compact(slices.Sorted(slices.Values(s.BlockedBy)))
		for _, pid := range s.BlockedBy {
			if byPID[pid] == nil {
				byPID[pid] = &Session{PID: pid, row: row{State: "unknown"}}
				all = append(all, byPID[pid])
			}
			byPID[pid].waiters = append(byPID[pid].waiters, s)
		}
	}
	if prepared := byPID[0]; prepared != nil {
		prepared.State = "prepared transaction"
	}
	return all
}

// deepestGuides keeps a long queue for one row from pushing the rest of the table off the screen.
const deepestGuides = 6

// place lists a session and then its waiters. One that waits for several stands under the first.
func (a *Activity) place(s *Session, indent string, placed map[*Session]bool) {
	a.Sessions = append(a.Sessions, s)
	own := slices.DeleteFunc(slices.Clone(s.waiters), func(w *Session) bool { return placed[w] })
	for _, w := range own {
		placed[w] = true
	}
	for i, w := range own {
		branch, below := "├ ", "│ "
		if i == len(own)-1 {
			branch, below = "└ ", "  "
		}
		if len([]rune(indent)) >= 2*deepestGuides {
			below = ""
		}
		w.guides = indent + branch
		a.place(w, indent+below, placed)
	}
}

func (s *Session) isBusy() bool {
	if s.Hidden || s.State == "disabled" {
		return s.InTransaction
	}
	return s.State != "idle" && s.State != ""
}

func (s *Session) blocksHere() bool {
	return slices.ContainsFunc(s.held(), func(w *Session) bool { return w.Here })
}

// held returns the sessions that wait for this one, directly or through others.
func (s *Session) held() []*Session {
	all, seen := []*Session{s}, map[*Session]bool{s: true}
	for i := 0; i < len(all); i++ {
		for _, w := range all[i].waiters {
			if !seen[w] {
				seen[w], all = true, append(all, w)
			}
		}
	}
	return all[1:]
}

func (s *Session) age() float64 { return *cmp.Or(s.StateMS, new(float64)) }

// Statement returns the session's statement, to be planned. Text that the server has cut is sought in pg_stat_statements.
func Statement(ctx context.Context, tx *db.Tx, s *Session) (sql string, notices []string, err error) {
	switch {
	case s.Hidden:
		return "", nil, errors.New("the server hides this session's statement from this role. To see it, the role needs pg_read_all_stats")
	case s.SQL == "":
		return "", nil, errors.New("the server shows no statement for this session")
	case !s.Here:
		return "", nil, fmt.Errorf("this session is in the database %s. Connect to that database to plan its statement", s.Database)
	case s.Cut:
		return wholeStatement(ctx, tx, s)
	}
	pieces, err := sqltext.Split(s.SQL)
	pieces = slices.DeleteFunc(pieces, func(p sqltext.Piece) bool { return !statements.HasPlan(p.Text) })
	if err != nil || len(pieces) == 0 {
		return "", nil, cmp.Or(err, errors.New("this session's statement is a command that has no plan"))
	}
	if len(pieces) > 1 {
		notices = append(notices, fmt.Sprintf("The session sent %d queries together, and this is the first.", len(pieces)))
	}
	return pieces[0].Text, notices, nil
}

func wholeStatement(ctx context.Context, tx *db.Tx, s *Session) (sql string, notices []string, err error) {
	counted, _ := statements.Read(ctx, tx) // without the extension there is no text, which is reported below
	sql = counted.Text(s.QueryID)
	if sql == "" {
		return "", nil, errors.New("the server has cut this statement short, and pg_stat_statements does not have it. " +
			"To keep longer statements, raise track_activity_query_size")
	}
	return sql, []string{"The server had cut the statement short, so this is its text from pg_stat_statements, without its constants."}, nil
}
