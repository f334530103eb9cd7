package archive

import (
	"bytes"
	"compress/flate"
	"fmt"
	"io"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/parse"
)

// blockBytes is enough text to compress well, and little enough to unpack on a key press.
const blockBytes = 256 << 10

// compressedPlans holds plans as their compressed text, which is some fifty times smaller than their trees.
// It stays in memory, since a pipe cannot be read twice and a live log changes.
type compressedPlans struct {
	places []place
	blocks [][]byte
	open   []byte // the block that is being filled
	packer *flate.Writer

	unpacked   bytes.Buffer
	unpackedAt int
}

// A place is where one plan is.
type place struct {
	block, start, end  int
	nth                int // among the plans of its entry
	duration, loggedAt string
}

func (s *compressedPlans) add(entry parse.Entry, plans int) {
	start := len(s.open)
	s.open = append(s.open, entry.Text...)
	for nth := range plans {
		s.places = append(s.places, place{len(s.blocks), start, len(s.open), nth, entry.Duration, entry.LoggedAt})
	}
	if len(s.open) >= blockBytes {
		s.pack()
	}
}

func (s *compressedPlans) pack() {
	if s.packer == nil {
		s.packer, _ = flate.NewWriter(nil, flate.BestSpeed) // the level is valid
	}
	var packed bytes.Buffer
	s.packer.Reset(&packed)
	_, _ = s.packer.Write(s.open) // writing to a buffer cannot fail
	_ = s.packer.Close()
	s.blocks, s.open = append(s.blocks, bytes.Clone(packed.Bytes())), s.open[:0]
}

func (s *compressedPlans) plan(i int) *plan.Plan {
	at := s.places[i]
	entry := parse.Entry{Text: s.block(at.block)[at.start:at.end], Duration: at.duration, LoggedAt: at.loggedAt}
	plans, err := entry.Plans()
	if err != nil {
		panic(fmt.Errorf("a plan in this file could not be read a second time: %w", err))
	}
	return plans[at.nth]
}

func (s *compressedPlans) block(i int) []byte {
	if i == len(s.blocks) {
		return s.open
	}
	if s.unpacked.Len() == 0 || s.unpackedAt != i {
		s.unpacked.Reset()
		_, _ = io.Copy(&s.unpacked, flate.NewReader(bytes.NewReader(s.blocks[i]))) // pack wrote it
		s.unpackedAt = i
	}
	return s.unpacked.Bytes()
}
