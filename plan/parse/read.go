// Package parse turns the bytes that people have into plans.
package parse

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/parse/internal/framing"
	"example.com/hotleaf/plan/parse/internal/serverlog"
	"example.com/hotleaf/plan/plaintext"
)

const (
	headBytes  = 64 << 10 // enough to tell a log from a plan
	chunkBytes = 1 << 20
)

// Read returns the plans in the input: the output of EXPLAIN as a tool shows it, or a server's log.
// A fault in the input is an *Error.
//
// A log may not fit in memory. So if take is not nil, Read hands it each undamaged entry of a log, and returns
// only the plans of the first entry. Those carry the warnings about the whole log.
func Read(in io.Reader, take func(Entry, []*plan.Plan)) ([]*plan.Plan, error) {
	text, size, err := decode(in)
	if err != nil {
		return nil, err
	}
	head, err := text.Peek(headBytes)
	whole := errors.Is(err, io.EOF)
	if err != nil && !whole {
		// What came before the fault may be a log with whole entries.
		return readLog(io.MultiReader(bytes.NewReader(head), failingReader{err}), take)
	}
	if !whole && (serverlog.StartsLog(head) || serverlog.HasEntry(head)) {
		return readLog(text, take)
	}
	if size > maxPlanBytes && framing.HasPlanSign(head) && !serverlog.MentionsPlan(head) {
		return nil, errTooLarge
	}
	data, log, err := readAll(text, size)
	switch {
	case err != nil:
		return nil, err
	case log != nil:
		return readLog(log, take)
	}
	if isFromMySQL(data) {
		return nil, ErrMySQL
	}
	return readWhole(framing.Normalize(data), take, 0)
}

// decode returns the input as a stream of text, and its likely size or 0.
func decode(in io.Reader) (*bufio.Reader, int, error) {
	size := 0
	if file, ok := in.(interface{ Stat() (fs.FileInfo, error) }); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			size = int(min(info.Size(), maxPlanBytes+1))
		}
	} else if held, ok := in.(interface{ Len() int }); ok {
		size = held.Len()
	}
	text := bufio.NewReaderSize(in, headBytes)
	unzipped, err := plaintext.Unzipped(text)
	if err != nil {
		return nil, 0, gzipFault(err)
	}
	if unzipped != text {
		text, size = bufio.NewReaderSize(gzipReader{unzipped}, headBytes), 0
	}
	start, err := text.Peek(2)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, 0, err
	}
	if len(start) > 0 && start[0] >= 0xef { // only a byte order mark changes the size, which saves a large plan a copy
		text, size = bufio.NewReaderSize(plaintext.NewReader(text), headBytes), 0
	}
	return text, size, nil
}

// readAll returns the whole text, unless it turns out to be a log: then it returns that, from its start.
// Chunks, unlike a buffer that doubles, keep the cost of refusing an endless input at the limit itself.
func readAll(text io.Reader, size int) (data []byte, log io.Reader, err error) {
	var chunks [][]byte
	room := chunkBytes
	if size > 0 && size <= maxPlanBytes {
		room = size + 1 // one more, to meet the end
	}
	for total := 0; ; room = chunkBytes {
		chunk := bytes.NewBuffer(make([]byte, 0, room+bytes.MinRead))
		n, err := chunk.ReadFrom(io.LimitReader(text, int64(room)))
		if err != nil {
			return nil, nil, err
		}
		chunks = append(chunks, chunk.Bytes())
		if total += int(n); total > maxPlanBytes {
			return nil, nil, errTooLarge
		}
		if int(n) < room {
			break
		}
		if serverlog.HasEntry(chunk.Bytes()) {
			return nil, io.MultiReader(bytes.NewReader(bytes.Join(chunks, nil)), text), nil
		}
	}
	if len(chunks) == 1 {
		return chunks[0], nil, nil
	}
	return bytes.Join(chunks, nil), nil, nil
}

// readWhole reads text that is all in memory. A psql session can show log messages beside its results.
func readWhole(data []byte, take taker, quotings int) ([]*plan.Plan, error) {
	if serverlog.HasEntry(data) {
		return readLog(bytes.NewReader(data), take)
	}
	if plans, err := readPrinted(data, take, quotings); !errors.Is(err, errNotAPlan) {
		return plans, err
	}
	isLog := len(data) <= headBytes && serverlog.StartsLog(data)
	var found planList
	for _, piece := range framing.Strip(data) {
		plans, err := bare(piece.Text)
		if errors.Is(err, errNotAPlan) {
			continue
		}
		if err != nil {
			found.skip(err, piece.Line)
		}
		for i, p := range plans {
			if i == 0 {
				addField(p, "Query Text", piece.Query)
			}
			found.plans = append(found.plans, p)
		}
	}
	if isLog {
		return found.result(errNoPlanInLog)
	}
	return found.result(errNotAPlan)
}

// gzipReader words the faults of a damaged archive.
type gzipReader struct{ in io.Reader }

func (r gzipReader) Read(p []byte) (int, error) {
	n, err := r.in.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = gzipFault(err)
	}
	return n, err
}

func gzipFault(err error) error {
	return &Error{Problem: "the gzip data is damaged or cut off (" + err.Error() + "). Copy or compress the file again"}
}

type failingReader struct{ err error }

func (r failingReader) Read([]byte) (int, error) { return 0, r.err }
