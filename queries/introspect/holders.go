package introspect

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/queries/db"
)

// A holderRow is a holder with the ID of the oldest transaction that it may need.
type holderRow struct {
	Holder  catalog.Holder
	Horizon string
}

func readHolders(ctx context.Context, tx *db.Tx) ([]holderRow, error) {
	return db.Select(ctx, tx, pgx.RowToStructByPos[holderRow], query("holders.sql"))
}

// mayEndSoon reports whether the holder could be a query that is about to end, of which a busy server always has some.
func (s holderRow) mayEndSoon() bool {
	return s.Holder.Kind == catalog.Session && (s.Holder.Since.IsZero() || time.Since(s.Holder.Since) < time.Minute)
}

// Holders lists what keeps VACUUM from removing dead rows in this database at this moment, the oldest first.
func Holders(ctx context.Context, tx *db.Tx) (holders []catalog.Holder, err error) {
	rows, err := readHolders(ctx, tx)
	for _, row := range rows {
		holders = append(holders, row.Holder)
	}
	return holders, err
}

// noteHolder sets HeldBy on the tables with many dead rows, if an old snapshot may be keeping those.
func noteHolder(ctx context.Context, tx *db.Tx, tables []catalog.Table) error {
	const leastDead, mostLivePerDead = 100, 10
	var withDeadRows []*catalog.Table
	var muchIsDead bool
	for i, t := range tables {
		if t.DeadRows >= leastDead {
			withDeadRows = append(withDeadRows, &tables[i])
			muchIsDead = muchIsDead || t.DeadRows*mostLivePerDead >= t.LiveRows
		}
	}
	if withDeadRows == nil {
		return nil
	}
	holder, err := oldestHolder(ctx, tx, muchIsDead)
	if holder == nil {
		return err
	}
	for _, t := range withDeadRows {
		// A table that has not changed since before the transaction began has lost no row that it can see.
		if t.ChangedRows > 0 || t.LastAnalyze.IsZero() || !t.LastAnalyze.Before(holder.Since) {
			t.HeldBy = holder
		}
	}
	return nil
}

// oldestHolder returns nil if there is none. A session that may end soon counts only if
// it still holds the same snapshot a moment later, and that second look is taken only if worthWaiting.
func oldestHolder(ctx context.Context, tx *db.Tx, worthWaiting bool) (*catalog.Holder, error) {
	all, err := readHolders(ctx, tx)
	if err != nil {
		return nil, err
	}
	var later []holderRow
	if len(all) > 0 && all[0].mayEndSoon() && worthWaiting {
		_, err = db.Select(ctx, tx, pgx.RowTo[string], "SELECT pg_catalog.concat(pg_catalog.pg_sleep(0.25), pg_catalog.pg_stat_clear_snapshot())")
		if err != nil {
			return nil, err
		}
		later, err = readHolders(ctx, tx)
		if err != nil {
			return nil, err
		}
	}
	for _, s := range all {
		stays := slices.ContainsFunc(later, func(again holderRow) bool { return again.Holder.Name == s.Holder.Name && again.Horizon == s.Horizon })
		if stays || !s.mayEndSoon() {
			return &s.Holder, nil
		}
	}
	return nil, nil
}
