package explorer

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/ui/lesson"
	"example.com/hotleaf/ui/uitest"
)

// Walking a lesson checks its claims too: the panel praises a right answer only if they all held.
func TestEveryLessonCanBeWalkedAndItsClaimsHold(t *testing.T) {
	// A lesson copies its dataset, which PostgreSQL refuses while other packages' tests keep it busy.
	home := uitest.NewHome(t)
	for i, l := range lesson.All() {
		t.Run(l.Name, func(t *testing.T) {
			// Other lessons' queries would evict the pages that this lesson expects to find cached.
			h := uitest.Hotleaf{Home: uitest.NewHome(t)}
			// The lesson on plans needs free parallel workers.
			if l.Name != "warm-cache" && l.Name != "reading-a-plan" {
				h.Home = home
			}
			t.Parallel()
			h.Width, h.Height = []int{80, 140}[i%2], []int{24, 40}[i%2]
			s := h.Start(t, "learn", l.Name)
			explored := false
			for number, step := range l.Steps {
				walk(t, s, fmt.Sprintf("%d of %d ", number+1, len(l.Steps)), step)
				if !explored && step.Choices != nil {
					explored = true
					s.Press("2")
					s.WaitFor("L lesson")
					s.Press("L")
					s.WaitFor("As you predicted")
				}
				s.Press("right")
			}
			s.WaitFor("That is the end")
			s.Quit()
		})
	}
}

// walk takes a step as one who knows the answers does.
func walk(t *testing.T, s *uitest.Terminal, title string, step lesson.Step) {
	t.Helper()
	praise := "go on"
	switch {
	case step.Choices != nil:
		s.WaitFor(title, "run it")
		s.Type(strings.Repeat("j", step.Answer-1))
		s.Press("enter")
		praise = "As you predicted"
	case step.Exercise != nil:
		s.WaitFor(title, "write an index")
		writeIndex(s, step.Exercise.Best)
		praise = "As good as the best"
	}
	screen := s.WaitUntil("the outcome", func(screen string) bool {
		return strings.Contains(screen, title) && strings.Contains(screen, praise) || strings.Contains(screen, "Warning:") || strings.Contains(screen, "✗")
	})
	if strings.Contains(screen, "Warning:") || strings.Contains(screen, "✗") || strings.Contains(screen, "There is no picture") {
		t.Fatalf("%s:\n%s", title, screen)
	}
	t.Log("\n" + screen) // with -v, an author can read each step as a learner sees it
}

func writeIndex(s *uitest.Terminal, sql string) {
	s.Press("enter")
	s.WaitFor("Your index")
	s.Press("ctrl+u")
	s.Type(sql)
	s.Press("enter")
}

const exerciseYAML = `version: 2
title: Practice
dataset: issues
steps:
  - title: Look
    do: [{copy: issues}, {name: page, query: list-page, node: issues, draw: true, warmups: 1, score: as it is}]
    pictures: [page]
    claims: [page.drawn.read == 50]
    explain: It takes {page.buffers} buffers.
  - title: Try
    ask: Write one.
    exercise:
      sql: SELECT number FROM issues WHERE kind = 'pr' AND author_user_id = 2 ORDER BY updated_at LIMIT 99
      best: CREATE INDEX ON issues (author_user_id, kind, updated_at) INCLUDE (number)
      equal: 2
    explain: That is the rule.
`

