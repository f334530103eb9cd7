package private

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"example.com/hotleaf/fixtures"
	"example.com/hotleaf/fixtures/fill"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/request"
)

// ParseData checks a dataset's name or a seed's path, with its size, mix and index set. An empty text means the default.
func ParseData(name, rows, mix, indexes string) (request.Data, error) {
	data := request.Data{
		Dataset: name,
		Indexes: strings.ToLower(cmp.Or(indexes, fixtures.IndexSets()[0].Name)),
		Mix:     strings.ToLower(mix),
	}
	if rows != "" {
		var err error
		if data.Rows, err = fixtures.ParseRows(rows); err != nil {
			return data, err
		}
	}
	dataset, err := specOf(data).Describe()
	data.Dataset = dataset.Name
	if dataset.Plain {
		data.Indexes = "" // it has no index sets, so its titles name none
	}
	return data, err
}

// ParseFilled checks a seed whose empty tables are to be filled. The sizes are the usual one, or "", and those of some tables.
func ParseFilled(name, rows string, tableRows map[string]string) (request.Data, error) {
	data := request.Data{Dataset: name, Fill: &fill.Spec{Tables: map[string]int64{}}}
	var err error
	if rows != "" {
		data.Fill.Rows, err = parseTableSize(rows)
	}
	for _, table := range slices.Sorted(maps.Keys(tableRows)) {
		if err == nil && strings.TrimSpace(tableRows[table]) == "0" {
			data.Fill.Tables[table] = 0
		} else if err == nil {
			data.Fill.Tables[table], err = parseTableSize(tableRows[table])
		}
	}
	if err != nil {
		return data, err
	}
	_, err = specOf(data).Describe()
	return data, err
}

func parseTableSize(text string) (int64, error) {
	rows, err := fixtures.ParseRows(text)
	if rows > fill.MostRows {
		return 0, fmt.Errorf("%s rows are too many: --fill generates at most %s rows in a table", text, rowsLabel(fill.MostRows))
	}
	return rows, err
}

// Choose reads a dataset's name, which a size and a mix may follow in either order.
func Choose(text, indexes string) (request.Data, error) {
	name, rows, mix := strings.TrimSpace(text), "", ""
	// A seed's path may hold spaces, so the text is split only if it is no name as a whole.
	if describe(name).Name == "" {
		words := append(strings.Fields(text), "", "", "")
		name, rows, mix = words[0], words[1], words[2]
	}
	if slices.Contains(fixtures.Mixes(), rows) {
		rows, mix = mix, rows
	}
	if describe(name).Plain {
		indexes = "" // they were chosen for the previous dataset
	}
	return ParseData(name, rows, mix, indexes)
}

// FirstQuery names the query that a dataset opens with, or returns "" for a seed.
// It reads no seed's folder, since the explorer may ask at any key.
func FirstQuery(dataset string) string {
	for _, d := range fixtures.Datasets() {
		if d.Name == dataset {
			return d.FirstQuery
		}
	}
	return ""
}

func specOf(data request.Data) fixtures.Spec {
	return fixtures.Spec{Dataset: data.Dataset, Rows: data.Rows, Mix: data.Mix, Indexes: data.Indexes, Fill: data.Fill}
}

// describe returns the zero Dataset if there is no such one.
func describe(name string) fixtures.Dataset {
	dataset, _ := fixtures.Spec{Dataset: name}.Describe()
	return dataset
}

// label names a dataset with its size and mix, such as "study 1M zipf".
func label(dataset fixtures.Dataset, data request.Data) string {
	names := fixtures.SplitSeeds(dataset.Name)
	for i := range names {
		path, _ := filepath.Abs(names[i]) // so that a seed given as "." has a name
		names[i] = filepath.Base(path)
	}
	name := fixtures.JoinSeeds(names)
	if data.Fill != nil {
		return name + " with generated rows"
	}
	if !dataset.Sized {
		return name
	}
	return strings.TrimSpace(name + " " + rowsLabel(cmp.Or(data.Rows, fixtures.DefaultRows)) + " " + data.Mix)
}

func rowsLabel(rows int64) string {
	switch {
	case rows%1_000_000 == 0:
		return fmt.Sprintf("%dM", rows/1_000_000)
	case rows%1000 == 0:
		return fmt.Sprintf("%dK", rows/1000)
	default:
		return units.Count(rows)
	}
}
