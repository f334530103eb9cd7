// Package plaintext is where bytes become text, for plans, saved runs, SQL and cursor files alike.
package plaintext

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReader decodes as a byte order mark says, and drops the mark. Without one, bytes pass as they are.
func NewReader(in io.Reader) io.Reader {
	return transform.NewReader(in, unicode.BOMOverride(transform.Nop))
}

// FromServer reads each line that is not UTF-8 as Windows-1252. A server writes in the encoding
// of each database, so one log can hold several.
func FromServer(data []byte) []byte {
	if utf8.Valid(data) {
		return data
	}
	decoder := charmap.Windows1252.NewDecoder()
	decoded := make([]byte, 0, len(data))
	for line := range bytes.Lines(data) {
		if !utf8.Valid(line) {
			line, _ = decoder.Bytes(line) // every byte has a meaning, so this cannot fail
		}
		decoded = append(decoded, line...)
	}
	return decoded
}

// Unzipped returns what a gzip stream holds, and any other input itself.
func Unzipped(in *bufio.Reader) (io.Reader, error) {
	if magic, _ := in.Peek(2); string(magic) != "\x1f\x8b" {
		return in, nil
	}
	return gzip.NewReader(in)
}
