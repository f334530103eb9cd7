package study

import (
	"strings"
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
)

func TestTheHotLeafHurtsOnlyEarlyCursors(t *testing.T) {
	t.Parallel()
	sweep := jsonOf[struct {
		Positions []struct {
			Indexes, At, Token string
			Blocks             int `json:"shared_blocks"`
			Partitions         []struct {
				Label string
				Hot   bool
			}
		}
	}](t, "sweep V3b V3b@final --warmups 0 --topics 60")
	hot := map[string]string{}
	for _, position := range sweep.Positions {
		mark := "-"
		for _, leaf := range position.Partitions {
			if leaf.Hot {
				mark = map[bool]string{true: "H", false: "?"}[leaf.Label == "o11_s109M"]
			}
		}
		hot[position.Indexes] += mark
	}
	if hot["legacy"] != "HHHHH----" || hot["final"] != "---------" {
		t.Fatalf("hot by position: %v", hot)
	}
	position := sweep.Positions[3]
	for _, cursor := range []string{"at:" + position.At, "token:" + position.Token} {
		run := jsonOf[struct {
			Plans []struct {
				Partitions []struct{ Loops int }
			}
		}](t, "run V3b --warmups 0 --topics 60 --cursor "+cursor)
		if got := run.Plans[0].Partitions[0].Loops; got != 60 {
			t.Errorf("%s: the hot leaf has %d loops", cursor, got)
		}
	}
	e2e.WantText(t, e2e.Shared(t).Output(t, "run", "V3b", "--topics", "5", "--cursor", "at:1999-01-01"), "moved to the start of that range, 2026-01-01")
}

func TestSweepScreenScrubsAndOpensAPlan(t *testing.T) {
	t.Parallel()
	s := e2e.Shared(t).Start(t, strings.Fields("sweep V3b V3b@final --slices 2 --warmups 0 --topics 60")...)
	s.WaitFor("V3b@legacy", "V3b@final", "(1 of 3)", "Jan 16", "Hot here: o11_s109M")
	s.Press("right", "right")
	s.WaitFor("(3 of 3)", "No partition is hot here")
	s.Press("left", "enter")
	s.WaitFor(e2e.HotVerdict, "cursors at 2026-01-16")
	s.Quit()
}

func TestACursorThatCannotBeForgedSaysWhy(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t, e2e.LaterXmtpd, "TRUNCATE gateway_envelopes_meta", "INSERT INTO gateway_envelopes_latest VALUES (7, 100)")
	topics := e2e.WriteFile(t, "topics.txt", "00000001\n")
	e2e.WantExit(t, e2e.OnDatabase(config).Run(t, "run", "V0", "--topics", "@"+topics, "--cursor", "at:2026-03-01"), e2e.ExitFailed, "cannot find the cursors for a time")
}
