package study

import (
	"context"
	"fmt"

	"example.com/hotleaf/fixtures"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/study/cursor"
)

// topics returns the subscription: as it was given, or else by rank.
func (j *job) topics(ctx context.Context) ([]string, error) {
	switch {
	case j.Topics.Topics != nil:
		return j.Topics.Topics, nil
	case j.Topics.String() == "" && j.Cursor.Topics() != nil:
		return j.Cursor.Topics(), nil
	case j.Site.Defaults != "":
		return j.rankedTopics()
	default:
		return j.sampledTopics(ctx)
	}
}

// rankedTopics chooses topics on a dataset, whose defaults are its usual subscription.
func (j *job) rankedTopics() ([]string, error) {
	ranks := j.Topics.Ranks
	if ranks == nil {
		usual, err := cursor.ParseSubscription(j.Site.Defaults)
		if err != nil {
			return nil, err
		}
		for i := range j.Topics.Count {
			ranks = append(ranks, usual.Ranks[0]+i)
		}
		if ranks == nil {
			ranks = usual.Ranks
		}
	}
	topics := make([]string, len(ranks))
	for i, rank := range ranks {
		topics[i] = string(fixtures.Topic(rank))
	}
	return topics, nil
}

// sampledTopicCount is the study's size of subscription.
const sampledTopicCount = 500

// sampledTopics chooses topics on a database whose topics hotleaf did not make.
func (j *job) sampledTopics(ctx context.Context) (topics []string, err error) {
	g := j.gateway
	j.sampled = true
	if g.sample == nil {
		g.sampledFrom = j.originators
		g.sample, err = j.sample(ctx, j.originators)
		if err != nil {
			return nil, err
		}
	}
	if len(g.sample) == 0 {
		return nil, errNoTopics
	}
	found := "A sample of the table has " + units.Plural(len(g.sample), "topic")
	for _, rank := range j.Topics.Ranks {
		if rank > len(g.sample) {
			return nil, fmt.Errorf("there is no topic of rank %s. %s. To choose other topics, use --topics @FILE", units.Count(rank), found)
		}
		topics = append(topics, g.sample[rank-1])
	}
	if topics != nil {
		return topics, nil
	}
	count := j.Topics.Count
	if count == 0 {
		count = sampledTopicCount
	} else if count > len(g.sample) {
		j.Notices = append(j.Notices, found+", which is fewer than were asked for.")
	}
	return g.sample[:min(count, len(g.sample))], nil
}

func (j *job) sample(ctx context.Context, from []cursor.Originator) ([]string, error) {
	return db.Get(ctx, j.Site.Conn, j.probePolicy(), func(tx *db.Tx) ([]string, error) { return cursor.SampleTopics(ctx, tx, from) })
}
