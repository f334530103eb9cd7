package lab

import (
	"context"
	"fmt"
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
	cautions    []string // from the guard, on the last run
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
	// On the user's database, a lone @topics may have nothing to do with the study.
	_, given := r.Params["topics"]
	if r.Query.TakesCursors() || r.Query.Uses("topics") && !given && (r.Query.Builtin() || s.Topics != "") {
		if err := l.subscribe(ctx, j); err != nil {
			return nil, err
		}
	}
	j.call = j.callWith(j.cursors)
	return j, j.checkParams(ctx)
}

func (l *Lab) subscribe(ctx context.Context, j *job) error {
	g, err := j.site.gateway(ctx, j.Request)
	if err != nil {
		return err
	}
	j.Query = j.Query.WithBlobTable(g.Blobs)
	if j.originators, err = j.site.knownOriginators(ctx, j.Request, g); err != nil {
		return err
	}
	topics := j.Topics.Topics
	if topics == nil && j.Topics.String() == "" {
		topics = j.Cursor.Topics()
	}
	switch {
	case topics != nil:
	case l.sandbox == nil:
		topics, err = j.sampledTopics(ctx, g)
	default:
		topics, err = l.rankedTopics(j.site, j.Topics)
	}
	if err != nil {
		return err
	}
	return j.placeCursors(ctx, topics)
}

func (j *job) placeCursors(ctx context.Context, topics []string) error {
	var known []string
	for _, o := range j.originators {
		known = append(known, strconv.Itoa(int(o.ID)))
	}
	for _, node := range j.Omit {
		if !slices.Contains(known, strconv.Itoa(int(node))) {
			return fmt.Errorf("there is no originator %d to omit. The originators are %s", node, units.List(known, 20))
		}
	}
	at, notice, forged := j.Cursor.Time()
	if !forged {
		j.setCursors(j.Cursor.Place(topics, j.originators, j.Seed))
		return nil
	}
	if notice != "" {
		j.notices = append(j.notices, notice)
	}
	clock, err := j.forge(ctx, at)
	if err != nil {
		return err
	}
	j.setCursors(cursor.Uniform(topics, clock))
	return nil
}

func (j *job) setCursors(cursors cursor.Set) {
	if cursors.Omit(j.Omit); !j.NoFill {
		cursors.Fill(j.originators)
	}
	j.cursors = cursors
}

// callWith gives the query's parameters their values, at these cursors.
func (j *job) callWith(cursors cursor.Set) db.Call {
	call := db.Call{Query: j.Query, Values: map[string]string{}}
	if cursors.Topics != nil {
		call.Values = cursors.Values(j.Query.PerTopic(), j.Page)
	}
	applyParams(call.Values, j.Params)
	return call
}

func (l *Lab) rankedTopics(s *site, chosen cursor.Subscription) ([]string, error) {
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
