package lab

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/cursor"
	"example.com/hotleaf/queries/db"
)

// A job is a request that is ready to run: its data is built and its parameters have values.
type job struct {
	Request
	site        *site
	call        db.Call
	cursors     cursor.Set
	originators []cursor.Originator
	notices     []string
}

func (l *Lab) prepare(ctx context.Context, r Request, progress Reporter) (*job, error) {
	s, err := l.open(ctx, r.Data, progress)
	if err != nil {
		return nil, err
	}
	return l.bind(ctx, s, r)
}

func (l *Lab) bind(ctx context.Context, s *site, r Request) (*job, error) {
	j := &job{Request: r, site: s}
	if r.Query.TakesCursors() {
		topics, err := l.topics(s, r)
		if err != nil {
			return nil, err
		}
		if j.originators, err = s.knownOriginators(ctx, r); err != nil {
			return nil, err
		}
		if err := j.placeCursors(topics); err != nil {
			return nil, err
		}
	}
	j.call = j.callWith(j.cursors)
	return j, nil
}

func (j *job) placeCursors(topics []string) error {
	var known []string
	for _, o := range j.originators {
		known = append(known, strconv.Itoa(int(o.ID)))
	}
	for _, node := range j.Omit {
		if !slices.Contains(known, strconv.Itoa(int(node))) {
			return fmt.Errorf("there is no originator %d to omit. The originators are %s", node, units.List(known, 20))
		}
	}
	j.cursors = j.Cursor.Place(topics, j.originators, j.Seed)
	if j.cursors.Omit(j.Omit); !j.NoFill {
		j.cursors.Fill(j.originators)
	}
	return nil
}

// callWith gives the query's parameters their values, at these cursors.
func (j *job) callWith(cursors cursor.Set) db.Call {
	call := db.Call{Query: j.Query, Values: map[string]string{}}
	if j.Query.TakesCursors() {
		call.Values = cursors.Values(j.Query.PerTopic(), j.Page)
	}
	maps.Copy(call.Values, j.Params)
	return call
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
