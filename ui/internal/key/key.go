// Package key names the explorer's keys. The same bindings drive the input, the help, the menu and the manual.
package key

import (
	"slices"
	"strings"
)

// A Key is the presses that mean one thing, as bubbletea names them, with spaces between.
type Key string

// The keys that mean the same everywhere.
const (
	Up       Key = "up k"
	Down     Key = "down j"
	Left     Key = "left h"
	Right    Key = "right l"
	PageUp   Key = "pgup ctrl+b ctrl+u"
	PageDown Key = "pgdown ctrl+f ctrl+d"
	Top      Key = "g home"
	Bottom   Key = "G end"
	Enter    Key = "enter"
	Search   Key = "/"
	Next     Key = "n"
	Previous Key = "N"
	Back     Key = "esc"
	Help     Key = "? f1"
	Explain  Key = "x"
)

// The keys that change the request.
const (
	Query       Key = "v"
	Cursors     Key = "c"
	Indexes     Key = "i"
	Topics      Key = "s"
	Dataset     Key = "D"
	Options     Key = "o"
	Edit        Key = "e"
	EditOutside Key = "E"
	Params      Key = "p"
	Rerun       Key = "r"
	Workers     Key = "W"
)

// The keys that several screens use or point to.
const (
	Space        Key = "space"
	Measure      Key = "b"
	ScrollDown   Key = "J"
	ScrollUp     Key = "K"
	SortNext     Key = "> ."
	SortPrevious Key = "< ,"
	Copy         Key = "y"
	Report       Key = "F"
	Lessons      Key = "L"
	Try          Key = "t"
	History      Key = "H"
	Statements   Key = "T"
)

// A Binding is a key with what it does.
type Binding struct {
	Key  Key
	Help string
}

// Moves are the bindings that every list and page has.
var Moves = []Binding{
	Up.Does("Up"), Down.Does("Down"), Left.Does("Left"), Right.Does("Right"),
	PageUp.Does("A page up"), PageDown.Does("A page down"), Top.Does("To the top"), Bottom.Does("To the bottom"),
	Enter.Does("Open what is selected"), Search.Does("Search the plan, the partitions or a table"),
	Next.Does("The next hot partition, or the next match"), Previous.Does("The previous hot partition, or the previous match"),
}

// Does binds the key.
func (k Key) Does(help string) Binding { return Binding{k, help} }

// Matches reports whether a press is one of the key's.
func (k Key) Matches(press string) bool {
	if press == " " {
		press = string(Space)
	}
	return strings.Contains(string(k), press) && slices.Contains(strings.Fields(string(k)), press)
}

// Find returns the key of the first binding that a press matches, or "".
func Find(press string, bindings []Binding) Key {
	for _, b := range bindings {
		if b.Key.Matches(press) {
			return b.Key
		}
	}
	return ""
}

// The pair for pgup keeps its "up" from becoming an arrow.
var arrows = strings.NewReplacer("pgup", "pgup", "pgdown", "pgdn", "up", "↑", "down", "↓", "left", "←", "right", "→")

// Shown returns the presses as a reader sees them.
func (k Key) Shown() string { return arrows.Replace(string(k)) }

// Direction is -1 for a key that goes back or up, and 1 for any other.
func (k Key) Direction() int {
	switch k {
	case Up, Left, PageUp, Top, Previous, ScrollUp, SortPrevious:
		return -1
	default:
		return 1
	}
}

// A Hint is a key and a word or two for the footer.
type Hint struct{ Shown, Meaning string }

// Hints lists hints, the most useful first.
type Hints []Hint

// For hints at the key's first press.
func (k Key) For(meaning string) Hint { return Hint{strings.Fields(k.Shown())[0], meaning} }

// UpDown hints at the vertical arrows.
func UpDown(meaning string) Hint { return Hint{"↑↓", meaning} }

// LeftRight hints at the horizontal arrows.
func LeftRight(meaning string) Hint { return Hint{"←→", meaning} }

// Scroll hints at the keys that scroll a second pane.
var Scroll = Hint{"J K", "scroll"}
