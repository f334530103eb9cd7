package trial

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/tune"
)

//go:embed built.sql
var builtSQL string

// restorePatience bounds a clean-up that must not be interrupted. What it leaves undone, the next opening does.
const restorePatience = 30 * time.Second

// A workshop is a twin or a clone.
type workshop struct {
	request      request.Request
	source, site *engine.Site
	copy         Copy // nil on a clone
	// kept is set if some of the twin's tables are from an earlier search, and renewed if such tables were copied again.
	kept, renewed bool
	// unrenewed is why tables that may be out of date were not copied again.
	unrenewed error
	// broken is why a candidate could not be undone. Nothing more is measured after that.
	broken error
}

func (w *workshop) Site(context.Context) (*engine.Site, error) { return w.site, w.broken }

func (w *workshop) Failure(err error) error {
	if errors.Is(err, context.Canceled) {
		return err
	}
	if w.copy == nil {
		return fmt.Errorf("the query fails on the clone: %w", err)
	}
	ways := append(slices.Clone(w.copy.Notes()), "A server of your own, with --clone, has all that the source has")
	return fmt.Errorf("the query fails on the twin: %w. %s", err, strings.Join(ways, " "))
}

func (w *workshop) Close() error {
	if w.site != nil {
		w.site.Conn.Close()
	}
	if w.copy == nil {
		return nil
	}
	return w.copy.Close()
}

// forgetMaintenance hides the VACUUM and ANALYZE that made the twin, so that the source's own are taken instead.
func forgetMaintenance(known *catalog.Catalog) {
	for i := range known.Tables {
		known.Tables[i].LastVacuum, known.Tables[i].LastAnalyze = time.Time{}, time.Time{}
	}
}

// rehearse runs work in a transaction that is rolled back, and then undoes what no rollback can.
func (w *workshop) rehearse(ctx context.Context, before func() error, work func(db.Rehearsal) error) error {
	if w.broken != nil {
		return w.broken
	}
	err := before()
	if err == nil {
		err = w.site.Conn.Rehearse(ctx, w.buildSettings(), func(r db.Rehearsal) error {
			err := w.checkElsewhere(ctx, r.Tx)
			if err != nil {
				return err
			}
			return work(r)
		})
	}
	if w.copy == nil {
		return err
	}
	cleanup, cancel := context.WithTimeout(context.WithoutCancel(ctx), restorePatience)
	defer cancel()
	failure := w.copy.Restore(cleanup)
	if failure != nil {
		w.broken = fmt.Errorf("the twin could not be put back after a candidate: %w", failure)
	}
	return cmp.Or(ctx.Err(), err, w.broken)
}

// buildSettings lets a candidate's statements find what its query finds.
func (w *workshop) buildSettings() map[string]string {
	path, given := w.request.Settings["search_path"]
	if !given {
		return nil
	}
	return map[string]string{"search_path": path}
}

func (w *workshop) Alter(ctx context.Context, statements []string, measure func(*engine.Site) error) (build tune.Build, err error) {
	var s script
	err = w.rehearse(ctx, func() (err error) {
		s, err = w.scriptOf(ctx, statements)
		if err != nil {
			return err
		}
		build.Took, err = w.applyOutside(ctx, s)
		return err
	}, func(r db.Rehearsal) error {
		began := time.Now()
		err := buildEach(ctx, r, s.inside)
		if err != nil {
			return err
		}
		build.Took += time.Since(began)
		build.Indexes, err = builtIndexes(ctx, r, statements)
		if err != nil {
			return err
		}
		site := *w.site
		if s.maintains {
			site.Amend = nil
		} else if w.copy != nil {
			err = w.copy.RestoreCounts(ctx)
		}
		if err != nil {
			return err
		}
		return measure(&site)
	})
	return build, err
}

// applyOutside does the part of a script that no transaction can hold.
func (w *workshop) applyOutside(ctx context.Context, s script) (time.Duration, error) {
	for _, name := range s.extensions {
		err := w.copy.AddExtension(ctx, name)
		if err != nil {
			return 0, err
		}
	}
	if len(s.vacuumed) == 0 {
		return 0, nil
	}
	if w.copy == nil {
		return 0, errors.New("no rollback undoes a VACUUM, so it is not run on a clone")
	}
	began := time.Now()
	err := w.copy.Vacuum(ctx, s.vacuumed)
	return time.Since(began), err
}

func buildEach(ctx context.Context, r db.Rehearsal, statements []string) error {
	for _, statement := range statements {
		err := r.Build(ctx, statement)
		if err != nil {
			return fmt.Errorf("the server refused %s: %w", statement, err)
		}
	}
	return nil
}

// builtIndexes lists the indexes that the rehearsal has made, the largest first.
func builtIndexes(ctx context.Context, r db.Rehearsal, statements []string) ([]tune.NewIndex, error) {
	if len(tune.IndexesAmong(statements)) == 0 {
		return nil, nil
	}
	var tables []string
	for _, index := range tune.IndexesAmong(statements) {
		tables = append(tables, index.Relation())
	}
	return db.Select(ctx, r.Tx, pgx.RowToStructByPos[tune.NewIndex], builtSQL, db.Texts(slices.Compact(tables)))
}
