package trial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
)

// restoreTimeLimit bounds a clean-up that must not be interrupted. What it leaves undone, the twin's next opening does.
const restoreTimeLimit = 30 * time.Second

// rehearse runs work in a transaction that is rolled back, and then undoes on a twin what no rollback can.
// It calls before first, for the changes that no transaction can hold.
func (d *Database) rehearse(ctx context.Context, before func() error, work func(db.Rehearsal) error) error {
	if d.broken != nil {
		return d.broken
	}
	var err error
	if d.twin != nil {
		err = d.twin.ClearDeadRows(ctx)
	}
	if err == nil {
		err = before()
	}
	if err == nil {
		err = d.site.Conn.Rehearse(ctx, d.searchPath(), func(r db.Rehearsal) error {
			err := d.checkElsewhere(ctx, r.Tx)
			if err != nil {
				return err
			}
			return work(r)
		})
	}
	if d.twin == nil {
		return err
	}
	cleanup, cancel := context.WithTimeout(context.WithoutCancel(ctx), restoreTimeLimit)
	defer cancel()
	failure := d.twin.Restore(cleanup)
	if failure != nil {
		d.broken = fmt.Errorf("the twin could not be restored after a fix was tried: %w", failure)
	}
	return cmp.Or(ctx.Err(), err, d.broken)
}

// alterByRollback is Alter on a twin or a clone.
func (d *Database) alterByRollback(ctx context.Context, statements []string, measure func(*engine.Site) error) (build Build, err error) {
	var s script
	err = d.rehearse(ctx, func() (err error) {
		s, err = d.scriptOf(ctx, statements)
		if err != nil {
			return err
		}
		build.Took, err = d.applyOutside(ctx, s)
		return err
	}, func(r db.Rehearsal) error {
		began := time.Now()
		err := buildEach(ctx, r, s.inside)
		if err != nil {
			return err
		}
		build.Took += time.Since(began)
		build.Indexes, err = madeInTransaction(ctx, r.Tx, sqltree.IndexesAmong(statements))
		if err != nil {
			return err
		}
		site := *d.site
		if s.maintains {
			site.Amend = nil
		} else if d.twin != nil {
			err = d.twin.RestoreCounts(ctx)
		}
		if err != nil {
			return err
		}
		return measure(&site)
	})
	return build, err
}

// applyOutside does the part of a script that no transaction can hold.
func (d *Database) applyOutside(ctx context.Context, s script) (time.Duration, error) {
	for _, name := range s.extensions {
		err := d.twin.AddExtension(ctx, name)
		if err != nil {
			return 0, err
		}
	}
	if len(s.vacuumed) == 0 {
		return 0, nil
	}
	if d.twin == nil {
		return 0, errors.New("VACUUM cannot be rolled back, so it is not run on a clone")
	}
	began := time.Now()
	err := d.twin.Vacuum(ctx, s.vacuumed)
	return time.Since(began), err
}

func buildEach(ctx context.Context, r db.Rehearsal, statements []string) error {
	for _, statement := range statements {
		err := r.Build(ctx, statement)
		if err != nil {
			return fmt.Errorf("the server refused %s: %w", sqltext.Redact(statement), err)
		}
	}
	return nil
}
