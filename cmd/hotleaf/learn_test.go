package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"example.com/hotleaf/ui/lesson"
	"example.com/hotleaf/ui/uitest"
)

// Walking a lesson checks its claims too: the panel praises a right answer only if they all held.
func TestEveryLessonCanBeWalkedAndItsClaimsHold(t *testing.T) {
	for i, l := range lesson.All() {
		t.Run(l.Name, func(t *testing.T) {
			// Other tests' queries would evict the pages that this lesson expects to find cached.
			h := uitest.Hotleaf{Home: uitest.NewHome(t)}
			if l.Name != "warm-cache" {
				h = shared(t)
			}
			t.Parallel()
			h.Width, h.Height = []int{80, 140}[i%2], []int{24, 40}[i%2]
			s := h.Start(t, "learn", l.Name)
			for number, step := range l.Steps {
				s.WaitFor(fmt.Sprintf("%d of %d ", number+1, len(l.Steps)), "run it")
				s.Type(strings.Repeat("j", step.Answer-1))
				s.Press("enter")
				screen := s.WaitUntil("the outcome", func(screen string) bool {
					return strings.Contains(screen, "As you predicted") || strings.Contains(screen, "Warning:") || strings.Contains(screen, "✗")
				})
				if !strings.Contains(screen, "As you predicted") {
					t.Fatalf("step %d:\n%s", number+1, screen)
				}
				if number == 0 {
					s.Press("2")
					s.WaitFor("L lesson", "heap bl")
					s.Press("L")
					s.WaitFor("enter go on", "self time")
				}
				s.Press("enter")
			}
			s.WaitFor("That is the end")
			s.Quit()
		})
	}
}

func TestTheCoveringIndexHandoutHasItsThreeGains(t *testing.T) {
	t.Parallel()
	h := shared(t)
	h.Env = []string{dsnVariable + "=dbname='ignored"}
	handout := h.Output(t, "learn", "covering-index", "--format", "markdown")
	wantText(t, handout, "Gain 1: key order lets LIMIT stop", "Gain 2: INCLUDE spares the heap", "Gain 3: VACUUM", "heap  [ ][ ][ ][ ] 0 visits", "bytes of WAL")
	if strings.Contains(handout, "Warning") || strings.Contains(handout, "{") {
		t.Errorf("a claim or a figure failed:\n%s", handout)
	}
}

func TestALessonOfOnesOwnOwnsUpToAFalseClaim(t *testing.T) {
	t.Parallel()
	file := writeFile(t, "mine.yaml", "\ufefftitle: Mine\r\nsteps:\r\n  - {title: Count, choices: [Two], answer: 1, "+
		"do: [{name: n, sql: TABLE gateway_envelopes_latest}], claims: [n.rows == 2], explain: 'It has {n.rows}.'}\r\n")
	wantText(t, shared(t).Output(t, "learn", file), "It has 7.", "did not hold on this machine: it expects n.rows == 2, and that was 7 == 2")
}

func TestEveryCommandHasExamples(t *testing.T) {
	var check func(*cobra.Command)
	check = func(cmd *cobra.Command) {
		if !strings.Contains(cmd.Example, cmd.CommandPath()) || cmd.Short == "" {
			t.Errorf("%s has no example of itself, or no summary", cmd.CommandPath())
		}
		for _, sub := range cmd.Commands() {
			check(sub)
		}
	}
	check((&app{}).command())
	var h uitest.Hotleaf
	wantText(t, h.Output(t, "--version"), "hotleaf version ")
	wantText(t, h.Output(t, "completion", "bash"), "__start_hotleaf")
	wantText(t, h.Output(t, "__complete", "run", "--indexes", ""), "covering")
}
