// Package cursor places a subscription's cursors along each originator's sequence.
package cursor

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"example.com/hotleaf/queries/db"
)

// A Clock holds, for each originator, the last sequence number that was seen.
type Clock map[int32]int64

// A Set is a subscription with a clock for each topic.
type Set struct {
	Topics []string // raw bytes
	Clocks []Clock  // one for each topic
}

// Uniform returns a set in which every topic has the same clock.
func Uniform(topics []string, clock Clock) Set {
	return Set{Topics: topics, Clocks: slices.Repeat([]Clock{clock}, len(topics))}.Clone()
}

// Clone returns a copy that shares no clock with s.
func (s Set) Clone() Set {
	clone := Set{Topics: s.Topics, Clocks: make([]Clock, len(s.Clocks))}
	for i, clock := range s.Clocks {
		clone.Clocks[i] = maps.Clone(clock)
	}
	return clone
}

// Fill adds each originator that a clock lacks, at sequence 0. Most variants read only the
// originators that they are given, and would silently miss the others.
func (s Set) Fill(originators []Originator) {
	for _, clock := range s.Clocks {
		for _, o := range originators {
			if _, ok := clock[o.ID]; !ok {
				clock[o.ID] = 0
			}
		}
	}
}

// Omit removes originators from every clock.
func (s Set) Omit(nodes []int32) {
	for _, clock := range s.Clocks {
		for _, node := range nodes {
			delete(clock, node)
		}
	}
}

// Parked is a cursor beyond every row, so a query returns nothing for it.
const Parked = math.MaxInt64

// CaughtUp returns a copy in which every cursor is Parked.
func (s Set) CaughtUp() Set {
	s = s.Clone()
	for _, clock := range s.Clocks {
		for node := range clock {
			clock[node] = Parked
		}
	}
	return s
}

// ByTopic returns the set's own clocks, by topic.
func (s Set) ByTopic() map[string]Clock {
	clocks := make(map[string]Clock, len(s.Topics))
	for i, topic := range s.Topics {
		clocks[topic] = s.Clocks[i]
	}
	return clocks
}

// Shared collapses the set into the one clock that misses nothing: each originator's lowest cursor.
func (s Set) Shared() Clock {
	shared := Clock{}
	for _, clock := range s.Clocks {
		for node, sequence := range clock {
			if lowest, ok := shared[node]; !ok || sequence < lowest {
				shared[node] = sequence
			}
		}
	}
	return shared
}

// Nodes returns the clock's originators in order.
func (c Clock) Nodes() []int32 { return slices.Sorted(maps.Keys(c)) }

// A Page says how many rows a variant may return.
type Page struct {
	Limit        int
	RowsPerEntry int // from each probe of one topic and originator
}

// Values returns the variants' parameters, for a query with per-topic cursors or a shared one.
func (s Set) Values(perTopic bool, page Page) map[string]string {
	shared := s.Shared()
	allNodes := shared.Nodes()
	values := map[string]string{
		"topics":         db.Byteas(s.Topics),
		"node_ids":       db.Ints(allNodes),
		"row_limit":      strconv.Itoa(page.Limit),
		"rows_per_entry": strconv.Itoa(page.RowsPerEntry),
	}
	clocks := []Clock{shared}
	if perTopic {
		clocks = s.Clocks
	}
	var topics []string
	var nodes []int32
	var sequences []int64
	for i, clock := range clocks {
		for _, node := range allNodes {
			if sequence, ok := clock[node]; ok {
				topics, nodes, sequences = append(topics, s.Topics[i]), append(nodes, node), append(sequences, sequence)
			}
		}
	}
	if perTopic {
		values["cursor_topics"] = db.Byteas(topics)
	}
	values["cursor_node_ids"] = db.Ints(nodes)
	values["cursor_seq_ids"] = db.Ints(sequences)
	values["cursor_sequence_ids"] = values["cursor_seq_ids"] // V3b-prod's name for it
	return values
}
