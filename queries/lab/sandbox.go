package lab

import (
	"context"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/tune"
)

// A Sandbox is the private database, where data can be made and indexes switched.
type Sandbox interface {
	Datasets() []Choice
	IndexSets() []Choice
	// Choose reads a dataset's name, which a size and a mix may follow.
	Choose(text, indexes string) (request.Data, error)
	// Open builds the data if need be, and says how to reach it.
	Open(ctx context.Context, data request.Data, progress engine.Reporter) (Place, error)
	// Copy makes a scratch copy of the data, whose statements find tables by the search path.
	Copy(ctx context.Context, data request.Data, searchPath string, progress engine.Reporter) (tune.Copy, error)
	// FirstQuery names the query that a dataset is opened with, or returns "" for a seed.
	FirstQuery(dataset string) string
	// Topic returns the topic with this rank by popularity.
	Topic(rank int) []byte
}

// A Choice is one entry of a picker.
type Choice struct{ Name, Description string }

// A Place is where some Data is.
type Place struct {
	Config   *pgx.ConnConfig
	Settings map[string]string // for every transaction, search_path among them
	Name     string            // the dataset with its size
	Topics   string            // the subscription that shows the dataset's point
}

// Names returns the names of choices.
func Names(choices []Choice) []string {
	names := make([]string, len(choices))
	for i, c := range choices {
		names[i] = c.Name
	}
	return names
}
