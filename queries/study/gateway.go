package study

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/study/cursor"
)

// ErrNoGateway means that the database lacks the tables that the variants read.
var ErrNoGateway = errors.New("this database has no gateway_envelopes_meta, or no table of its payloads, on the search_path, " +
	"so the built-in example's queries cannot run here. Give your own SQL instead")

var (
	errNoRows   = errors.New("gateway_envelopes_meta is empty, so hotleaf cannot choose the cursors")
	errNoTopics = errors.New("gateway_envelopes_meta has no rows to take topics from. Give them with --topics @FILE")
)

// A scope is what decides which table an unqualified name refers to.
type scope struct{ database, searchPath string }

// gateway is what has been learnt about the study's tables in one scope.
type gateway struct {
	Meta, Latest bool
	Blobs        string // the blob table's name, which later xmtpd versions changed; "" if there is none

	originators cursor.OriginatorCache
	sample      []string
	sampledFrom []cursor.Originator
}

const gatewaySQL = `
SELECT to_regclass('gateway_envelopes_meta') IS NOT NULL, to_regclass('gateway_envelopes_latest') IS NOT NULL,
       coalesce((SELECT name FROM unnest('{gateway_envelope_blobs,gateway_envelopes_blob}'::text[]) AS name
                 WHERE to_regclass(name) IS NOT NULL LIMIT 1), '')`

func (s *Study) gateway(ctx context.Context, site *engine.Site, r request.Request) (*gateway, error) {
	in := scope{site.Config.Database, site.Policy(r).Settings["search_path"]}
	if known := s.gateways[in]; known != nil {
		s.remember(r.Data, true)
		return known, nil
	}
	g := &gateway{}
	err := site.LookUp(ctx, r, func(tx *db.Tx) error {
		_, err := db.Select(ctx, tx, func(row pgx.CollectableRow) (bool, error) { return true, row.Scan(&g.Meta, &g.Latest, &g.Blobs) }, gatewaySQL)
		return err
	})
	if err != nil {
		return nil, err
	}
	found := g.Meta && g.Blobs != ""
	s.remember(r.Data, found)
	if !found {
		return nil, ErrNoGateway
	}
	s.gateways[in] = g
	return g, nil
}

func (j *job) knownOriginators(ctx context.Context) ([]cursor.Originator, error) {
	return j.gateway.originators.Get(func() ([]cursor.Originator, error) {
		list, err := db.Get(ctx, j.Site.Conn, j.probePolicy(), func(tx *db.Tx) ([]cursor.Originator, error) {
			return cursor.ReadOriginators(ctx, tx, j.gateway.Latest)
		})
		if err == nil && len(list) == 0 {
			err = errNoRows
		}
		return list, err
	})
}

// probePolicy is for a look-up on the big tables, which must walk an index however stale the statistics are.
func (j *job) probePolicy() db.Policy {
	policy := j.Site.LookUpPolicy(j.Request)
	policy.Settings["enable_seqscan"], policy.Settings["enable_bitmapscan"] = "off", "off"
	return policy
}

// hasGateway reports whether the gateway's tables are on the request's search path.
func (s *Study) hasGateway(ctx context.Context, site *engine.Site, r request.Request) (bool, error) {
	_, err := s.gateway(ctx, site, r)
	if errors.Is(err, ErrNoGateway) {
		return false, nil
	}
	return err == nil, err
}
