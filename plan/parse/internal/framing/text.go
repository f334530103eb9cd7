package framing

import (
	"bytes"
	"encoding/binary"
	"slices"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/plaintext"
)

var colourPattern = lazyregexp.New(`\x1b\[[\d;]*[mK]`)

// Normalize returns data as UTF-8 with \n line ends, ordinary spaces and no terminal colours.
// Data that is so already comes back without a copy.
func Normalize(data []byte) []byte {
	if isPlain(data) {
		return data
	}
	data = plaintext.FromServer(data)
	if bytes.IndexByte(data, '\n') < 0 {
		data = replace(data, "\r", "\n")
	}
	if bytes.IndexByte(data, '\x1b') >= 0 {
		data = colourPattern().ReplaceAll(data, nil)
	}
	data = replace(data, "\r", "")
	data = replace(data, "\ufeff", "") // files that were joined keep theirs
	for _, space := range []string{"\u00a0", "\u2007", "\u202f"} {
		data = replace(data, space, " ")
	}
	return data
}

// isPlain reports whether data is ASCII with no carriage return or escape. It goes by blocks
// that fit the processor's cache, so that a large plan is fetched from memory only once.
func isPlain(data []byte) bool {
	for block := range slices.Chunk(data, 32<<10) {
		if bytes.IndexByte(block, '\r') >= 0 || bytes.IndexByte(block, '\x1b') >= 0 {
			return false
		}
		var bits uint64
		for ; len(block) >= 8; block = block[8:] {
			bits |= binary.LittleEndian.Uint64(block)
		}
		for _, b := range block {
			bits |= uint64(b)
		}
		if bits&0x8080808080808080 != 0 {
			return false
		}
	}
	return true
}

// replace works in place, so the replacement must not be the longer.
func replace(data []byte, old, replacement string) []byte {
	if !bytes.Contains(data, []byte(old)) {
		return data
	}
	out := data[:0]
	for {
		before, after, found := bytes.Cut(data, []byte(old))
		out = append(out, before...)
		if !found {
			return out
		}
		out, data = append(out, replacement...), after
	}
}
