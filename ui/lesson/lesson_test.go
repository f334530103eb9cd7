package lesson

import (
	"strings"
	"testing"
)

func TestEveryStepMakesAClaimThatCanBeChecked(t *testing.T) {
	for _, l := range All() {
		for _, step := range l.Steps {
			measures := step.Choices != nil || step.Exercise != nil || step.Do != nil
			if measures && len(step.Claims) == 0 || step.Choices != nil && (step.Ask == "" || !placeholder().MatchString(step.Explain)) {
				t.Errorf("%s, %q: it needs a question, a claim and a figure", l.Name, step.Title)
			}
		}
	}
}

func TestTheRightAnswerHasNoFavouritePlace(t *testing.T) {
	var first, last, asked int
	for _, l := range All() {
		for _, step := range l.Steps {
			if step.Choices != nil {
				asked++
				first += int(truth(step.Answer == 1))
				last += int(truth(step.Answer == len(step.Choices)))
			}
		}
	}
	if 2*max(first, last) > asked || 4*min(first, last) < asked {
		t.Errorf("of %d answers, %d come first and %d last", asked, first, last)
	}
}

func TestFiguresFillTextAndJudgeClaims(t *testing.T) {
	f := figures{}
	f.set("a", map[string]float64{"rows": 6000, "node.ms": 1500, "none": 0})
	text, faults := f.fill("{a.rows / (1 + 2)} {ms:a.node.ms} {x:a.rows / a.node.ms} {pages:0.3} {a.gone} {a.rows / a.none} {yards:1}")
	if text != "2,000 1.50 s 4.0x [█][█][ ][ ] ? ? ?" || len(faults) != 3 {
		t.Errorf("%q with faults %q", text, faults)
	}
	for claim, want := range map[string]string{
		"a.rows > 3 * a.node.ms": "", "a.rows < a.node.ms": "the measured values that is 6,000 < 1,500", "a.gone == 0": "a.gone was not measured", "a.rows >": "not an expression",
	} {
		if got := f.breach(claim); !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s: %q, want %q", claim, got, want)
		}
	}
}

func TestFaultyLessonsAreRefused(t *testing.T) {
	const start = "title: T\nsteps:\n  - choices: [a]\n"
	for text, want := range map[string]string{
		"title: T":               "needs a title and steps",
		"version: 4\nnovelty: 1": "Update hotleaf",
		start + "    answer: 1\n    pictures: [a]":                 "draw: true",
		"title: T\nsteps: [{exercise: {sql: TABLE t}}]":            `needs a "copy" action`,
		start + "    answr: 1":                                     "answr",
		start + "    answer: 2":                                    "step 1: its answer",
		start + "    answer: 1\n    do: [{apply: [DROP TABLE t]}]": "scratch copy",
		start + "    answer: 1\n    do: [{query: V0, replay: V0}]": "exactly one",
	} {
		if _, err := parse("mine.yaml", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: error %v, want %q", text, err, want)
		}
	}
}

func TestALessonPastTheLimitIsRefused(t *testing.T) {
	lesson := "title: T\nsteps:\n" + strings.Repeat("  - title: a\n", maxBytes/10)
	if _, err := parse("mine.yaml", lesson); err == nil || !strings.Contains(err.Error(), "mine.yaml is larger than 1 MiB") {
		t.Errorf("got %v", err)
	}
}
