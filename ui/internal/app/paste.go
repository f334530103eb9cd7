package app

import (
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/ui/internal/screen"
)

// Most terminals mark pasted text, but tmux's paste-buffer and some consoles do not. There a paste is recognised
// by its first word, because a typed word never arrives in one piece. The paste ends when the keys pause.
var firstWord = lazyregexp.New(`^[^\w/:]{0,3}((?i:select|with|insert|update|delete|explain|query|merge|create|begin)|Plan|Seq|Index|Bitmap|Hash\w*|Nested|Sort|` +
	`Limit|Gather|Append|\w*Aggregate|Finalize|Unique|Result|WindowAgg|Subquery|Incremental|CTE)\W{0,3}$|` +
	`^(--+|/\*|\d{4}-\d\d-\d\d|\w+=[#>])`) // a comment, a log's date, psql's prompt

// A shorter pause could be a slow link, and the rest of the paste would be taken as keys.
const pasteEndsAfter = 400 * time.Millisecond

// An unmarkedPaste gathers the keys that a paste came as.
type unmarkedPaste struct {
	text strings.Builder
	last time.Time
}

// pastePause asks whether the keys have stopped coming.
type pastePause struct{}

// addsToPaste adds a key to an unmarked paste if it is a part of one, and reports whether it was.
func (a *App) addsToPaste(msg tea.KeyMsg) bool {
	if a.pasting == nil {
		startsPaste := msg.Type == tea.KeyRunes && !msg.Paste && firstWord().MatchString(string(msg.Runes))
		if a.overlay != nil || !startsPaste {
			return false
		}
		a.pasting = &unmarkedPaste{}
		a.awaitPause()
	}
	a.pasting.last = time.Now()
	a.pasting.text.WriteString(string(msg.Runes) + map[tea.KeyType]string{tea.KeyEnter: "\r", tea.KeyCtrlJ: "\n", tea.KeyTab: "\t"}[msg.Type])
	return msg.Type != tea.KeyCtrlC
}

func (a *App) awaitPause() {
	a.pending = append(a.pending, tea.Tick(pasteEndsAfter, func(time.Time) tea.Msg { return pastePause{} }))
}

func (a *App) endPaste() {
	if time.Since(a.pasting.last) < pasteEndsAfter {
		a.awaitPause()
		return
	}
	text := a.pasting.text.String()
	a.pasting = nil
	a.send(screen.Pasted{Text: text})
}
