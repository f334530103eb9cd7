package ui

import (
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"pgregory.net/rapid"

	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/plantest"
	"example.com/hotleaf/queries/origin"
	"example.com/hotleaf/ui/internal/draw"
)

func TestTheHotLeafIsSelectedAtEverySize(t *testing.T) {
	for _, size := range [][2]int{{80, 24}, {120, 40}, {200, 60}} {
		e := open(t, hotspotRuns(t), size[0], size[1])
		e.expectSelected("▲ Bitmap Heap Scan o11_s109M")
		e.expect("o11_s109M is hot: 1,000 scans, 76,000 buffers", "20 more partitions", "1 never executed", "5,227 rows from 70 heap blocks")
	}
}

func TestSearchRevealsAFoldedNodeAndNReturnsToTheHotLeaf(t *testing.T) {
	e := open(t, hotspotRuns(t), 80, 24)
	e.press("/", "o13_S3m", "enter")
	e.expectSelected("o13_s3M")
	e.press("esc", "n")
	e.expectSelected("o11_s109M")
	e.press("/", "nowhere", "enter")
	e.expect(`Nothing matches "nowhere"`)
}

func TestPartitionsSortAndJumpToTheNodeAndBack(t *testing.T) {
	e := open(t, hotspotRuns(t), 80, 24)
	e.press("enter")
	e.expect("gateway_envelopes_meta, by buffers (inferred), table 1 of 2", "[▲ s109M ]")
	e.press("right", "enter")
	e.expectSelected("Index Only Scan o11_s110M")
	e.press("enter", ">")
	e.expectSelected("o0_s0M")
}

func TestUnknownFieldsShowAndControlCharactersDoNot(t *testing.T) {
	e := open(t, readRuns(t, `{"Plan": {"Node Type": "Seq Scan", "Relation Name": "t\u001b]0;x\u0007\u009b", "Future Field": {"Inner": 42}}}`), 80, 24)
	e.expect("Future Field", "Inner 42")
	if view := e.View(); strings.ContainsAny(view, "\a\u009b") || strings.Contains(view, "\x1b]") {
		t.Errorf("a control character reached the frame: %q", view)
	}
}

func TestAnyKeysAtAnySizeGiveAFrameThatFits(t *testing.T) {
	runs := hotspotRuns(t)
	keys := strings.Split("1,2,3,4,5,6,7,8,9,0,u,a,y,j,k,h,l,g,G, ,z,d,J,K,n,N,/,o,<,>,m,?,:,i,x,b,H,L,t,S,界,enter,esc,esc,tab,pgdown,pgup", ",")
	plantest.Check(t, func(r *rapid.T) {
		width, height := rapid.IntRange(40, 220).Draw(r, "width"), rapid.IntRange(12, 70).Draw(r, "height")
		e := open(t, runs, width, height)
		for _, key := range rapid.SliceOfN(rapid.SampledFrom(keys), 5, 30).Draw(r, "keys") {
			e.press(key)
			if key == "J" {
				e.update(tea.MouseMsg{X: rapid.IntRange(0, width-1).Draw(r, "x"), Y: rapid.IntRange(0, height-1).Draw(r, "y"), Button: tea.MouseButtonLeft})
			}
		}
		lines := strings.Split(e.View(), "\n")
		if len(lines) != height {
			r.Fatalf("%d lines", len(lines))
		}
		for _, line := range lines {
			if draw.Width(line) > width {
				r.Fatalf("too wide: %q", line)
			}
		}
	})
}

func TestTheHeadlineIsMarkedByTheTopFinding(t *testing.T) {
	open(t, hotspotRuns(t), 80, 24).expect("▲ o11_s109M is hot")

	runs := hotspotRuns(t)
	runs[0].Findings = slices.Insert(runs[0].Findings, 0, advice.Finding{Title: "Worse", Message: "Worse.", Node: runs[0].Plan.Root})
	headline := strings.Split(open(t, runs, 80, 24).text(), "\n")[4]
	if !strings.HasPrefix(headline, " ● ") {
		t.Errorf("with another finding on top, the headline is %q", headline)
	}
}

func TestTheTitleGivesUpTheVersionBeforeTheDatabasesName(t *testing.T) {
	runs := hotspotRuns(t)
	runs[0].Title, runs[0].Origin = "a query with a rather long name", origin.Origin{Name: "PostgreSQL tests · reader", Version: 18}
	runs[0].Where = runs[0].Origin.String()
	open(t, runs, 120, 24).expect("hotleaf PostgreSQL tests · reader · PostgreSQL 18")
	open(t, runs, 70, 24).expect("PostgreSQL tests · reader a query with a rather long name")

	runs[0].Where = "named by the caller"
	open(t, runs, 120, 24).expect("named by the caller")
}
