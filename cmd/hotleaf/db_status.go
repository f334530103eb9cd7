package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/hotleaf/fixtures"
	"example.com/hotleaf/fixtures/server"
	"example.com/hotleaf/fixtures/twin"
	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/units"
)

type dbStatus struct {
	server.Status
	datasets []fixtures.Seeded
	twins    keptTwins
}

func (a *app) statusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Show the private database's folder, datasets and disk use",
		Example: "  hotleaf db status\n  hotleaf db status --format json",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			found, err := inspectServer()
			if err != nil {
				return err
			}
			status := dbStatus{Status: found}
			if status.Exists && status.Programs != "" {
				if err := a.server.Start(cmd.Context(), a.progress.report); err != nil {
					return err
				}
				status.datasets, err = a.server.Store.List(cmd.Context())
				if err != nil {
					return err
				}
			}
			status.twins = twin.List(filepath.Dir(status.Dir))
			return a.print(status)
		},
	}
	a.flags.addFormatFlag(cmd)
	return cmd
}

func (s dbStatus) Document() doc.Document {
	state := "stopped"
	if !s.Exists {
		state = "not created yet"
	} else if s.Running {
		state = "running"
	}
	d := doc.Document{{Lines: []string{
		fmt.Sprintf("Server:    PostgreSQL %s, %s", cmp.Or(s.Major, "not found"), state),
		"Programs:  " + cmp.Or(s.Programs, "none installed"),
		"Folder:    " + s.Dir,
		"Disk used: " + units.Bytes(s.Bytes),
	}}}
	table := &doc.Table{Columns: doc.Columns("dataset", "database", ">rows", ">size", "index sets")}
	for _, dataset := range s.datasets {
		sets := strings.Join(dataset.IndexSets, ", ")
		if !dataset.Complete {
			sets = "partly loaded; loading continues on the next use"
		}
		table.Add(doc.Text(dataset.Dataset), doc.Text(dataset.Database),
			doc.Count(plan.Figure{Value: float64(dataset.Rows), Known: dataset.Complete}), doc.Size(dataset.Bytes), doc.Text(sets))
	}
	if len(table.Rows) == 0 {
		return slices.Concat(d, doc.Document{{Lines: []string{"No dataset is loaded yet. hotleaf loads one when you first run a query."}}}, s.twins.document())
	}
	return slices.Concat(d, doc.Document{{Table: table}}, s.twins.document())
}

func (s dbStatus) JSON(o doc.Object) {
	o.Bool("exists", s.Exists)
	o.Bool("running", s.Running)
	o.Text("postgres", s.Major)
	o.Text("programs", s.Programs)
	o.Text("folder", s.Dir)
	o.Int("bytes", s.Bytes)
	doc.List(o, "datasets", s.datasets, func(o doc.Object, dataset fixtures.Seeded) {
		o.Text("dataset", dataset.Dataset)
		o.Text("database", dataset.Database)
		o.Int("rows", dataset.Rows)
		o.Int("bytes", dataset.Bytes)
		o.Texts("index_sets", dataset.IndexSets)
		o.Bool("complete", dataset.Complete)
	})
	doc.List(o, "twins", s.twins, twinJSON)
}
