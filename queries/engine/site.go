package engine

import (
	"cmp"
	"context"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/introspect"
	"example.com/hotleaf/queries/origin"
	"example.com/hotleaf/queries/request"
)

// A Site is a Place with its connection.
type Site struct {
	Place
	Conn   *db.Conn
	Origin origin.Origin

	// Amend, if not nil, corrects what the catalog says here of the plans' tables.
	Amend func(context.Context, *catalog.Catalog, []*plan.Plan)
	// OneRole is set where every request runs as the role that logs in.
	OneRole bool
	// Role, if it is not empty, is the role of a request that names none.
	Role string
	// Sealed is set on a twin's spare copy, which is thrown away and from which no statement can reach anything else.
	// Writes and volatile calls need no flag there.
	Sealed bool

	binder Binder
}

// StandIn returns a site on another connection, whose jobs take their values from this one.
// A copy may lack the tables that a workload draws values from, or give other values.
func (s *Site) StandIn(place Place, conn *db.Conn) *Site {
	other := &Site{Place: place, Conn: conn, Origin: conn.Origin()}
	if s.binder != nil {
		other.binder = func(ctx context.Context, j *Job) error {
			here := j.Site
			defer func() { j.Site = here }()
			j.Site = s
			return s.binder(ctx, j)
		}
	}
	return other
}

// Policy returns the guard's policy for running the request's query.
func (s *Site) Policy(r request.Request, calls ...db.Call) db.Policy {
	r = r.WithFileSettings()
	r.Role = cmp.Or(r.Role, s.Role)
	if s.OneRole {
		r.Role = ""
	}
	return db.Policy{
		Timeout: r.Timeout, Settings: request.Merge(s.Settings, r.Settings), Prepare: calls, Role: r.Role, AllowFunctions: r.AllowFunctions,
		AllowWrites: r.AllowWrites || s.Sealed, AllowVolatile: r.AllowVolatile || s.Sealed, AllowUnparsed: r.AllowUnparsed, Sealed: s.Sealed,
	}
}

// LookUpPolicy is for hotleaf's own small queries, which the request's planner settings and timeout are not meant for.
func (s *Site) LookUpPolicy(r request.Request) db.Policy {
	// To price a merge join, the planner probes indexes, which takes longer than a look-up does.
	settings := map[string]string{"jit": "off", "max_parallel_workers_per_gather": "0", "enable_mergejoin": "off"}
	for name, value := range s.Policy(r).Settings {
		// A row policy may need an application's settings, and a rewrite of dates depends on the zone.
		if db.ShapesRows(name) {
			settings[name] = value
		}
	}
	return db.Policy{Timeout: max(r.Timeout, db.DefaultTimeout), Settings: settings, Role: s.Policy(r).Role}
}

// LookUp runs work under the LookUpPolicy.
func (s *Site) LookUp(ctx context.Context, r request.Request, work func(*db.Tx) error) error {
	return s.Conn.Do(ctx, s.LookUpPolicy(r), work)
}

// Catalog describes the tables that the plans have just read on this site.
func (s *Site) Catalog(ctx context.Context, r request.Request, plans ...*plan.Plan) (catalog.Catalog, error) {
	return s.catalog(ctx, r, plans, true)
}

// catalog describes the plans' tables. It reads rows of them only if measure is set, to find which columns have long values.
func (s *Site) catalog(ctx context.Context, r request.Request, plans []*plan.Plan, measure bool) (known catalog.Catalog, err error) {
	all := slices.Clone(plans)
	for _, p := range plans {
		for _, statement := range p.Inside.Statements {
			all = append(all, statement.OverAllCalls()) // many small calls need as much advice as one large one
		}
	}
	err = s.LookUp(ctx, r, func(tx *db.Tx) error {
		known, err = introspect.ForPlans(ctx, tx, all)
		if err != nil || !measure {
			return err
		}
		return introspect.MeasureKeys(ctx, tx, known, all)
	})
	known.Server.Generated, known.Server.Version = s.Generated, s.Conn.Origin().Version
	if s.Amend != nil {
		s.Amend(ctx, &known, plans)
	}
	return known, err
}
