// Package welcome is the screen that connects to the user's database and offers what there is to look at.
// It runs nothing of theirs until they choose.
package welcome

import (
	"context"
	"slices"

	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/statements"
	"example.com/hotleaf/queries/study"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
)

const costliestShown = 5

type welcome struct{ screen.Measured }

// New makes the screen.
func New(host screen.Host) screen.Spec {
	w := &welcome{screen.Measured{Host: host, Depends: screen.Dataset}}
	return screen.Spec{
		Title: "Start", Page: w.Page, Run: w.run, RunsOnVisit: true, Follows: w.Follows,
		Commands: []screen.Command{{Key: "O", Help: "Open the start screen, to choose a statement or a .sql file", Needs: screen.Database, Do: w.run}},
	}
}

// An offer is a block of the screen, with what Enter does on each of its rows.
type offer struct {
	doc.Block
	choose func(row int)
}

func (w *welcome) run() {
	on, private := w.Session().Lab, w.Session().Meets(screen.Private)
	ran, home := w.Session().Run != nil, w.Session().Archive.Home()
	w.Show()
	w.Measure("Connect", func(ctx context.Context, r request.Request, progress engine.Reporter) (screen.Result, error) {
		survey, err := on.Study.Survey(ctx, r, progress)
		if err != nil {
			return screen.Result{}, err
		}
		head := survey.Document()[0]
		if ran {
			head.Lines[0] = "Connected to " + survey.Where + "."
		}
		head.Lines = append(head.Lines, safeguards(r))
		offers := []offer{{Block: head}, w.ways(survey)}
		// Without pg_stat_statements there is nothing to list, and the key for it says how to get that.
		// On the private server the costliest statements are those that loaded it.
		top, err := statements.ReadTop(ctx, on.Engine, r, statements.Options{Count: costliestShown, Home: home}, progress)
		if err == nil && len(top.Statements) > 0 && !private {
			offers = append(offers, w.costliest(top))
		}
		if paths := sqlFiles("."); len(paths) > 0 {
			offers = append(offers, w.files(paths))
		}
		var document doc.Document
		for _, o := range offers {
			document = append(document, o.Block)
		}
		sheet := screen.NewSheet(w, document, key.Enter.For("choose"), key.Edit.For("write a query"), key.Search.For("search"))
		sheet.Open = func(block, row int) { offers[block].choose(row) }
		return screen.Result{Body: sheet}, nil
	})
}

// safeguards says what protects the database, given the flags that lift a part of that.
func safeguards(r request.Request) string {
	promise := "Each query runs in a read-only transaction with timeouts, and is rolled back."
	if r.AllowWrites {
		promise = "With --allow-writes, a query may change and lock rows until it is rolled back. It runs with timeouts."
	}
	if r.AllowVolatile {
		promise += " With --allow-volatile, a function may do things that a rollback does not undo."
	} else if len(r.AllowFunctions) > 0 {
		promise += " A function that --allow-function names may do things that a rollback does not undo."
	}
	if r.AllowUnparsed {
		promise += " With --allow-unparsed, SQL that hotleaf cannot read gets only a simple safety check."
	}
	return promise
}

func (w *welcome) ways(survey study.Survey) offer {
	ways := []key.Binding{
		key.Edit.Does("Write a query, or paste a query or a plan"), key.EditOutside.Does("Write one in $EDITOR"),
		key.Statements.Does("See what is wrong now, and the costliest statements"), key.History.Does("Open an earlier run"),
	}
	if survey.Gateway {
		ways = slices.Insert(ways, 0, key.Query.Does("Choose a variant"))
	}
	table := &doc.Table{Columns: doc.Columns("key", "what it does")}
	for _, way := range ways {
		table.Add(doc.Cell{Text: way.Key.Shown(), Mood: doc.Drawing}, doc.Text(way.Help))
	}
	return offer{doc.Block{Table: table}, func(row int) { w.Send(screen.Press{Key: ways[row].Key}) }}
}

func (w *welcome) costliest(top *statements.Top) offer {
	statements := slices.Clone(top.Statements) // a masked one could not be explained
	w.Session().Mask(top)
	block := doc.Block{Heading: "The costliest statements", Table: top.Document()[0].Table}
	return offer{block, func(row int) {
		w.Send(screen.OfferStatement{Name: "statement " + units.Count(row+1), SQL: statements[row].SQL})
	}}
}

func (w *welcome) files(paths []string) offer {
	block := doc.Block{Heading: "Files in this folder: Enter runs one", Table: &doc.Table{Columns: doc.Columns("file", "contents")}}
	if len(paths) > mostFiles {
		block.Lines = []string{"Only " + units.Count(mostFiles) + " of " + units.Count(len(paths)) + " files are listed, those nearest to this folder. To explain another, use hotleaf run FILE."}
	}
	for _, path := range paths[:min(len(paths), mostFiles)] {
		holds := describeFile(path)
		if w.Session().Redacts() {
			holds = ""
		}
		block.Table.Add(doc.Cell{Text: path, Mood: doc.Drawing}, doc.Text(holds))
	}
	return offer{block, func(row int) {
		all, err := readFile(paths[row])
		w.Fail(err)
		if err == nil {
			w.Send(screen.Offer{Queries: all})
		}
	}}
}
