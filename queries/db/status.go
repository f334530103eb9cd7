package db

import (
	"errors"

	"example.com/hotleaf/plan/doc"
)

// Status names how a query ended: "ok", "timeout" or "error".
func Status(err error) string {
	if _, timedOut := errors.AsType[*TimeoutError](err); timedOut {
		return "timeout"
	}
	if err != nil {
		return "error"
	}
	return "ok"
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
