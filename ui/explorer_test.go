package ui

import (
	"context"
	"os"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"pgregory.net/rapid"

	"example.com/hotleaf/plan/parse"
	"example.com/hotleaf/plan/plantest"
	"example.com/hotleaf/queries/lab"
	"example.com/hotleaf/ui/internal/draw"
)

func readRuns(t testing.TB, text string) []*lab.Run {
	t.Helper()
	plans, err := parse.Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	var runs []*lab.Run
	for _, p := range plans {
		runs = append(runs, lab.FromPlan("file", p))
	}
	return runs
}

func hotspotRuns(t testing.TB) []*lab.Run {
	t.Helper()
	data, err := os.ReadFile("../docs/examples/hotspot.json")
	if err != nil {
		t.Fatal(err)
	}
	return readRuns(t, string(data))
}

func open(runs []*lab.Run, width, height int) *model {
	m := newModel(context.Background(), Options{Runs: runs})
	m.Update(tea.WindowSizeMsg{Width: width, Height: height})
	m.frame()
	return m
}

var namedKeys = map[string]tea.KeyType{
	"enter": tea.KeyEnter, "esc": tea.KeyEsc, "tab": tea.KeyTab, "up": tea.KeyUp, "down": tea.KeyDown,
	"left": tea.KeyLeft, "right": tea.KeyRight, "pgdown": tea.KeyPgDown, "pgup": tea.KeyPgUp,
}

// press sends keys past Update, which would catch a panic that a test must see.
func press(m *model, keys ...string) {
	for _, key := range keys {
		if kind, ok := namedKeys[key]; ok {
			m.keys(tea.KeyMsg{Type: kind})
		} else {
			m.keys(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(key)})
		}
		m.frame()
	}
}

func screenText(m *model) string {
	var text strings.Builder
	for _, line := range m.frame() {
		text.WriteString(line.Clip(m.width).String() + "\n")
	}
	return text.String()
}

func expect(t *testing.T, m *model, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if screen := screenText(m); !strings.Contains(strings.Join(strings.Fields(screen), " "), text) {
			t.Fatalf("no %q on\n%s", text, screen)
		}
	}
}

func expectSelected(t *testing.T, m *model, text string) {
	t.Helper()
	for line := range strings.Lines(screenText(m)) {
		if strings.HasPrefix(line, "▌") && strings.Contains(line, text) {
			return
		}
	}
	t.Fatalf("%q is not selected on\n%s", text, screenText(m))
}

func TestTheHotLeafIsSelectedAtEverySize(t *testing.T) {
	for _, size := range [][2]int{{80, 24}, {120, 40}, {200, 60}} {
		m := open(hotspotRuns(t), size[0], size[1])
		expectSelected(t, m, "▲ Bitmap Heap Scan o11_s109M")
		expect(t, m, "o11_s109M is hot: 1,000 scans, 76,000 buffers", "20 more leaves", "1 never executed", "5,227 rows from 70 heap blocks")
	}
}

func TestSearchRevealsAFoldedNodeAndNReturnsToTheHotLeaf(t *testing.T) {
	m := open(hotspotRuns(t), 80, 24)
	press(m, "/", "o13_S3m", "enter")
	expectSelected(t, m, "o13_s3M")
	press(m, "esc", "n")
	expectSelected(t, m, "o11_s109M")
	press(m, "/", "nowhere", "enter")
	expect(t, m, `Nothing matches "nowhere"`)
}

func TestPartitionsSortAndJumpToTheNodeAndBack(t *testing.T) {
	m := open(hotspotRuns(t), 80, 24)
	press(m, "enter")
	expect(t, m, "gateway_envelopes_meta, by buffers (inferred), table 1 of 2", "[▲ s109M ]")
	press(m, "right", "enter")
	expectSelected(t, m, "Index Only Scan o11_s110M")
	press(m, "enter", ">")
	expectSelected(t, m, "o0_s0M")
}

func TestUnknownFieldsShowAndControlCharactersDoNot(t *testing.T) {
	m := open(readRuns(t, `{"Plan": {"Node Type": "Seq Scan", "Relation Name": "t\u001b]0;x\u0007\u009b", "Future Field": {"Inner": 42}}}`), 80, 24)
	expect(t, m, "Future Field", "Inner 42")
	if view := m.View(); strings.ContainsAny(view, "\a\u009b") || strings.Contains(view, "\x1b]") {
		t.Errorf("a control character reached the frame: %q", view)
	}
}

func TestAnyKeysAtAnySizeGiveAFrameThatFits(t *testing.T) {
	runs := hotspotRuns(t)
	keys := strings.Split("1,2,3,4,5,6,7,8,j,k,h,l,g,G, ,z,d,J,K,n,N,/,o,<,>,m,?,:,i,x,b,H,L,t,S,界,enter,esc,esc,tab,pgdown,pgup", ",")
	plantest.Check(t, func(t *rapid.T) {
		m := open(runs, rapid.IntRange(minWidth, 220).Draw(t, "width"), rapid.IntRange(minHeight, 70).Draw(t, "height"))
		for _, key := range rapid.SliceOfN(rapid.SampledFrom(keys), 5, 30).Draw(t, "keys") {
			if press(m, key); key == "J" {
				m.mouse(tea.MouseMsg{X: rapid.IntRange(0, m.width-1).Draw(t, "x"), Y: rapid.IntRange(0, m.height-1).Draw(t, "y"), Button: tea.MouseButtonLeft})
			}
		}
		lines := strings.Split(m.painter.Paint(m.frame(), m.width), "\n")
		if len(lines) != m.height {
			t.Fatalf("%d lines", len(lines))
		}
		for _, line := range lines {
			if draw.Width(line) > m.width {
				t.Fatalf("too wide: %q", line)
			}
		}
	})
}
