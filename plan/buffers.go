package plan

// A Counter names one of the block counts of EXPLAIN (BUFFERS).
type Counter int

// The counters, in the order that PostgreSQL prints them.
const (
	SharedHit Counter = iota
	SharedRead
	SharedDirtied
	SharedWritten
	LocalHit
	LocalRead
	LocalDirtied
	LocalWritten
	TempRead
	TempWritten
	counterCount
)

var counterKeys = [counterCount]string{
	"Shared Hit Blocks", "Shared Read Blocks", "Shared Dirtied Blocks", "Shared Written Blocks",
	"Local Hit Blocks", "Local Read Blocks", "Local Dirtied Blocks", "Local Written Blocks",
	"Temp Read Blocks", "Temp Written Blocks",
}

// String returns the counter's name in EXPLAIN's JSON.
func (c Counter) String() string { return counterKeys[c] }

// Buffers holds block counts. They are totals over all loops, unlike times and rows.
type Buffers [counterCount]int64

// Shared returns the shared blocks hit plus read, which is what "blocks" means in hotleaf.
func (b *Buffers) Shared() int64 { return b[SharedHit] + b[SharedRead] }

// Temp returns the blocks of temporary files that were read and written.
func (b *Buffers) Temp() int64 { return b[TempRead] + b[TempWritten] }
