package activity

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/units"
)

// Redact masks the statements' constants, the applications' names and the clients' addresses, in all that is printed from now on.
func (a *Activity) Redact() { a.redacted = true }

func (a *Activity) sql(s *Session) string {
	switch {
	case s.Hidden:
		return ""
	case a.redacted && s.SQL != "":
		return sqltext.Redact(s.SQL)
	default:
		return s.SQL
	}
}

// masked hides a client's address, or a name that a program chose, since programs put a user or a tenant in those.
func (a *Activity) masked(name string) string {
	if a.redacted && name != "" {
		return sqltext.Mask
	}
	return name
}

// wait is the server's own name for what the session waits for. A role that may not see that can still see a lock.
func (s *Session) wait() string {
	switch {
	case s.LockKind != "":
		return "Lock: " + s.LockKind
	case s.WaitKind == "" || s.isIdle():
		return ""
	default:
		return s.WaitKind + ": " + s.WaitEvent
	}
}

func (s *Session) waitInWords() string {
	switch {
	case s.LockTable == "":
		return s.wait()
	case s.LockKind == "relation":
		return s.LockMode + " on " + s.LockTable
	case s.LockKind == "transactionid" || s.LockKind == "tuple":
		return "Lock on a row of " + s.LockTable
	default:
		return s.wait() + " of " + s.LockTable
	}
}

func (s *Session) state() string {
	switch {
	case s.BlockedBy != nil:
		return "blocked"
	case s.Hidden:
		return "hidden"
	default:
		return s.State
	}
}

func (a *Activity) statement(s *Session) string {
	line := units.Clip(sqltext.OneLine(a.sql(s)), 160)
	if s.Cut {
		line = "(cut short) " + line
	}
	switch {
	case s.Hidden:
		return "(hidden from this role)"
	case !s.Here && s.Database != "":
		return "(in " + s.Database + ") " + line
	case s.isIdle():
		return "(last) " + line
	default:
		return line
	}
}

func figure(ms *float64) plan.Figure {
	if ms == nil {
		return plan.Figure{}
	}
	return plan.Known(max(0, *ms))
}

// headline names the session that holds up the most.
func (a *Activity) headline() string {
	blockers := a.blockers()
	switch {
	case len(a.Sessions) == 0:
		return "Nothing is running."
	case len(blockers) == 0:
		return "No session waits for another."
	default:
		return blockers[0].holdsUp()
	}
}

// holdsUp says how many wait for the session, and why it may keep them waiting.
func (s *Session) holdsUp() string {
	if s.PID == 0 {
		return "A prepared transaction blocks " + units.Plural(len(s.held()), "session") + ". pg_prepared_xacts lists it."
	}
	line := fmt.Sprintf("Session %d blocks %s.", s.PID, units.Plural(len(s.held()), "other"))
	switch {
	case s.BlockedBy != nil:
		line += " It also waits for a session that it blocks. This is a deadlock, and the server will cancel one statement."
	case s.isIdle():
		line += fmt.Sprintf(" It has been %s for %s. The lock may come from an earlier statement in this transaction.", s.State, units.MS(s.age()))
	}
	return line
}

func (a *Activity) notices() (notices []string) {
	if slices.ContainsFunc(a.Sessions, func(s *Session) bool { return s.Hidden }) {
		notices = append(notices, "This role is not allowed to see other roles' statements, states and times. To see them, it needs pg_read_all_stats.")
	}
	if slices.ContainsFunc(a.Sessions, func(s *Session) bool { return s.Cut }) {
		notices = append(notices, "The server has cut long statements short, at track_activity_query_size.")
	}
	return notices
}

// Document lists the sessions, below the problems if there are any.
func (a *Activity) Document() doc.Document {
	sessions := a.SessionBlock()
	if len(a.Problems()) == 0 {
		return doc.Document{sessions}
	}
	sessions.Lines = sessions.Lines[1:] // the problems lead with the same headline, or with one that matters more
	return doc.Document{a.ProblemBlock(), sessions}
}

// SessionBlock has a table with a row for each of the Sessions.
func (a *Activity) SessionBlock() doc.Block {
	counts := units.Plural(len(a.Sessions), "session") + " at work, and " + units.Count(a.idle) + " idle."
	if a.elsewhere > 0 {
		counts += " Other databases have " + units.Count(a.elsewhere) + " at work."
	}
	block := doc.Block{Heading: "What runs now", Lines: append([]string{a.headline(), counts}, a.notices()...)}
	if len(a.Sessions) > 0 {
		block.Table = a.Table()
		block.Table.Drawn = true
		block.Table.Columns = withClientFirst(block.Table.Columns)
		for i, s := range a.Sessions {
			block.Table.Rows[i] = withClientFirst(block.Table.Rows[i])
			block.Table.Rows[i][0] = s.branch()
		}
	}
	return block
}

// withClientFirst moves the application and the client up beside the session. CSV has them last, so that its other columns keep their places.
func withClientFirst[T any](row []T) []T {
	return slices.Concat(row[:1], row[len(row)-2:], row[1:len(row)-2])
}

func (s *Session) branch() doc.Cell {
	cell := doc.Text(s.guides + strconv.FormatInt(s.PID, 10))
	if s.waiters != nil && s.guides == "" {
		cell.Mood = doc.Bad
	}
	return cell
}

// Table lists the Sessions without the tree's lines, for CSV.
func (a *Activity) Table() *doc.Table {
	table := &doc.Table{Columns: doc.Columns("session", "?role", "state", ">for", "?>transaction", "waits for", "?blocked by", "statement", "?application", "?client")}
	for _, s := range a.Sessions {
		var blockers []string
		for _, pid := range s.BlockedBy {
			blockers = append(blockers, strconv.FormatInt(pid, 10))
		}
		table.Add(doc.Text(strconv.FormatInt(s.PID, 10)), doc.Text(cmp.Or(s.Role, s.Kind)), doc.Text(s.state()), doc.Duration(figure(s.StateMS)),
			doc.Duration(figure(s.TransactionMS)), doc.Text(s.waitInWords()), doc.Text(units.List(blockers, 2)), doc.Text(a.statement(s)),
			doc.Text(a.masked(s.Application)), doc.Text(a.masked(s.Client)))
	}
	return table
}

// JSON writes the sessions.
func (a *Activity) JSON(o doc.Object) {
	o.Text("where", a.Where)
	doc.List(o, "sessions", a.Sessions, func(o doc.Object, s *Session) {
		o.Int("pid", s.PID)
		o.Text("role", s.Role)
		o.Text("database", s.Database)
		o.Text("application", a.masked(s.Application))
		o.Text("client", a.masked(s.Client))
		o.Text("cancel_sql", s.CancelSQL())
		o.Text("state", s.State)
		o.Text("query", a.sql(s))
		o.Bool("query_cut", s.Cut)
		o.Bool("hidden", s.Hidden)
		o.Figure("state_ms", figure(s.StateMS))
		o.Figure("transaction_ms", figure(s.TransactionMS))
		o.Text("wait", s.wait())
		o.Text("lock_mode", s.LockMode)
		o.Text("lock_table", s.LockTable)
		o.Ints("blocked_by", s.BlockedBy)
	})
	doc.List(o, "problems", a.Problems(), func(o doc.Object, p Problem) { p.json(o) })
	o.Int("idle", int64(a.idle))
	o.Texts("notices", a.notices())
}
