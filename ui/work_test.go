package ui

import (
	"context"
	"errors"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
)

// A waiter is all that a new screen takes. Its work ends when it is told to.
type waiter chan error

func (w waiter) screen(title string, k key.Key) screen.Maker {
	return func(host screen.Host) screen.Spec {
		var body screen.Body
		run := func() {
			host.Show()
			host.Start(title, func(ctx context.Context, progress engine.Reporter) (func(), error) {
				progress(engine.Progress{Step: "Watching", Fraction: -1})
				select {
				case <-ctx.Done():
					return nil, ctx.Err()
				case err := <-w:
					return func() { body = screen.NewSheet(host, doc.Document{{Heading: title + " is done"}}) }, err
				}
			})
		}
		return screen.Spec{
			Title: title, Run: run, Page: func() screen.Page { return screen.Page{Body: body} },
			Commands: []screen.Command{{Key: k, Help: "Watch " + title, Do: run}},
		}
	}
}

func TestANewScreenIsInTheMenuAndCanBeStartedOn(t *testing.T) {
	locks := make(waiter, 1)
	locks <- nil
	e := start(t, Options{Screen: "Locks"}, 80, 40, locks.screen("Locks", "!")).finish().expect("Locks is done")
	e.press(":").expect("! Watch Locks")
	start(t, Options{Screen: "Locks"}, 80, 24).expect(`no screen "Locks"`)
}

func TestWorkRunsBesideOtherWork(t *testing.T) {
	first, second := make(waiter), make(waiter)
	e := start(t, Options{Runs: hotspotRuns(t)}, 80, 24, first.screen("First", "!"), second.screen("Second", "@"))
	e.press("!").await("Watching").press("@").await("Watching")
	second <- nil
	e.await("Second is done").expect("First: Watching")
	first <- errors.New("no luck")
	e.await("First failed: no luck").expectNot("✗")
	e.press("esc").expect("✗ First: no luck")
}

func TestEscStopsThisScreensWorkBeforeOtherWork(t *testing.T) {
	never := make(waiter)
	e := start(t, Options{Runs: hotspotRuns(t)}, 80, 24, never.screen("First", "!"), never.screen("Second", "@"))
	e.press("!", "1", "@", "esc").expect("Stopped.")
	e.press("esc").expect("is hot", "First:", "esc stop First")
	e.finish("esc").expect("First was stopped.").expectNot("Watching")
}

func TestAFaultKeepsItsStackAndTheExplorerGoesOn(t *testing.T) {
	for name, fault := range map[string]func(screen.Host, *bool){
		"key":     func(screen.Host, *bool) { panic("in a key") },
		"drawing": func(host screen.Host, broken *bool) { host.Show(); *broken = true },
		"work": func(host screen.Host, _ *bool) {
			host.Show()
			host.Start("Faulty", func(context.Context, engine.Reporter) (func(), error) { panic("in work") })
		},
	} {
		t.Run(name, func(t *testing.T) {
			e := start(t, Options{Runs: hotspotRuns(t)}, 300, 24, func(host screen.Host) screen.Spec {
				broken := false
				return screen.Spec{
					Commands: []screen.Command{{Key: "!", Do: func() { fault(host, &broken) }}},
					Page: func() screen.Page {
						if broken {
							panic("in drawing")
						}
						return screen.Page{}
					},
				}
			})
			_, cmd := e.Update(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("!")})
			if cmd != nil {
				e.Update(cmd().(tea.BatchMsg)[0]())
			}
			e.expect("a bug in hotleaf")
			if !strings.Contains(strings.ReplaceAll(e.words(), " ", ""), e.crashes) || !strings.Contains(e.stacks(), "work_test.go") {
				t.Errorf("the stack is %q on\n%s", e.stacks(), e.text())
			}
			e.Update(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("1")})
			e.expect("is hot")
		})
	}
}
