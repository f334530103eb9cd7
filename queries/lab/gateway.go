package lab

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/cursor"
	"example.com/hotleaf/queries/db"
)

// ErrNoGateway means that the database lacks the tables that the variants read.
var ErrNoGateway = errors.New("this database has no gateway_envelopes_meta and blob table on its search_path, " +
	"so the study's variants cannot run here. Give your own SQL instead")

// gateway is what has been learnt about the study's tables under one search_path.
type gateway struct {
	Meta, Latest bool
	Blobs        string // the blob table's name, which later xmtpd versions changed; "" if there is none

	originators cursor.OriginatorCache
	sample      []string
}

const gatewaySQL = `
SELECT to_regclass('gateway_envelopes_meta') IS NOT NULL, to_regclass('gateway_envelopes_latest') IS NOT NULL,
       coalesce((SELECT name FROM unnest('{gateway_envelope_blobs,gateway_envelopes_blob}'::text[]) AS name
                 WHERE to_regclass(name) IS NOT NULL LIMIT 1), '')`

func (s *site) gateway(ctx context.Context, r Request) (*gateway, error) {
	path := s.policy(r).Settings["search_path"]
	if known := s.gateways[path]; known != nil {
		return known, nil
	}
	g := &gateway{}
	err := s.lookUp(ctx, r, func(tx *db.Tx) error {
		_, err := db.Select(ctx, tx, func(row pgx.CollectableRow) (bool, error) { return true, row.Scan(&g.Meta, &g.Latest, &g.Blobs) }, gatewaySQL)
		return err
	})
	if err != nil {
		return nil, err
	}
	if !g.Meta || g.Blobs == "" {
		return nil, ErrNoGateway
	}
	s.gateways[path] = g
	return g, nil
}

func (s *site) knownOriginators(ctx context.Context, r Request, g *gateway) ([]cursor.Originator, error) {
	return g.originators.Get(func() (list []cursor.Originator, err error) {
		err = s.probe(ctx, r, func(tx *db.Tx) error {
			list, err = cursor.ReadOriginators(ctx, tx, g.Latest)
			return err
		})
		if err == nil && len(list) == 0 {
			err = errors.New("gateway_envelopes_meta is empty, so there is nothing to place a cursor on")
		}
		return list, err
	})
}

// sampledTopicCount is the study's size of subscription.
const sampledTopicCount = 500

// sampledTopics chooses topics on a database whose topics hotleaf did not make.
func (j *job) sampledTopics(ctx context.Context, g *gateway) (topics []string, err error) {
	if g.sample == nil {
		err = j.site.probe(ctx, j.Request, func(tx *db.Tx) (err error) {
			g.sample, err = cursor.SampleTopics(ctx, tx, j.originators)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	if len(g.sample) == 0 {
		return nil, errors.New("gateway_envelopes_meta has no rows to take topics from. Give them with --topics @FILE")
	}
	found := "A sample of the table has " + units.Plural(len(g.sample), "topic")
	for _, rank := range j.Topics.Ranks {
		if rank > len(g.sample) {
			return nil, fmt.Errorf("there is no topic of rank %s. %s. Give others with --topics @FILE", units.Count(rank), found)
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
		j.notices = append(j.notices, found+", which is fewer than were asked for.")
	}
	return g.sample[:min(count, len(g.sample))], nil
}
