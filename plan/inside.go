package plan

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Inside is what was seen of a run that its EXPLAIN does not show. The JSON names are part of the format of saved runs.
type Inside struct {
	// Statements are those that ran in functions and triggers, the costliest first. Only the private server can tell them.
	Statements []Statement `json:"statements,omitempty"`
	// Functions are the user's own that the query can call. They stand in for the Statements where those are unknown.
	Functions []Function `json:"functions,omitempty"`
	// Reads are the server's counts for each table, the largest first. They are kept for a query that timed out, and with the Functions.
	Reads []Read `json:"reads,omitempty"`
	// TriggerBlocks is the buffers of the triggers that ran after the plan's last node. The plan's Total includes them.
	TriggerBlocks int64 `json:"trigger_blocks,omitempty"`
	// DeferredMS is the time of the triggers that wait for COMMIT, which EXPLAIN never reaches. The plan's ExecutionMS includes it.
	DeferredMS float64 `json:"deferred_ms,omitempty"`
	// TimedOutAfter is set if the query did not finish, so that the plan is an estimate.
	TimedOutAfter time.Duration `json:"timed_out_after,omitempty"`
	// Note says why Statements are missing. It holds no value from the data.
	Note string `json:"note,omitempty"`
}

// A Statement ran inside a function or a trigger.
type Statement struct {
	Query string `json:"query"`
	// Functions led to it, the outermost first. A foreign key's own statement may have none.
	Functions []string `json:"functions,omitempty"`
	// Calls, Blocks and MS are totals. If AtLeast is set, they cover only the first calls.
	Calls   int64   `json:"calls"`
	Blocks  int64   `json:"blocks"`
	MS      float64 `json:"ms"`
	AtLeast bool    `json:"at_least,omitempty"`
	// Plan is that of the costliest call.
	Plan *Plan `json:"-"`
}

// A Function is a name and its definition.
type Function struct {
	Name   string `json:"name"`
	Source string `json:"source"`
}

// A Read is what a statement read of one table and its indexes.
type Read struct {
	Schema string `json:"schema"`
	Table  string `json:"table"`
	Scans  int64  `json:"scans"`
	Rows   int64  `json:"rows"`
	Blocks int64  `json:"blocks"`
}

// With returns a copy of the plan that has this Inside.
func (p *Plan) With(inside Inside) *Plan {
	with := *p
	with.Inside = inside
	with.Total.Buffers[SharedHit] += inside.TriggerBlocks - p.Inside.TriggerBlocks
	return &with
}

// WithNested returns the plans, and after each the plans of the statements that ran inside it.
func WithNested(plans ...*Plan) (all []*Plan) {
	for _, p := range plans {
		all = append(all, p)
		for _, s := range p.Inside.Statements {
			all = append(all, s.Plan)
		}
	}
	return all
}

// ReadsOutsidePlan returns the Reads of tables that no node scans, which only functions and triggers can have read.
func (p *Plan) ReadsOutsidePlan() []Read {
	return slices.DeleteFunc(slices.Clone(p.Inside.Reads), func(read Read) bool {
		return slices.ContainsFunc(p.Nodes, func(n *Node) bool { return n.Relation == read.Table })
	})
}

// Place names where the statement is written, such as "rating()".
func (s *Statement) Place() string {
	if len(s.Functions) == 0 {
		return "a foreign key's trigger"
	}
	return s.Functions[len(s.Functions)-1] + "()"
}

// Caller returns the node of an outer plan that led to the statement. For a trigger, that is the root.
func (s *Statement) Caller(outer *Plan) *Node { return cmp.Or(s.callerAmong(outer.Nodes), outer.Root) }

// callerAmong returns the node that calls the innermost function that any of them calls, or nil.
func (s *Statement) callerAmong(nodes []*Node) *Node {
	for _, name := range slices.Backward(s.Functions) {
		if caller := CallerOf(name, nodes); caller != nil {
			return caller
		}
	}
	return nil
}

// CallerOf returns the node that calls a function, or nil. A node's Output repeats the calls that the nodes
// below it made, so the one with the most work of its own is taken.
func CallerOf(function string, nodes []*Node) (caller *Node) {
	for _, n := range nodes {
		if n.Calls(function) && (caller == nil || n.Self.Buffers.Shared() >= caller.Self.Buffers.Shared()) {
			caller = n
		}
	}
	return caller
}

// Calls reports whether one of the node's expressions calls a function, which is named without its schema.
func (n *Node) Calls(function string) bool {
	return slices.ContainsFunc(n.Fields, func(f Field) bool {
		text := " " + strings.ReplaceAll(f.String(), `"`, "")
		return slices.ContainsFunc([]string{" ", "(", "."}, func(before string) bool { return strings.Contains(text, before+function+"(") })
	})
}
