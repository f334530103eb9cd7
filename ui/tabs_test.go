package ui

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/hotleaf/ui/internal/screen"
)

// sessionOnly is enough of a host to make a screen.
type sessionOnly struct {
	screen.Host
	session *screen.Session
}

func (h sessionOnly) Session() *screen.Session { return h.session }

// line returns one row of the frame, with single spaces.
func (e *explorer) line(row int) string {
	return strings.Join(strings.Fields(strings.Split(e.text(), "\n")[row]), " ")
}

// tour steps once through every view, and returns the marked labels of each.
func (e *explorer) tour() (places []string) {
	marked := regexp.MustCompile(`\[[^]]+]`)
	for {
		place := strings.Join(marked.FindAllString(e.line(1)+e.line(2), -1), "")
		if slices.Contains(places, place) {
			return places
		}
		places = append(places, place)
		e.press("tab")
	}
}

func TestAllSixTabsFitEightyColumnsAndEveryScreenIsUnderOne(t *testing.T) {
	e := connectToStudy(t)
	if got, want := e.line(1), "[1 Plan] 2 Partitions 3 Findings 4 Compare 5 Server 6 SQL"; got != want {
		t.Errorf("the tabs are %q, want %q", got, want)
	}
	visited := strings.Join(e.tour(), " ")
	for _, view := range []string{"[1 Plan][Pages]", "[2 Partitions]", "[3 Findings][Try]", "[4 Compare][Verify]", "[5 Server][Indexes]", "[6 SQL][Query]"} {
		if !strings.Contains(visited, view) {
			t.Errorf("tab never leads to %s: %s", view, visited)
		}
	}
	for _, newScreen := range screens(Options{}) {
		spec := newScreen(sessionOnly{session: e.session})
		if spec.Page != nil && spec.Tab.Title == "" {
			t.Errorf("%s is under no tab", spec.Title)
		}
	}
}

func TestWhatCannotWorkIsHiddenAndTheOtherTabsKeepTheirDigits(t *testing.T) {
	e := open(t, joinRuns(t), 80, 24)
	want := "[1 Plan][Tree] [1 Plan][Nodes] [1 Plan][Flame] [1 Plan][Raw] [3 Findings] [4 Compare][Diff] [4 Compare][Runs] [6 SQL][Query] [6 SQL][Paste]"
	if got := strings.Join(e.tour(), " "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	e.press("2").expect("[1 Plan] 3 Findings", "appears when the plan reads a partitioned table")
	e.press("5").expect("[1 Plan] 3 Findings", "no database to run on")
}

func TestAViewThatMeasuresWaitsForEnter(t *testing.T) {
	e := connect(t).runSQL("SELECT * FROM orders WHERE id < $1").finish("5", "enter")
	e.finish("8", "tab").expect("[Runs]", "1 run")
	e.finish("tab").expect("[Generic]", "Press enter to start").expectNot("Custom: planned")
	e.finish("enter").expect("Custom: planned")
}

func TestAClickChoosesATabOrAView(t *testing.T) {
	e := open(t, hotspotRuns(t), 80, 24)
	click := func(row int, label string) *explorer {
		e.update(tea.MouseMsg{X: strings.Index(strings.Split(e.text(), "\n")[row], label), Y: row, Button: tea.MouseButtonLeft})
		return e
	}
	click(2, "Flame").expect("[1 Plan]", "[Flame]", "By time")
	click(1, "Partitions").expect("[2 Partitions]")
}

func TestANarrowWindowKeepsEveryDigit(t *testing.T) {
	open(t, hotspotRuns(t), 40, 24).expect("[1 Plan] 2 3 4 6")
}

func TestASearchStaysOnItsView(t *testing.T) {
	e := open(t, hotspotRuns(t), 80, 24)
	e.press("/", "o13_s3M", "enter").expect("esc end search")
	for _, key := range []string{"2", "3", "7", "H"} {
		e.press(key).expectNot("end search")
	}
	e.press("1").expect("esc end search")
}

func TestTheFirstPageOfHelpHasTheCommonKeysAndFits(t *testing.T) {
	e := open(t, hotspotRuns(t), 80, 24)
	e.press("?").expect("Fold or unfold", "choose a tab", "q quit", "? all keys").expectNot("Save this run", "write a query")
	e.press("?").expect("All keys", "Save this run")
}

func TestTheStartViewPromisesReadOnlyOnlyWhereThatHolds(t *testing.T) {
	e := connect(t).expect("read-only transaction")
	e.session.Request.AllowWrites = true
	e.finish("O").expect("may change and lock rows").expectNot("read-only")
}
