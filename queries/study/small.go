package study

import (
	"cmp"
	"slices"

	"example.com/hotleaf/fixtures"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
)

// FullDataset is the data on which the study measured its gain, as private.Choose reads it.
const FullDataset = BusyDataset + " 10M"

// fullCost says what a comparison on the FullDataset takes. The figures come from datasets.md and performance.md in docs/reference.
const fullCost = "That takes about 11 GB of disk. On 2 cores, seeding takes a minute or two, and comparing takes several minutes."

// smallNotice says why a comparison on a small table shows a smaller gain than the study's.
const smallNotice = "V3b's gain grows with the table. The study's 57-82x needs 10M rows: give --dataset " + BusyDataset + " --rows 10M. " + fullCost

// IsSmall reports whether the data is the study's, with fewer rows than the study had.
func IsSmall(data request.Data) bool {
	const fullRows = 10_000_000
	return data.Dataset == BusyDataset && cmp.Or(data.Rows, fixtures.DefaultRows) < fullRows
}

// areTheStudys reports whether the sides have the two queries whose times give the study's gain.
func areTheStudys(sides []engine.Side) bool {
	has := func(name string) bool {
		return slices.ContainsFunc(sides, func(s engine.Side) bool { return isVariant(s.Query) && s.Query.Name == name })
	}
	return has("V0") && has("V3b")
}
