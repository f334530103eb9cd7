package explorer

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/ui/uitest"
)

// bubbletea's init asks for the background colour, and waits five seconds on a terminal that does not answer.
// It is kept from asking by an init that must run earlier, and that order follows the import paths.
func TestNothingIsAskedOfTheTerminalAtStart(t *testing.T) {
	t.Parallel()
	h := uitest.Hotleaf{Mute: true}
	version := h.Start(t, "--version")
	version.Wait()
	explorer := h.Start(t, "open", e2e.RecordedPlan)
	explorer.WaitFor(e2e.HotVerdict)
	explorer.Quit()

	questions := map[string]string{"its background": "\x1b]11;?", "where its cursor is": ansi.RequestCursorPositionReport}
	for _, sent := range []string{version.Raw(), explorer.Raw()} {
		for topic, question := range questions {
			if strings.Contains(sent, question) {
				t.Errorf("hotleaf asked the terminal %s: %.80q", topic, sent)
			}
		}
	}
}
