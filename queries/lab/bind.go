package lab

import (
	"context"
	"maps"

	"example.com/hotleaf/queries/cursor"
	"example.com/hotleaf/queries/db"
)

// A job is a request that is ready to run: its data is built and its parameters have values.
type job struct {
	Request
	site    *site
	call    db.Call
	cursors cursor.Set
	notices []string
}

func (l *Lab) prepare(ctx context.Context, r Request, progress Reporter) (*job, error) {
	s, err := l.open(ctx, r.Data, progress)
	if err != nil {
		return nil, err
	}
	return l.bind(ctx, s, r)
}

func (l *Lab) bind(ctx context.Context, s *site, r Request) (*job, error) {
	j := &job{Request: r, site: s, call: db.Call{Query: r.Query, Values: map[string]string{}}}
	if r.Query.TakesCursors() {
		topics, err := l.topics(s, r)
		if err != nil {
			return nil, err
		}
		originators, err := s.knownOriginators(ctx, r)
		if err != nil {
			return nil, err
		}
		j.cursors = r.Cursor.Place(topics, originators, r.Seed)
		j.cursors.Fill(originators)
		j.call.Values = j.cursors.Values(r.Query.PerTopic(), r.Page)
	}
	maps.Copy(j.call.Values, r.Params)
	return j, nil
}

func (l *Lab) topics(s *site, r Request) ([]string, error) {
	chosen := r.Topics
	if chosen.Topics != nil {
		return chosen.Topics, nil
	}
	if named := r.Cursor.Topics(); chosen.String() == "" && named != nil {
		return named, nil
	}
	ranks := chosen.Ranks
	if ranks == nil {
		usual, err := cursor.ParseSubscription(s.Topics)
		if err != nil {
			return nil, err
		}
		if ranks = usual.Ranks; chosen.Count > 0 {
			ranks = make([]int, chosen.Count)
			for i := range ranks {
				ranks[i] = usual.Ranks[0] + i
			}
		}
	}
	topics := make([]string, len(ranks))
	for i, rank := range ranks {
		topics[i] = string(l.sandbox.Topic(rank))
	}
	return topics, nil
}
