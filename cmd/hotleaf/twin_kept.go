package main

import (
	"cmp"
	"context"
	"errors"
	"time"

	"example.com/hotleaf/fixtures/twin"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/units"
)

// keptTwins are the twins in the home folder, of every major version.
type keptTwins []twin.Kept

func (all keptTwins) document() doc.Document {
	if len(all) == 0 {
		return nil
	}
	table := &doc.Table{Columns: doc.Columns("twin of", "database", ">postgres", ">size", "copied", "tables")}
	for _, kept := range all {
		age := "unfinished"
		if kept.Complete && !kept.CopiedAt.IsZero() {
			age = units.Ago(time.Since(kept.CopiedAt))
		} else if kept.Complete {
			age = ""
		}
		table.Add(doc.Text(kept.Source), doc.Text(kept.Database), doc.Text(kept.Major), doc.Size(kept.Bytes), doc.Text(age), doc.Text(units.List(kept.Tables, 3)))
	}
	return doc.Document{{Heading: "Twins", Lines: []string{"Twins contain real rows. `hotleaf db reset` removes them."}, Table: table}}
}

func twinJSON(o doc.Object, kept twin.Kept) {
	copiedAt := ""
	if !kept.CopiedAt.IsZero() {
		copiedAt = kept.CopiedAt.Format(time.RFC3339)
	}
	o.Text("source", kept.Source)
	o.Text("database", kept.Database)
	o.Text("postgres", kept.Major)
	o.Int("bytes", kept.Bytes)
	o.Text("copied_at", copiedAt)
	o.Texts("tables", kept.Tables)
	o.Bool("complete", kept.Complete)
}

// removeTwins removes all that it can, and names them.
func removeTwins(ctx context.Context, home string) (removed []string, err error) {
	for _, kept := range twin.List(home) {
		failure := kept.Remove(ctx, home)
		if failure == nil {
			removed = append(removed, "the twin of "+cmp.Or(kept.Source, "an unknown database"))
		}
		err = errors.Join(err, failure)
	}
	return removed, err
}
