package trial

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"example.com/hotleaf/fixtures/twin"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
)

const (
	// UsualLimit is the most that is copied for one search, unless the user allows more.
	UsualLimit = 5 << 30
	// copyTimeLimit is how long the source may take to send one table.
	copyTimeLimit = 30 * time.Minute
	// spareBytes is the disk that is kept free for the catalog and the write-ahead log.
	spareBytes = 100 << 20
)

// openTwin opens the source's twin on the private server, and copies to it what the runs need.
func (d *Database) openTwin(ctx context.Context, sources []*engine.Run) error {
	order, err := orderFor(ctx, d.source, d.request, sources)
	if err != nil {
		return err
	}
	err = d.provider.Twins.StartNearest(ctx, order.Major, d.progress)
	if err != nil {
		return err
	}
	d.twin, err = twin.Open(ctx, d.provider.Twins.Running, order, func(step string, fraction float64) {
		d.progress(engine.Progress{Step: step, Fraction: fraction})
	})
	if err != nil {
		return err
	}
	return d.fill(ctx, sources)
}

// fill copies what the twin lacks, and all of the tables if those that it has kept are not current. It does that only once,
// since a source that is written all the time is never matched.
func (d *Database) fill(ctx context.Context, sources []*engine.Run) error {
	_, err := d.grow(ctx, false)
	if err != nil {
		return fmt.Errorf("no twin was made: %w", err)
	}
	err = d.connectTwin(ctx)
	if err != nil || !d.kept {
		return err
	}
	d.progress(engine.Progress{Step: "Checking that the twin is current", Fraction: -1})
	current, err := d.isCurrent(ctx, sources)
	if err != nil || current {
		return err
	}
	d.site.Conn.Close()
	refused, err := d.grow(ctx, true)
	if err != nil && !refused {
		return fmt.Errorf("the twin is out of date, and could not be copied again: %w", err)
	}
	d.renewed, d.renewalError = !refused, err
	return d.connectTwin(ctx)
}

// grow copies what the twin lacks, and with renew the tables that it has kept too.
// A copy that would pass the request's limit or fill the disk is refused, and leaves the twin as it was.
func (d *Database) grow(ctx context.Context, renew bool) (refused bool, err error) {
	growth := d.twin.Grow(ctx, renew)
	defer growth.Stop()
	err = export(ctx, d.source, d.request, func(source *db.Export) error {
		tables, free, err := growth.Survey(ctx, source)
		if err != nil {
			return err
		}
		survey := Survey{Tables: tables}
		if err := survey.approve(d.request, free); err != nil {
			refused = true
			return err
		}
		d.kept = !survey.Oldest().IsZero()
		return growth.Copy(ctx, source)
	})
	if err == nil {
		err = growth.Finish(ctx)
	}
	if err != nil {
		return refused, cmp.Or(ctx.Err(), err)
	}
	return false, nil
}

func (d *Database) connectTwin(ctx context.Context) error {
	d.site = d.source.StandIn(engine.Place{Config: d.twin.Config(), Superuser: d.twin.Superuser(), Private: d.provider.Twins.Running}, db.New(d.twin.Config()))
	d.site.OneRole = true
	err := d.site.Conn.Connect(ctx)
	if err != nil {
		return err
	}
	d.site.Origin = d.site.Conn.Origin()
	d.site.Origin.Name = "twin of " + d.source.Origin.Name
	d.site.Origin.CopiedAt = Survey{Tables: d.twin.Tables()}.Oldest()
	d.site.Amend = d.amendTwin
	return nil
}

// export runs work in a read-only transaction on the source, with one snapshot.
func export(ctx context.Context, source *engine.Site, r request.Request, work func(*db.Export) error) error {
	return source.Conn.Export(ctx, r.Role, max(r.Timeout, copyTimeLimit), work)
}
