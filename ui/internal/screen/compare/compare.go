// Package compare is the screen that measures queries and index sets against each other.
package compare

import (
	"context"
	"slices"

	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/lab"
	"example.com/hotleaf/queries/private"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/study"
	"example.com/hotleaf/queries/study/cursor"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
	"example.com/hotleaf/ui/internal/widget"
)

// Options says what is compared.
type Options struct {
	Sides   []engine.Side
	Cursors []cursor.Distribution
	Runs    int
}

const busyKey key.Key = "b"

type comparer struct {
	screen.Measured
	chosen Options // with no Sides until the user gives some
}

// New makes the screen. Without sides, it takes the usual cursors and number of runs.
func New(host screen.Host, chosen Options) screen.Spec {
	if chosen.Sides == nil {
		chosen.Cursors, _ = cursor.ParseDistributions(study.HeadlineCursors) // a constant that always parses
		chosen.Runs = study.CompareRuns
	}
	c := &comparer{screen.Measured{Host: host}, chosen}
	return screen.Spec{
		Title: "Compare", Needs: screen.Database,
		Keys: []key.Binding{screen.Mark},
		Local: []screen.Command{
			{Key: key.Query + " " + key.Indexes, Help: "Choose the queries to compare", Needs: screen.Database, Do: c.askSides},
			{Key: key.Cursors, Help: "Change the cursors", Needs: screen.Study, Do: c.askCursors},
			{Key: busyKey, Help: "Compare on the study dataset, whose topics have many rows. If it is open, use 10M rows", Needs: screen.IndexSets, Do: c.onBusyTopics},
		},
		Terms: []screen.Term{
			screen.HeapFetches,
			{Name: "median", Meaning: "The median execution time of the n measured runs."},
			{Name: "95% interval", Meaning: "The range that likely contains the true median. It needs at least six runs."},
			{Name: "faster, slower", Meaning: "The change from the first query, shown only if it is over 5% and p < 0.01. It includes planning time if any query takes longer to plan than to run."},
			{Name: "rows read", Meaning: "Rows that the scans returned or filtered out."},
			{Name: "meta, blobs", Meaning: "Time spent finding the rows, and then fetching their payloads.", Needs: screen.Study},
		},
		Page: c.Offering("Compare", c.propose, c.run), Run: c.run, Follows: c.Follows,
	}
}

// sides returns what would be measured now: the user's choice, or a query that is no variant, or the usual sides.
func (c *comparer) sides() (sides []engine.Side, isQuery bool) {
	s := c.Session()
	q := s.Request.Query
	isVariant := study.TakesCursors(q) && s.Workload().HasVariants
	switch {
	case c.chosen.Sides != nil || s.Lab == nil:
		return c.chosen.Sides, false
	case q.Name != "" && !isVariant:
		return []engine.Side{{Query: q}}, true
	default:
		sides, _ = s.Lab.ParseSides(s.Workload().Sides) // they are built in, and always parse
		return sides, false
	}
}

func takeCursors(sides []engine.Side) bool {
	return slices.ContainsFunc(engine.Queries(sides), study.TakesCursors)
}

func hints(sides []engine.Side) key.Hints {
	if takeCursors(sides) {
		return key.Hints{key.Query.For("sides"), key.Cursors.For("cursors")}
	}
	return key.Hints{key.Query.For("sides")}
}

const noSides = "There is nothing to measure yet. Press e to write a query, or v to name .sql files."

func (c *comparer) propose() screen.Proposal {
	about := "Compares the speed of queries and index sets. They get the same warm-up runs, and then run alternately. "
	sides, _ := c.sides()
	switch {
	case len(sides) == 0:
		return screen.Proposal{About: about, Obstacle: noSides}
	case takeCursors(sides):
		about += "The sides are " + join(sides, " ") + ", at the cursors " + join(c.chosen.Cursors, ",") + "."
	case len(sides) == 1:
		about += "The only side is " + join(sides, " ") + ". Press v to add others."
	default:
		about += "The sides are " + join(sides, " ") + "."
	}
	return screen.Proposal{About: about, Hints: hints(sides)}
}

func (c *comparer) run() {
	on, chosen := c.Session().Lab, c.chosen
	sides, isQuery := c.sides()
	if len(sides) == 0 {
		c.Say(noSides)
		return
	}
	c.Depends = screen.Dataset | screen.Subscription | screen.Params | screen.Options
	if isQuery {
		c.Depends |= screen.Query | screen.Generic
	}
	c.Measure("Compare", func(ctx context.Context, r request.Request, progress engine.Reporter) (screen.Result, error) {
		r.Runs = chosen.Runs
		result, err := on.Study.Compare(ctx, r, sides, chosen.Cursors, progress)
		if result == nil || len(result.Cells) == 0 {
			return screen.Result{}, err
		}
		c.Session().Mask(result)
		runAt := func(_, row int) *engine.Run {
			if result.Cells[row].Run == nil {
				c.Say("This row has no plan.")
			}
			return result.Cells[row].Run
		}
		keys, tip := hints(sides), ""
		if result.Quiet {
			keys = append(key.Hints{busyKey.For("busy topics")}, keys...)
			tip = "These topics have few rows, so V3b cannot save much work. Press b to compare on the " + study.BusyDataset + " dataset, whose topics have many rows."
		}
		if result.Small {
			keys = append(key.Hints{busyKey.For("10M rows")}, keys...)
			tip = "Press b to compare on 10M rows, as the study did."
		}
		return screen.Result{Body: screen.NewRunSheet(c, result.Document(), runAt, keys...), Tip: tip}, err
	})
}

// onBusyTopics moves to the study's dataset. From there it offers the full size, and asks first because of the disk that it takes.
func (c *comparer) onBusyTopics() {
	if !study.IsSmall(c.Session().Request.Data) {
		c.compareOn(study.BusyDataset)
		return
	}
	choices := []lab.Choice{
		{Name: "no", Description: "Stay on this dataset"},
		{Name: "yes", Description: "Load 10M rows: about 11 GB of disk, and several minutes in total"},
	}
	c.Open(widget.NewPicker("Compare on 10M rows?", choices, "", func(answer string) error {
		if answer == "yes" {
			c.compareOn(study.FullDataset)
		}
		return nil
	}))
}

func (c *comparer) compareOn(dataset string) {
	r := c.Session().Request
	data, err := private.Choose(dataset, r.Indexes)
	if err != nil {
		c.Fail(err)
		return
	}
	c.Send(screen.Change{Request: r.On(data), Of: screen.Dataset})
}
