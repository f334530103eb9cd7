package screen

import (
	"example.com/hotleaf/queries/activity"
	"example.com/hotleaf/ui/internal/key"
)

// CopyCancel is the key of the screens that list sessions.
var CopyCancel = key.Key("X").Does("Copy the statement that would cancel this session. hotleaf does not run it")

// CopyCancelSQL copies the statement that would stop a session, which may be nil. It also shows it, as not every terminal can copy.
func CopyCancelSQL(host Host, session *activity.Session) {
	if session == nil || session.CancelSQL() == "" {
		host.Say("This row is not a session, so there is nothing to cancel.")
		return
	}
	Copy(host, "statement", session.CancelSQL())
	host.Say("Copied, not run: " + session.CancelSQL())
}
