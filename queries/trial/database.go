package trial

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/hotleaf/fixtures/scratch"
	"example.com/hotleaf/fixtures/twin"
	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/introspect"
	"example.com/hotleaf/queries/request"
)

// A Database is a scratch copy, a twin or a clone, whose tables may be changed for a while.
// Its methods are for whoever has the engine's turn.
//
// On a scratch copy a change is committed, since the copy can be made again. A twin or a clone is costly to replace,
// so there a change is made in a transaction that is rolled back.
type Database struct {
	provider Provider
	request  request.Request
	progress engine.Reporter
	source   *engine.Site // where the data comes from
	site     *engine.Site // where it may be changed

	scratch *scratch.Copy // nil until a scratch copy is needed
	twin    *twin.Twin    // nil unless it is a twin

	// kept is set if some of the twin's tables are from an earlier search, and renewed if such tables were copied again.
	kept, renewed bool
	// renewalError is why tables that may be out of date were not copied again.
	renewalError error
	// alone is how the twin compares with its source, if the statement runs on the twin alone.
	alone *Likeness
	// broken is why a candidate could not be undone. Nothing more is measured after that.
	broken error
}

// A Build is what applying some statements took.
type Build struct {
	Took    time.Duration
	Indexes []NewIndex // the largest first
	// Recounted is set if the planner's counts of rows and pages have changed for good, which alone can change a plan.
	// That happens only on a clone, also when the build fails. What was measured before it must be measured again.
	Recounted bool
}

func (d *Database) isScratch() bool { return d.provider.UsesScratch() }
func (d *Database) isClone() bool   { return !d.isScratch() && d.request.Clone != "" }

// Site connects to the tables, with no change applied.
func (d *Database) Site(ctx context.Context) (*engine.Site, error) {
	if d.isScratch() {
		err := d.resetScratch(ctx)
		return d.site, err
	}
	if d.broken == nil && d.twin != nil {
		return d.site, d.twin.ClearDeadRows(ctx)
	}
	return d.site, d.broken
}

// Alter applies the statements, and calls measure with a site on which they hold. The next Site or Alter no longer sees them.
func (d *Database) Alter(ctx context.Context, statements []string, measure func(*engine.Site) error) (Build, error) {
	switch {
	case d.isScratch():
		return d.alterByCommit(ctx, statements, measure)
	case d.isClone():
		return d.alterClone(ctx, statements, measure)
	default:
		return d.alterByRollback(ctx, statements, measure)
	}
}

// Failure adds what the database lacks to the error of a query that ran on the source.
func (d *Database) Failure(err error) error {
	switch {
	case d.isScratch() || errors.Is(err, context.Canceled):
		return err
	case d.isClone():
		return fmt.Errorf("the query fails on the clone: %w", err)
	}
	ways := append(slices.Clone(d.twin.Notes()), "To measure on a full copy of your server instead, use --clone")
	return fmt.Errorf("the query fails on the twin: %w. %s", err, strings.Join(ways, " "))
}

// Close disconnects. It removes a scratch copy, and leaves a twin to other hotleafs.
func (d *Database) Close() error {
	if d.isScratch() {
		return d.dropScratch()
	}
	if d.site != nil {
		d.site.Conn.Close()
	}
	if d.twin == nil {
		return nil
	}
	return d.twin.Close()
}

// searchPath is the setting by which the request's query finds its tables, if it has one. A fix must find the same tables.
func (d *Database) searchPath() map[string]string {
	site := d.source
	if d.isClone() {
		site = d.site
	}
	path, given := site.Policy(d.request).Settings["search_path"]
	if !given {
		return nil
	}
	return map[string]string{"search_path": path}
}

// amendTwin hides the VACUUM and ANALYZE that made the twin, so that the source's own are taken instead.
func (d *Database) amendTwin(ctx context.Context, known *catalog.Catalog, plans []*plan.Plan) {
	for i := range known.Tables {
		known.Tables[i].LastVacuum, known.Tables[i].LastAnalyze = time.Time{}, time.Time{}
	}
	all := plan.WithNested(plans...)
	if len(all) == len(plans) && d.alone == nil {
		return
	}
	// No run on the source has named these tables. Without their counters there is only less advice.
	_ = d.source.LookUp(ctx, d.request, func(tx *db.Tx) error {
		ofSource, err := introspect.ForPlans(ctx, tx, all)
		InheritCounters(*known, ofSource)
		return err
	})
}

// InheritCounters gives a copy's tables the source's counts of live, dead and changed rows, which
// a copy starts without, except where a VACUUM or ANALYZE has counted since.
func InheritCounters(ofCopy, ofSource catalog.Catalog) {
	originals := ofSource.Lookup()
	for i := range ofCopy.Tables {
		t := &ofCopy.Tables[i]
		was := originals[t.Name]
		if was == nil {
			continue
		}
		if t.LastVacuum.IsZero() && t.LastAnalyze.IsZero() {
			t.LiveRows, t.DeadRows, t.HeldBy = was.LiveRows, was.DeadRows, was.HeldBy
		}
		if t.LastAnalyze.IsZero() {
			t.ChangedRows, t.LastAnalyze = was.ChangedRows, was.LastAnalyze
		}
		if t.LastVacuum.IsZero() {
			t.LastVacuum = was.LastVacuum
		}
	}
}
