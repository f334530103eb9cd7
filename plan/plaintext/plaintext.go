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

// EndsLinesWithCR reports whether the start of a text has lines that end in CR alone, as on classic Mac OS.
// Where lines end in LF, a CR is part of a value. An editor may have added one LF at the very end.
func EndsLinesWithCR(head []byte) bool {
	head = bytes.TrimSuffix(head, []byte("\r\n"))
	return bytes.IndexByte(head, '\r') >= 0 && bytes.IndexByte(head, '\n') < 0
}

// ScanAnyLines is a bufio.SplitFunc for lines that end in LF, CRLF or CR alone. Each line keeps its end.
func ScanAnyLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := bytes.IndexAny(data, "\r\n") + 1
	switch mayGetLF := end > 0 && end == len(data) && data[end-1] == '\r'; {
	case end == 0 || mayGetLF:
		if !atEOF || len(data) == 0 {
			return 0, nil, nil
		}
		end = len(data)
	case data[end-1] == '\r' && data[end] == '\n':
		end++
	}
	return end, data[:end], nil
}
