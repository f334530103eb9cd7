// Package trial measures cures on the user's own data: on a copy of some tables on the private server, or on a
// disposable clone. In both, a candidate is built in a transaction that is rolled back. See docs/twins.md.
package trial

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/tune"
)

const (
	// UsualLimit is the most that is copied for one search, unless the user allows more.
	UsualLimit = 5 << 30
	// copyLimit is how long the source may take to send one table.
	copyLimit = 30 * time.Minute
	// spareBytes is for the catalog and the write-ahead log.
	spareBytes = 100 << 20
)

// A Source is a read-only transaction on the user's database, with one snapshot.
type Source = interface {
	Select(ctx context.Context, sql string, args ...string) ([]string, error)
	CopyTo(ctx context.Context, query string, binary bool, w io.Writer) error
	Hold(ctx context.Context, table string) error
}

// A Table is one that a twin needs, with its partitions and indexes.
type Table = struct {
	Name     string
	Bytes    int64
	CopiedAt time.Time // zero if it has yet to be copied
}

// A Maker keeps twins on the private server. It alone can commit.
type Maker interface {
	// Survey says what an order needs, and copies nothing.
	Survey(ctx context.Context, source Source, order Order) ([]Table, error)
	Open(ctx context.Context, order Order, progress engine.Reporter) (Copy, error)
}

// A Copy is a Maker's twin of one source.
type Copy interface {
	// Grow copies what is lacking from the source that read lends it, if approve lets it.
	Grow(ctx context.Context, read func(func(Source) error) error, approve func(tables []Table, free int64) error) error
	// Renew is Grow, but copies again the tables that were kept too.
	Renew(ctx context.Context, read func(func(Source) error) error, approve func(tables []Table, free int64) error) error
	// MayHaveChanged is false only if the source has counted no write to the tables since they were copied.
	MayHaveChanged() bool
	Tables() []Table
	Copied() int64
	Notes() []string
	Config() *pgx.ConnConfig
	Superuser() *pgx.ConnConfig

	// These make the changes that no transaction can hold, and Restore undoes them.
	AddExtension(ctx context.Context, name string) error
	Vacuum(ctx context.Context, tables []string) error
	Prepare(ctx context.Context, statements func(schema string) []string) error
	Restore(ctx context.Context) error
	// RestoreCounts undoes an index build's recount of rows and pages.
	RestoreCounts(ctx context.Context) error
	Close() error
}

// A Yard opens the workshops for a user's database.
type Yard struct {
	Engine *engine.Engine
	Maker  Maker
}

// Open is a cure.Opener.
func (y Yard) Open(ctx context.Context, r request.Request, sources []*engine.Run, progress engine.Reporter) (tune.Workshop, error) {
	source, err := y.Engine.Open(ctx, r.Data, engine.Silent)
	if err != nil {
		return nil, err
	}
	if r.Clone != "" {
		return openClone(ctx, source, r, progress)
	}
	order, err := orderFor(ctx, source, r, sources)
	if err != nil {
		return nil, err
	}
	made, err := y.Maker.Open(ctx, order, progress)
	if err != nil {
		return nil, err
	}
	w := &workshop{request: r, source: source, copy: made}
	err = w.fill(ctx, sources, progress)
	if err != nil {
		_ = w.Close() // the failure to copy matters more
		return nil, err
	}
	return w, nil
}

// fill copies what the twin lacks, and all of the tables if those that it has kept are not current. It does that only once,
// since a source that is written all the time is never matched.
func (w *workshop) fill(ctx context.Context, sources []*engine.Run, progress engine.Reporter) error {
	read := func(work func(Source) error) error { return export(ctx, w.source, w.request, work) }
	var refusal error
	approve := func(tables []Table, free int64) error {
		refusal = Survey{Tables: tables}.approve(w.request, free)
		if refusal == nil {
			w.kept = slices.ContainsFunc(tables, func(t Table) bool { return !t.CopiedAt.IsZero() })
		}
		return refusal
	}
	err := w.copy.Grow(ctx, read, approve)
	if err != nil {
		return fmt.Errorf("no twin was made: %w", err)
	}
	err = w.connect(ctx)
	if err != nil || !w.kept {
		return err
	}
	progress(engine.Progress{Step: "Checking that the twin is current", Fraction: -1})
	current, err := w.isCurrent(ctx, sources)
	if err != nil || current {
		return err
	}
	w.site.Conn.Close()
	err = w.copy.Renew(ctx, read, approve)
	if err != nil && refusal == nil {
		return fmt.Errorf("the twin is out of date, and could not be copied again: %w", err)
	}
	w.renewed, w.unrenewed = refusal == nil, refusal
	return w.connect(ctx)
}

func (w *workshop) connect(ctx context.Context) error {
	w.site = w.source.StandIn(engine.Place{Config: w.copy.Config(), Superuser: w.copy.Superuser()}, db.New(w.copy.Config()))
	w.site.OneRole = true
	err := w.site.Conn.Connect(ctx)
	if err != nil {
		return err
	}
	w.site.Origin = w.site.Conn.Origin()
	w.site.Origin.Name = "twin of " + w.source.Origin.Name
	w.site.Origin.CopiedAt = Survey{Tables: w.copy.Tables()}.Oldest()
	w.site.Amend = forgetMaintenance
	return nil
}

func export(ctx context.Context, source *engine.Site, r request.Request, work func(Source) error) error {
	return source.Conn.Export(ctx, r.Role, max(r.Timeout, copyLimit), func(e *db.Export) error { return work(e) })
}
