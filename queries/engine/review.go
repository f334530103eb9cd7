package engine

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/request"
)

// longestValue keeps a long array from burying a report.
const longestValue = 200

// values returns what went into a run beside its SQL: its parameters, and the settings that were made for it or that the plan names.
func (r *Run) values() (params, settings map[string]string) {
	params, settings = map[string]string{}, map[string]string{}
	for name, value := range r.Params {
		if IsNumbered(name) {
			name = "$" + name
		}
		params[name] = value
	}
	if logged := r.Plan.Fields.Text("Query Parameters"); logged != "" {
		params["as logged"] = logged
	}
	for _, setting := range r.Plan.Fields.Items("Settings") {
		settings[setting.Key] = setting.Value
	}
	maps.Copy(settings, r.Settings)
	return params, settings
}

// Asked returns the query with its parameters and settings, for a reviewer who has neither at hand.
func Asked(r *Run) (d doc.Document) {
	const shortQuery = 25
	if sql := strings.TrimSpace(r.SQL); sql != "" {
		long := strings.Count(sql, "\n") > shortQuery || len(sql) > 80*shortQuery
		d = append(d, doc.Block{Heading: "The query", Code: sql, ForReview: true, Folded: long})
	}
	params, _ := r.values()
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

// differences lists the settings that two runs do not share, and the parameters that both have with other values.
func differences(before, after *Run) (all []report.Difference) {
	paramsBefore, settingsBefore := before.values()
	paramsAfter, settingsAfter := after.values()
	for _, name := range slices.Sorted(maps.Keys(paramsBefore)) {
		is, shared := paramsAfter[name]
		if shared && is != paramsBefore[name] {
			all = append(all, report.Difference{Name: name, Before: cmp.Or(paramsBefore[name], "''"), After: cmp.Or(is, "''")})
		}
	}
	either := request.Merge(settingsBefore, settingsAfter)
	for _, name := range slices.Sorted(maps.Keys(either)) {
		const absent = "(not named)"
		if was, is := settingsBefore[name], settingsAfter[name]; was != is {
			all = append(all, report.Difference{Name: name, Before: cmp.Or(was, absent), After: cmp.Or(is, absent)})
		}
	}
	return all
}
