package engine

import (
	"context"
	"time"
)

// gracePeriod is short enough for a command to print its result within a second of Ctrl-C.
const gracePeriod = 300 * time.Millisecond

// Afterwards returns a context that ends a moment later than its parent, so that interrupted work can make one last look-up.
func Afterwards(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(parent))
	stop := context.AfterFunc(parent, func() { time.AfterFunc(gracePeriod, cancel) })
	return ctx, func() {
		stop()
		cancel()
	}
}
