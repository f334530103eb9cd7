package study

import (
	"cmp"
	"slices"

	"example.com/hotleaf/fixtures"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/study/cursor"
)

// BusyDataset is the dataset on which the study's own figures were taken.
const BusyDataset = "study"

// quietNotice says why a comparison on quiet topics shows so little of what the study found.
const quietNotice = "This dataset's topics are quiet: each has only a few rows. The query V3b searches every topic, and with so few rows its LIMIT saves no work. " +
	"V3b is much faster when topics have many rows, as with --dataset " + BusyDataset + "."

// areQuiet reports whether variants are compared only on quiet topics of a dataset.
func areQuiet(site *engine.Site, topics cursor.Subscription, sides []engine.Side) bool {
	const leastQuietRank = 1000
	byRank := site.Defaults != "" && topics.Topics == nil
	comparesVariants := len(sides) > 1 && slices.ContainsFunc(engine.Queries(sides), isVariant)
	if !byRank || !comparesVariants {
		return false
	}
	usual, _ := cursor.ParseSubscription(site.Defaults) // the run reports one that does not parse
	ranks := usual.Ranks
	if topics.Ranks != nil {
		ranks = topics.Ranks
	}
	return len(ranks) > 0 && slices.Min(ranks) > leastQuietRank
}

func isVariant(q queries.Query) bool { return q.Builtin() && TakesCursors(q) }

// FullDataset is the data on which the study measured its gain, as private.Choose reads it.
const FullDataset = BusyDataset + " 10M"

// fullCost says what a comparison on the FullDataset takes. The figures come from datasets.md and performance.md in docs/reference.
const fullCost = "That takes about 11 GB of disk. On 2 cores, seeding takes a minute or two, and comparing takes several minutes."

// smallNotice says why a comparison on a small table shows a smaller gain than the study's.
const smallNotice = "V3b's gain is larger on a larger table. In the original study, V3b was 57-82x faster on 10M rows. To repeat that, give --dataset " + BusyDataset + " --rows 10M. " + fullCost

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
