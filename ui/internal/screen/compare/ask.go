package compare

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/study/cursor"
	"example.com/hotleaf/ui/internal/screen"
	"example.com/hotleaf/ui/internal/widget"
)

func (c *comparer) askSides() {
	note := "List query names or .sql files, with spaces between them. The others are compared with the first."
	if c.Session().Meets(screen.IndexSets) {
		note = "List variants or .sql files, with spaces between them. Each may end in @INDEXSET. The others are compared with the first."
	}
	now, _ := c.sides()
	c.Open(widget.NewPrompt("Sides", note, join(now, " "), func(text string) error {
		sides, err := parseSides(c.Session(), text)
		if err == nil {
			c.chosen.Sides = sides
			c.run()
		}
		return err
	}))
}

func (c *comparer) askCursors() {
	c.Open(widget.NewPrompt("Cursors", "A list with commas. Each is "+cursor.Forms+".", join(c.chosen.Cursors, ","), func(text string) error {
		cursors, err := cursor.ParseDistributions(text)
		if err == nil {
			c.chosen.Cursors = cursors
			c.run()
		}
		return err
	}))
}

// parseSides also knows the user's own queries, which have a name but no file.
func parseSides(s *screen.Session, text string) ([]engine.Side, error) {
	var sides []engine.Side
	for rest := strings.TrimSpace(text); rest != ""; rest = strings.TrimSpace(rest) {
		at := slices.IndexFunc(s.Own, func(q queries.Query) bool { return strings.HasPrefix(rest+" ", q.Name+" ") })
		if at >= 0 {
			sides, rest = append(sides, engine.Side{Query: s.Own[at]}), rest[len(s.Own[at].Name):]
			continue
		}
		word := strings.Fields(rest)[0]
		side, err := s.Lab.ParseSides([]string{word})
		if err != nil {
			return nil, err
		}
		sides, rest = append(sides, side...), rest[len(word):]
	}
	if len(sides) == 0 {
		return nil, errors.New("give at least one side")
	}
	return sides, nil
}

func join[T fmt.Stringer](items []T, separator string) string {
	names := lists.Map(items, T.String)
	return strings.Join(names, separator)
}
