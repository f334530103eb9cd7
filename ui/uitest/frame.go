package uitest

import (
	"bytes"
	"regexp"

	"github.com/charmbracelet/x/ansi"
)

// Bubble Tea starts a frame by moving the cursor home, and ends it by moving the cursor to the last line.
var frameEnd = regexp.MustCompile(`\x1b\[\d+;H`)

// cutUnfinishedFrame splits output before a frame that has not arrived whole. A pseudo-terminal delivers a frame in pieces,
// and a test that saw the new top of the screen above the old footer would press a key too early.
func cutUnfinishedFrame(output []byte) (whole, unfinished []byte) {
	start := bytes.LastIndex(output, []byte(ansi.CursorHomePosition))
	if start < 0 || frameEnd.Match(output[start:]) {
		return output, nil
	}
	return output[:start], output[start:]
}
