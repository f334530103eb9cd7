package archive

import (
	"example.com/hotleaf/queries/engine"
)

// Runs is plans that are all in memory. Its reports are those of its Log.
type Runs []*engine.Run

// Log returns the runs as a log.
func (runs Runs) Log() *Log {
	return &Log{count: len(runs), source: func(i int) *engine.Run { return runs[i] }, where: func(i int) string { return runs[i].Where }}
}