func TestAnExerciseSaysWhatAnIndexLacks(t *testing.T) {
	t.Parallel()
	h := e2e.Shared(t)
	h.Width, h.Height = 200, 50
	s := h.Start(t, "learn", e2e.WriteFile(t, "practice.yaml", exerciseYAML))
	s.WaitFor("50 entries read, 50 returned, 50 heap visits")
	s.Type("   ")
	s.WaitFor("2 entries read, 2 returned, 2 heap visits", "enter go on")
	s.Press("enter")
	if screen := s.WaitFor("write an index"); strings.Contains(screen, "list-page") || strings.Contains(screen, "INCLUDE") {
		t.Errorf("the last step's plan, or the answer, is on the screen:\n%s", screen)
	}
	const unfinished = "CREATE INDEX ON issues (author_user_id, kind, updated_at DESC) INCLUDE (number, title"
	writeIndex(s, unfinished)
	s.WaitFor("syntax error", "Your index", unfinished)
	s.Press("esc")
	s.WaitGone("Your index")
	for _, c := range [][2]string{
		{"(absent)", `column "absent"`},
		{"(updated_at, author_user_id, kind)", "The query tests kind with ="},
		{"(kind, author_user_id, number)", "with = are correct"},
		{"(kind, author_user_id, updated_at)", "The query also needs number"},
		{"(kind, author_user_id, updated_at) INCLUDE (number, title, body)", "Your index also contains title"},
		{"(kind, author_user_id, updated_at DESC, number, state)", "Your index also contains state"},
	} {
		writeIndex(s, "CREATE INDEX ON issues "+c[0])
		s.WaitFor(c[1])
	}
	if screen := s.WaitFor("As good as the best", "That is the rule"); strings.Contains(screen, "has finished") {
		t.Errorf("the lesson seems to be over:\n%s", screen)
	}
	s.Quit()
}

func TestAHandoutHasItsPicturesAndItsScores(t *testing.T) {
	t.Parallel()
	handout := e2e.Shared(t).Output(t, "learn", e2e.WriteFile(t, "practice.yaml", exerciseYAML), "--format", "markdown")
	e2e.WantText(t, handout, "as it is            50      50      54", "● 1 ", "50 entries read, 50 returned, 50 heap visits", "Exercise: Write one.", "99 entries read, 99 returned, 0 heap visits")
}

func TestALessonOfOnesOwnOwnsUpToAFalseClaim(t *testing.T) {
	t.Parallel()
	file := e2e.WriteFile(t, "mine.yaml", "\ufefftitle: Mine\r\nsteps:\r\n  - {title: Count, choices: [Two], answer: 1, "+
		"do: [{name: n, sql: TABLE gateway_envelopes_latest}], claims: [n.rows == 2], explain: 'It has {n.rows}.'}\r\n")
	e2e.WantText(t, e2e.Shared(t).Output(t, "learn", file), "It has 7.", "had an unexpected result on this machine: the lesson expects n.rows == 2. With the measured values that is 7 == 2, which is false")
}

func TestAStepWithoutAPlanHasAWideScreenToItself(t *testing.T) {
	t.Parallel()
	h := e2e.Shared(t)
	h.Width, h.Height = 120, 40
	s := h.Start(t, "learn", "hot-partition", "--step", "1")
	s.WaitFor("This table holds messages, each with a topic (its conversation) and an", "enter go on")
	s.Press("enter")
	s.WaitFor("│─ 2 of ", "Make a prediction")
	s.Quit()
}

const threeQuestionsYAML = `version: 3
title: Three questions
dataset: issues
steps:
  - {title: First, ask: How many rows at first?, choices: [One, Two], answer: 2, do: [{name: a, sql: SELECT 1 FROM issues LIMIT 2}], explain: 'It has {a.rows}.'}
  - title: Second
    code: SELECT body FROM issues LIMIT 3
    plan: "Limit (actual rows=3 loops=1)"
    ask: How many rows now?
    choices: [Three, Four]
    answer: 1
    do: [{name: b, sql: SELECT body FROM issues LIMIT 3, node: issues}]
    raw: true
    explain: Both have {a.rows + b.rows} rows together.
  - {title: Third, ask: And at last?, choices: [Five, Six], answer: 1, explain: 'Still {a.rows + b.rows}.'}
`

