package db

import (
	"errors"

	"example.com/hotleaf/plan/doc"
)

// IsTimeout reports whether the server stopped a statement at its timeout.
func IsTimeout(err error) bool {
	_, timedOut := errors.AsType[*TimeoutError](err)
	return timedOut
}

// Status names how a query ended: "ok", "timeout" or "error".
func Status(err error) string {
	switch {
	case err == nil:
		return "ok"
	case IsTimeout(err):
		return "timeout"
	default:
		return "error"
	}
}

// StatusJSON writes the "status" and "error" members.
func StatusJSON(o doc.Object, err error) {
	message := ""
	if err != nil {
		message = err.Error()
	}
	o.Text("status", Status(err))
	o.Text("error", message)
}
