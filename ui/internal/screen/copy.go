package screen

import (
	"fmt"
	"io"

	"github.com/charmbracelet/x/ansi"

	"example.com/hotleaf/plan/units"
)

// Copy asks the terminal to put text on the clipboard, with OSC 52. A terminal does not answer whether it did.
func Copy(host Host, what, text string) {
	_, err := io.WriteString(host.Session().Terminal, ansi.SetSystemClipboard(text))
	if err != nil {
		host.Fail(fmt.Errorf("cannot copy the %s: %w", what, err))
		return
	}
	host.Say("Copied the " + what + " (" + units.Bytes(int64(len(text))) + "), if your terminal allows programs to copy (OSC 52).")
}
