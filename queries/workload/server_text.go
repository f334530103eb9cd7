package workload

import (
	"bufio"
	"bytes"
	"cmp"
	"io"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/plaintext"
)

// serverText gives what a server wrote as UTF-8, with LF in place of each CR that ends a line.
// Any other CR is a part of a statement or a value, and stays.
type serverText struct {
	lines   *bufio.Scanner
	onlyCR  bool // the log has no LF to start with, so every CR ends a line
	afterCR bool // the last line ended in CR, which is held back until the next one shows what it was
	ready   []byte
}

// recordStart matches the start of a further line, or of a record of csvlog or jsonlog.
var recordStart = lazyregexp.New(`^(?:\t|\{".*\}\s*$|\d{4}-\d\d-\d\d \d\d:\d\d:\d\d[^,]*,.*,\p{Lu}+,\w{5},)`)

func newServerText(in io.Reader, onlyCR bool) *serverText {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, longestLine)
	lines.Split(plaintext.ScanAnyLines)
	return &serverText{lines: lines, onlyCR: onlyCR}
}

func (r *serverText) Read(p []byte) (int, error) {
	for len(r.ready) < len(p) && r.lines.Scan() {
		line := plaintext.FromServer(r.lines.Bytes())
		switch {
		case !r.afterCR:
		case r.onlyCR || recordStart().Match(line) || lineMessage().Match(line):
			r.ready = append(r.ready, '\n')
		default:
			r.ready = append(r.ready, '\r')
		}
		line, r.afterCR = bytes.CutSuffix(line, []byte("\r"))
		r.ready = append(r.ready, line...)
	}
	if len(r.ready) == 0 && len(p) > 0 {
		return 0, cmp.Or(r.lines.Err(), io.EOF)
	}
	n := copy(p, r.ready)
	r.ready = r.ready[n:]
	return n, nil
}
