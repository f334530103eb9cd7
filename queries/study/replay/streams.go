package replay

import (
	"cmp"
	"encoding/binary"
	"hash/fnv"
	"slices"

	"example.com/hotleaf/queries/study/cursor"
	"example.com/hotleaf/queries/study/verify"
)

// streams numbers the pairs of topic and originator.
type streams struct {
	*Course
	topics  []string
	topicAt map[string]int
}

func newStreams(c *Course) *streams {
	s := &streams{Course: c, topicAt: make(map[string]int, len(c.Topics))}
	for i, topic := range c.Topics {
		s.topics, s.topicAt[string(topic)] = append(s.topics, string(topic)), i
	}
	return s
}

// position is a worker's cursors and counts: all that its checkpoint has to hold.
type position struct {
	// Cursors is what the next page is asked with: by stream, or by originator for a shared cursor.
	Cursors []int64 `json:"cursors"`
	// Seen is, by stream, the last row that the client has. A row at or below it is redundant.
	Seen []int64 `json:"seen"`
	// Newcomers are originators that appeared after the start. Their cursors are parked.
	Newcomers []int32 `json:"newcomers"`

	Rows      int64  `json:"rows"` // new ones, which is the length of the worker's log
	Digest    uint64 `json:"digest"`
	Redundant int64  `json:"redundant"`
	Overlap   int64  `json:"overlap"`
	Bytes     int64  `json:"bytes"`
}

// A slice is one worker's part of the course.
type slice struct {
	*streams
	from, to []int64 // from is by stream, and to by originator
	perTopic bool
}

func (s *streams) slice(worker int, perTopic bool) slice {
	part := slice{streams: s, from: slices.Clone(s.Start), to: s.Ends[worker], perTopic: perTopic}
	for i := range part.from {
		if worker > 0 {
			part.from[i] = max(part.from[i], s.Ends[worker-1][i%len(s.Nodes)])
		}
	}
	return part
}

func (s slice) start() position {
	p := position{Seen: slices.Clone(s.from), Cursors: slices.Clone(s.from)}
	if !s.perTopic {
		p.Cursors = p.Cursors[:len(s.Nodes)]
	}
	for i, from := range s.from {
		at := i % len(p.Cursors)
		p.Cursors[at] = min(p.Cursors[at], from)
	}
	for i := range p.Cursors {
		switch {
		case s.Start[i] == omitted:
			p.Cursors[i] = omitted
		case p.Cursors[i] >= s.to[i%len(s.Nodes)]:
			p.Cursors[i] = cursor.Parked
		}
	}
	return p
}

func (s slice) cursors(p *position) cursor.Set {
	set := cursor.Set{Topics: s.topics, Clocks: make([]cursor.Clock, len(p.Cursors)/len(s.Nodes))}
	for t := range set.Clocks {
		set.Clocks[t] = make(cursor.Clock, len(s.Nodes))
		for n, node := range s.Nodes {
			if sequence := p.Cursors[t*len(s.Nodes)+n]; sequence != omitted {
				set.Clocks[t][node] = sequence
			}
		}
		for _, node := range p.Newcomers {
			set.Clocks[t][node] = cursor.Parked
		}
	}
	return set
}

// advance takes a page in as a client would, and calls deliver for each row that is new.
// It reports whether any cursor moved.
func (s slice) advance(p *position, page []verify.Row, probeLimit int, deliver func(stream int, sequence int64)) (moved bool) {
	slices.SortFunc(page, func(a, b verify.Row) int {
		return cmp.Or(cmp.Compare(a.Node, b.Node), cmp.Compare(a.Sequence, b.Sequence))
	})
	move := func(at int, sequence int64) {
		if sequence > p.Cursors[at] {
			p.Cursors[at], moved = sequence, true
		}
	}
	rowsOf, passed := make([]int, len(s.topics)), make([]bool, len(s.Nodes))
	for _, row := range page {
		n, knownNode := slices.BinarySearch(s.Nodes, row.Node)
		t, subscribed := s.topicAt[row.Topic]
		stream := t*len(s.Nodes) + n
		switch {
		case !knownNode:
			p.Overlap++
			if !slices.Contains(p.Newcomers, row.Node) {
				p.Newcomers, moved = append(p.Newcomers, row.Node), true
			}
			continue
		case !subscribed:
			p.Redundant, p.Bytes = p.Redundant+1, p.Bytes+int64(row.Bytes)
			if !s.perTopic {
				move(n, row.Sequence)
			}
			continue
		}
		rowsOf[t]++
		if row.Sequence > s.to[n] {
			p.Overlap, passed[n] = p.Overlap+1, true
			move(stream%len(p.Cursors), cursor.Parked)
			continue
		}
		move(stream%len(p.Cursors), row.Sequence)
		p.Bytes += int64(row.Bytes)
		if row.Sequence <= p.Seen[stream] {
			p.Redundant++
			continue
		}
		p.Seen[stream], p.Rows, p.Digest = row.Sequence, p.Rows+1, p.Digest+digestOf(row)
		deliver(stream, row.Sequence)
	}
	// The page has gone past the end of the slice for these originators, so their topics have no more rows in it.
	// The exception is a topic whose lookup may have reached its limit first. It is parked when its own rows pass the end.
	for at := range p.Cursors {
		if s.perTopic && passed[at%len(s.Nodes)] && rowsOf[at/len(s.Nodes)] < probeLimit {
			move(at, cursor.Parked)
		}
	}
	return moved
}

// digestOf is summed over rows, so the same rows give the same digest in any order.
func digestOf(row verify.Row) uint64 {
	hash := fnv.New64a()
	hash.Write(binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint32(nil, uint32(row.Node)), uint64(row.Sequence)))
	sum := hash.Sum64()
	return (sum ^ sum>>29) * sum
}
