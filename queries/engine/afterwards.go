package engine

import (
	"context"
	"time"
)

// lastLook is short enough for a command to print its result within a second of Ctrl-C.
const lastLook = 300 * time.Millisecond

// Afterwards returns a context that ends a moment later than its parent, for a last look-up on what is done.
func Afterwards(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(parent))
	stop := context.AfterFunc(parent, func() { time.AfterFunc(lastLook, cancel) })
	return ctx, func() {
		stop()
		cancel()
	}
}
