package study

import (
	"slices"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/study/cursor"
)

// BusyDataset is the dataset on which the study's own figures were taken.
const BusyDataset = "study"

// quietNotice says why a comparison on quiet topics shows so little of what the study found.
const quietNotice = "This dataset's topics are quiet: each has only a few rows. The query V3b searches every topic, and its LIMIT saves nothing here. " +
	"It is much faster when topics have many rows, as with --dataset " + BusyDataset + "."

// areQuiet reports whether variants are compared on none but quiet topics of a dataset.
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
