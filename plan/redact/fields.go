package redact

import (
	"strings"
	"sync"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/sqltext"
)

// A content is what a field is known to hold.
type content int

const (
	unknown content = iota
	name            // an object's name, or one of PostgreSQL's fixed words
	expression
	figure
	settings
)

var contents = sync.OnceValue(func() map[string]content {
	known := map[string]content{"Settings": settings}
	for kind, keys := range map[content]string{
		name: `Node Type, Strategy, Partial Mode, Operation, Command, Join Type, Scan Direction, Custom Plan Provider,
			Relation Name, Relation, Schema, Alias, Index Name, CTE Name, Function Name, Table Function Name, Tuplestore Name,
			Trigger Name, Constraint Name, Conflict Resolution, Conflict Arbiter Indexes, Sampling Method, Sort Method,
			Sort Methods Used, Sort Space Type, Cache Mode, Storage, Format, Tasks Shown, Logged At, Query Identifier,
			Replaces, Supplied Plan Advice, Generated Plan Advice`,
		expression: `Query Text, Query Parameters, Query, Remote SQL, Output, Filter, Join Filter, One-Time Filter, Conflict Filter,
			Index Cond, Recheck Cond, TID Cond, Hash Cond, Merge Cond, Run Condition, Order By, Sort Key, Presorted Key,
			Group Key, Group Keys, Hash Key, Hash Keys, Cache Key, Window, Function Call, Table Function Call,
			Sampling Parameters, Repeatable Seed, Params Evaluated, Relations, Vectorized Filter`,
		figure: `Worker Number, Calls, Functions, Generation, Deform, Inlining, Optimization, Emission, Total,
			Index Searches, Subplans Removed, Planned Partitions, Output Volume, Maximum Storage, Total Runtime,
			Average Prefetch Distance, Max Prefetch Distance, Prefetch Capacity, I/O Count, I/O Waits, Average I/O Size, Average I/Os In Progress`,
	} {
		for key := range strings.SplitSeq(keys, ",") {
			known[strings.TrimSpace(key)] = kind
		}
	}
	return known
})

var (
	// Counters are many, and each version and extension adds some, so they are known by their words.
	figureKey = lazyregexp.New(`(?i)\b(rows|loops|blocks|buffers|time|duration|cost|estimated|memory|space|usage|buckets|batches|` +
		`workers|cache|wal|fetches|tuples?|group count|task count|chunks|hypertables|data size)\b`)
	figureValue = lazyregexp.New(`^\d+(\.\d+)?( ?(bytes|[kMG]B|ms))?$`)
	// A line that the text form's reader took for "Key: value" may be the rest of a constant.
	plainKey = lazyregexp.New(`^[A-Z][A-Za-z /_-]*$`)
)

func (m masker) fields(fields plan.Fields, within content) plan.Fields {
	return each(fields, func(f plan.Field) plan.Field {
		kind := within // the items of a list are what the list is
		switch {
		case within == settings && f.Items == nil:
			return plan.Field{Key: f.Key, Value: setting(f.Key, f.Value)}
		case f.Key == "":
		case contents()[f.Key] != unknown:
			kind = contents()[f.Key]
		case !plainKey().MatchString(f.Key):
			f.Key, kind = "?", unknown
		case figureKey().MatchString(f.Key):
			kind = figure
		default:
			kind = unknown
		}
		return plan.Field{Key: f.Key, Value: m.value(f.Value, kind), Items: m.fields(f.Items, kind)}
	})
}

func (m masker) value(text string, kind content) string {
	switch {
	case text == "", text == "true", text == "false", kind == name, kind == figure && figureValue().MatchString(text):
		return text
	case kind == expression:
		if masked := sqltext.Redact(text); masked != sqltext.Mask {
			return masked
		}
	}
	return m.whole(text)
}
