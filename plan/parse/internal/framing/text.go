package framing

import (
	"bytes"
	"regexp"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

var colourPattern = regexp.MustCompile(`\x1b\[[\d;]*[mK]`)

// Normalize returns data as UTF-8 with \n line ends, ordinary spaces and no terminal colours.
// Data that is so already comes back without a copy.
func Normalize(data []byte) []byte {
	if !utf8.Valid(data) {
		data = decodeLegacyLines(data)
	}
	if bytes.IndexByte(data, '\n') < 0 {
		data = replace(data, "\r", "\n")
	}
	if bytes.IndexByte(data, '\x1b') >= 0 {
		data = colourPattern.ReplaceAll(data, nil)
	}
	data = replace(data, "\r", "")
	data = replace(data, "\ufeff", "") // files that were joined keep theirs
	for _, space := range []string{"\u00a0", "\u2007", "\u202f"} {
		data = replace(data, space, " ")
	}
	return data
}

// decodeLegacyLines goes by line, because one file can hold the output of several databases.
func decodeLegacyLines(data []byte) []byte {
	decoder := charmap.Windows1252.NewDecoder()
	decoded := make([]byte, 0, len(data))
	for text := range bytes.Lines(data) {
		if !utf8.Valid(text) {
			text, _ = decoder.Bytes(text) // every byte has a meaning, so this cannot fail
		}
		decoded = append(decoded, text...)
	}
	return decoded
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
