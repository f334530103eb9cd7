package trial

import (
	"context"

	"example.com/hotleaf/fixtures/scratch"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
)

// alterByCommit is Alter on a scratch copy. The statements are undone only when the copy is next needed.
func (d *Database) alterByCommit(ctx context.Context, statements []string, measure func(*engine.Site) error) (build Build, err error) {
	if err := d.resetScratch(ctx); err != nil {
		return build, err
	}
	if build.Took, err = d.scratch.Apply(ctx, statements...); err != nil {
		return build, err
	}
	if build.Indexes, err = d.scratchIndexes(ctx); err != nil {
		return build, err
	}
	return build, measure(d.site)
}

// resetScratch leaves a scratch copy that is as the dataset is, and connects to it.
func (d *Database) resetScratch(ctx context.Context) error {
	if d.scratch != nil {
		undone, err := d.scratch.Undo(ctx)
		if err != nil {
			return err
		}
		if undone {
			return d.connectScratch(ctx)
		}
	}
	if err := d.dropScratch(); err != nil {
		return err
	}
	settings := request.Merge(d.source.Settings, d.searchPath())
	d.progress(engine.Progress{Step: "Making a scratch copy", Fraction: -1})
	made, err := scratch.New(ctx, d.provider.Datasets.Running, d.source.Config.Database, settings, func(reason string) {
		d.progress(engine.Progress{Step: reason, Fraction: -1, Announce: true})
	})
	if err != nil {
		return err
	}
	d.scratch = made
	return d.connectScratch(ctx)
}

func (d *Database) connectScratch(ctx context.Context) (err error) {
	place := d.source.Place
	place.Config, place.Name = d.scratch.Config, "copy of "+place.Name
	d.site, err = d.provider.Engine.Connect(ctx, place)
	return err
}

func (d *Database) dropScratch() error {
	d.provider.Engine.Disconnect() // nobody may be in a database that is copied or dropped
	held := d.scratch
	if held == nil {
		return nil
	}
	d.scratch = nil
	return held.Close()
}

// scratchIndexes lists the indexes that have been built on the scratch copy, the largest first.
func (d *Database) scratchIndexes(ctx context.Context) ([]NewIndex, error) {
	if len(d.scratch.Built()) == 0 {
		return nil, nil
	}
	return db.Get(ctx, d.site.Conn, db.Policy{Settings: d.searchPath()}, func(tx *db.Tx) ([]NewIndex, error) {
		return describeIndexes(ctx, tx, d.scratch.Built())
	})
}
