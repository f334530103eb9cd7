// Package change has the commands that alter one thing about the request, and runs its query.
package change

import (
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
)

type changer struct {
	screen.Host
	draft   string          // what is in the editor
	settled string          // a draft that is safe to replace: it has run, or is as it was pasted
	typed   []queries.Query // the queries that the editor last gave, until one of them has run
	source  string          // the SQL of the last query
	problem error           // why the last query did not run
}

// New adds the commands.
func New(host screen.Host) screen.Spec {
	c := &changer{Host: host}
	return screen.Spec{
		Heading: "Change one thing and run again",
		Commands: []screen.Command{
			{Key: key.Query, Help: "Choose the query", Needs: screen.Choices, Do: c.pickQuery},
			Cursors(host, screen.CursorQuery),
			{Key: key.Indexes, Help: "Choose the index set", Needs: screen.IndexSets, Do: c.pickIndexes},
			Topics(host, screen.CursorQuery),
			{Key: key.Dataset, Help: "Choose the dataset", Needs: screen.Private, Do: c.pickDataset},
			{Key: key.Options, Help: "Change warm-ups, timeout, settings and other options", Needs: screen.Database, Do: c.pickOptions},
			{Key: key.Edit, Help: "Write or edit SQL", Needs: screen.Database, Do: c.edit},
			{Key: key.EditOutside, Help: "Edit the SQL in $EDITOR", Needs: screen.Database, Do: c.editOutside},
			{Key: key.Params, Help: "Change the query's parameters", Needs: screen.Database, Do: c.pickParams},
			{Key: key.Rerun, Help: "Run again", Needs: screen.Database, Do: func() { c.Send(screen.Change{Request: c.Session().Request}) }},
		},
		Receive: c.receive,
	}
}

func (c *changer) receive(msg screen.Msg) {
	switch msg := msg.(type) {
	case screen.Run:
		c.run(msg.Request)
	case screen.Offer:
		c.offer(msg.Queries)
	case screen.EditSQL:
		c.editNew(msg.Text)
	case edited:
		c.editedOutside(msg)
	}
}

// changing returns a picker's accept function: it edits a copy of the request, and has that run.
func changing(host screen.Host, edit func(r *request.Request, answer string) error) func(string) error {
	return func(answer string) error {
		was := host.Session().Request
		r := was
		err := edit(&r, answer)
		if err == nil {
			host.Send(screen.Change{Request: r, Of: screen.Changed(was, r)})
		}
		return err
	}
}
