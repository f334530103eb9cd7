package engine

import (
	"maps"
	"slices"
	"strings"

	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/request"
)

// longestValue keeps a long array from burying a report.
const longestValue = 200

// params returns the run's parameters, with those that a log gives.
func (r *Run) params() map[string]string {
	params := request.Merge(r.Params, nil)
	if logged := r.Plan.Fields.Text("Query Parameters"); logged != "" {
		params["as logged"] = logged
	}
	return params
}

// Asked returns the query with its parameters and settings, for a reviewer who has neither at hand.
func Asked(r *Run) (d doc.Document) {
	const shortQuery = 25
	if sql := strings.TrimSpace(r.SQL); sql != "" {
		long := strings.Count(sql, "\n") > shortQuery || len(sql) > 80*shortQuery
		d = append(d, doc.Block{Heading: "The query", Code: sql, ForReview: true, Folded: long})
	}
	params := map[string]string{}
	for name, value := range r.params() {
		params[sqltext.ShownParam(name)] = value
	}
	for _, part := range []struct {
		heading string
		values  map[string]string
	}{{"Parameters", params}, {"Settings for this run", r.Settings}} {
		table := &doc.Table{Columns: doc.Columns("name", "value")}
		for _, name := range slices.Sorted(maps.Keys(part.values)) {
			table.Add(doc.Text(name), doc.Text(units.Clip(part.values[name], longestValue)))
		}
		if len(table.Rows) > 0 {
			long := slices.ContainsFunc(table.Rows, func(row []doc.Cell) bool { return len(row[1].Text) >= longestValue })
			d = append(d, doc.Block{Heading: part.heading, Table: table, ForReview: true, Folded: long || len(table.Rows) > 8})
		}
	}
	return d
}
