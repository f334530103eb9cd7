package workload

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"example.com/hotleaf/plan/plaintext"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/applog"
	"example.com/hotleaf/queries/internal/command"
)

// A file's kind is told from its start. A server's log shows within headBytes.
// An application may log much before its first query, so its signs are looked for within startBytes.
const headBytes, startBytes = 64 << 10, 8 << 20

// An interruptible input ends with its context. It fills the buffer at each read, because a bufio.Scanner
// searches a line from its start after every read, and so takes minutes for a long line that comes in small pieces.
type interruptible struct {
	ctx context.Context
	in  io.Reader
}

func (r interruptible) Read(p []byte) (n int, err error) {
	for n < len(p) && err == nil {
		var more int
		more, err = r.in.Read(p[n:])
		n, err = n+more, cmp.Or(r.ctx.Err(), err)
	}
	return n, err
}

// readUnknown adds the queries of a log or of pg_stat_statements saved as CSV. For any other file, it returns the text.
func (r *reader) readUnknown(ctx context.Context, path string) (text string, isLog bool, err error) {
	file := os.Stdin
	if path != "-" {
		file, err = os.Open(path)
	}
	if err != nil {
		return "", false, fmt.Errorf("cannot read %s: %w", path, errors.Unwrap(err))
	}
	defer file.Close()
	decoded, err := queries.Decoded(file)
	if err != nil {
		return "", false, fmt.Errorf("cannot read %s: %w", path, err)
	}
	rest := interruptible{ctx, decoded}
	start, _ := io.ReadAll(io.LimitReader(rest, startBytes)) // the decoder gives its error again at the next read
	from := func(offset int) io.Reader { return io.MultiReader(bytes.NewReader(start[offset:]), rest) }

	head := start[:min(len(start), headBytes)]
	lines := bytes.ReplaceAll(head, []byte("\r"), []byte("\n"))
	form, onlyCR := formOf(lines), plaintext.EndsLinesWithCR(head)
	header, separator := queries.StatementsHeader(string(head))
	switch {
	case separator != 0:
		return "", true, r.readStatistics(path, newServerText(from(header), onlyCR), separator)
	case !serverStatement().Match(lines) && applog.Is(string(start)):
		return "", true, r.readApplicationLog(path, from(0))
	case form != noLog:
		return "", true, r.readLog(path, newServerText(from(0), onlyCR), form)
	case translatedLine().Match(lines):
		r.Notices = append(r.Notices, otherLanguage(path))
		return "", true, nil
	}
	if logName().MatchString(path) && !command.StartsStatement(string(head)) {
		return "", false, fmt.Errorf("hotleaf found no query in %s. Turn on the logging of queries in your application or server, and record the log again", path)
	}
	text, err = queries.ReadText(from(0)) // decoding it a second time changes nothing
	if err != nil {
		return "", false, fmt.Errorf("%s is not a log, and cannot be read as SQL: %w", path, err)
	}
	return text, false, nil
}
