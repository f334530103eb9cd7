package ui

import (
	"context"
	"errors"
	"slices"
	"strings"

	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/cursor"
	"example.com/hotleaf/queries/lab"
)

// comparing is what the Compare screen measures.
type comparing struct {
	sides   []lab.Side
	cursors []cursor.Distribution
	runs    int
	chosen  bool // the sides are the user's
}

// comparison returns what Compare would measure now. The study's sides give way to a query that is not one of its variants.
func (m *model) comparison() comparing {
	c := m.comparing
	if q := m.request.Query; !c.chosen && q.Name != "" && !q.TakesCursors() {
		c.sides = []lab.Side{{Query: q}}
	}
	return c
}

// parseSides also knows the user's own queries, which have a name but no file.
func (m *model) parseSides(text string) ([]lab.Side, error) {
	var sides []lab.Side
	for rest := strings.TrimSpace(text); rest != ""; rest = strings.TrimSpace(rest) {
		if at := slices.IndexFunc(m.own, func(q queries.Query) bool { return strings.HasPrefix(rest+" ", q.Name+" ") }); at >= 0 {
			sides, rest = append(sides, lab.Side{Query: m.own[at]}), rest[len(m.own[at].Name):]
			continue
		}
		word := strings.Fields(rest)[0]
		side, err := m.lab.ParseSides([]string{word})
		if err != nil {
			return nil, err
		}
		sides, rest = append(sides, side...), rest[len(word):]
	}
	if len(sides) == 0 {
		return nil, errors.New("give at least one side, such as V3b@final")
	}
	return sides, nil
}

func (c comparing) sideList() string {
	names := make([]string, len(c.sides))
	for i, side := range c.sides {
		names[i] = side.String()
	}
	return strings.Join(names, " ")
}

func (c comparing) cursorList() string {
	names := make([]string, len(c.cursors))
	for i, d := range c.cursors {
		names[i] = d.String()
	}
	return strings.Join(names, ",")
}

var compareKeys = []string{"v", "sides", "c", "cursors"}

func newCompareScreen(m *model) screen {
	about := "Measures queries and index sets against each other, with equal warm-ups and taking turns."
	switch c := m.comparison(); {
	case m.lab == nil:
	case m.noGateway && m.request.Query.Name == "" && !c.chosen:
		about += " There is nothing to measure yet. Press e to write a query, or v to name .sql files."
		return &sheet{document: report.Document{{Heading: "Compare", Lines: []string{about}}}, keys: []string{"e", "edit", "v", "sides"}}
	case len(c.sides) == 1 && !c.sides[0].Query.TakesCursors():
		about += " The only side is " + c.sideList() + ". Press v to add others."
		return m.newOffer("Compare", about, m.compare, "v", "sides")
	default:
		about += " The sides are " + c.sideList() + ", at the cursors " + c.cursorList() + "."
	}
	return m.newOffer("Compare", about, m.compare, compareKeys...)
}

// changeComparison gives the keys that change the request their meaning on the Compare screen.
func (m *model) changeComparison(a action) bool {
	switch a {
	case rerun:
		m.compare()
	case pickQuery, pickIndexes:
		m.overlay = newPrompt("Sides", "Each is a variant or a .sql file, with @INDEXSET if you like. The first is the baseline.",
			m.comparison().sideList(), func(text string) error {
				sides, err := m.parseSides(text)
				if err == nil {
					m.comparing.sides, m.comparing.chosen = sides, true
					m.compare()
				}
				return err
			})
	case pickCursors:
		m.overlay = newPrompt("Cursors", "A list with commas. Each is "+cursor.Forms+".", m.comparing.cursorList(), func(text string) error {
			cursors, err := cursor.ParseDistributions(text)
			if err == nil {
				m.comparing.cursors = cursors
				m.compare()
			}
			return err
		})
	default:
		return false
	}
	return true
}

func (m *model) compare() {
	r, c := m.request, m.comparison()
	r.Runs = c.runs
	m.start("Compare", func(ctx context.Context, progress lab.Reporter) (func(), error) {
		result, err := m.lab.Compare(ctx, r, c.sides, c.cursors, progress)
		if result == nil || len(result.Cells) == 0 {
			return nil, err
		}
		return func() {
			s := m.runSheet(result.Document(), func(_, row int) *lab.Run { return result.Cells[row].Run })
			s.keys = append(s.keys, compareKeys...)
			m.measuredWith[compareScreenID] = r
			m.keep(compareScreenID, s, result.Where)
		}, err
	})
}