func TestATeacherJumpsToAStepAndALearnerResumes(t *testing.T) {
	t.Parallel()
	h, file := e2e.Shared(t), e2e.WriteFile(t, "three.yaml", threeQuestionsYAML)
	h.Width, h.Height = 80, 24
	s := h.Start(t, "learn", file, "--step", "2")
	s.WaitFor("2 of 3 ", "Limit (actual rows=3 loops=1)", "run it")
	s.Press("enter")
	// The answer has a figure of the step that was jumped over, and hides neither the question, its SQL nor the tree.
	answer := []string{"As you predicted", "Both have 5 rows together.", "How many rows now?", "SELECT body FROM issues LIMIT 3", "Seq Scan issues"}
	s.WaitFor(answer...)
	s.Quit()

	s = h.Start(t, "learn", file)
	s.WaitFor(append(answer, "Second (where you stopped)")...)
	s.Press("/")
	s.WaitFor("Go to a step")
	s.Type("1")
	s.Press("enter")
	if screen := s.WaitFor("1 of 3 ", "How many rows at first?", "run it"); strings.Contains(screen, "It has 2.") {
		t.Errorf("a step that was jumped over shows its answer before its question:\n%s", screen)
	}
	s.Press("enter")
	s.WaitFor("Not as you predicted", "It has 2.")
	s.Press("right", "right")
	s.WaitFor("And at last?", "run it")
	s.Press("enter")
	s.WaitFor("Still 5.")
	s.Press("enter")
	s.WaitFor("Right predictions: 2 of 3.")
	s.Quit()

	s = h.Start(t, "learn", file)
	s.WaitFor("1 of 3 ", "run it")
	s.Quit()
}

func TestAHandoutStartsAtAStepThatExists(t *testing.T) {
	t.Parallel()
	h, file := e2e.Shared(t), e2e.WriteFile(t, "three.yaml", threeQuestionsYAML)
	handout := h.Output(t, "learn", file, "--step", "2")
	e2e.WantText(t, handout, "2. Second", "Limit (actual rows=3 loops=1)", "Both have 5 rows together.")
	if strings.Contains(handout, "1. First") {
		t.Errorf("the first step is printed:\n%s", handout)
	}
	for _, args := range [][]string{{"learn", file, "--step", "0"}, {"learn", file, "--step", "4"}, {"learn", "--step", "2"}} {
		if refused := h.Run(t, args...); refused.Code != 2 {
			t.Errorf("%q: %+v", args, refused)
		}
	}
}

func TestTheScoreboardCountsTheEntriesThatThePictureDraws(t *testing.T) {
	t.Parallel()
	// The time follows a range among the keys, so the scan skips most of the entries that it reads.
	const skipping = `title: Skipping
dataset: issues
steps:
  - title: Look
    do:
      - name: a
        sql: SELECT kind FROM issues WHERE repo_id = 30 AND state >= 'a' AND updated_at >= '2025-12-20' ORDER BY state, updated_at DESC
        set: {enable_bitmapscan: "off", enable_sort: "off"}
        node: issues
        draw: true
        score: skipping
    pictures: [a]
    claims: [a.drawn.read > 5 * a.table.rows_read]
    explain: "Drawn: {a.drawn.read}."
`
	handout := e2e.Shared(t).Output(t, "learn", e2e.WriteFile(t, "skipping.yaml", skipping))
	counts := regexp.MustCompile(`(?s)Drawn: ([\d,]+)\..*skipping +([\d,]+) `).FindStringSubmatch(handout)
	if counts == nil || counts[1] != counts[2] || strings.Contains(handout, "Warning") {
		t.Errorf("the counts differ:\n%s", handout)
	}
}

func TestCompareOnASmallStudyOffersTheFullSizeAndAsksFirst(t *testing.T) {
	t.Parallel()
	h := e2e.Shared(t)
	h.Width, h.Height = 80, 24
	s := h.Start(t, "compare", "V0", "V3b", "--dataset", "study", "--rows", "100K", "--topics", "5", "--runs", "1", "--warmups", "0")
	t.Log("\n" + s.WaitFor("57-82x", "b 10M rows"))
	s.Press("b")
	s.WaitFor("Compare on 10M rows?", "about 11 GB of disk")
	s.Press("esc")
	s.WaitGone("Compare on 10M rows?")
	s.Quit()
}
