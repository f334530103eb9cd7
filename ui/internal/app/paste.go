package app

import (
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/ui/internal/screen"
)

// A terminal marks what is pasted, but tmux's paste-buffer and some consoles do not. There a paste is known
// by its first word, which arrives in one piece as typing never does, and it ends with a pause.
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

// gathers reports whether a key is a part of an unmarked paste.
func (a *App) gathers(msg tea.KeyMsg) bool {
	if a.pasting == nil {
		if a.overlay != nil || msg.Paste || msg.Type != tea.KeyRunes || !firstWord().MatchString(string(msg.Runes)) {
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
