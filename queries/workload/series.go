package workload

import (
	"context"
	"fmt"

	"example.com/hotleaf/queries/db"
)

// A member is a query of a series.
type member struct {
	*Outcome
	read   db.Read
	isRead bool
}

// runInSeries runs the plain reads, which most queries are, in one transaction for each choice of settings.
// Any that it leaves are run one by one.
func (b *batch) runInSeries(ctx context.Context) error {
	var members []*member
	for _, o := range b.outcomes {
		if o.Err == nil && !o.job.Generic {
			members = append(members, &member{Outcome: o})
		}
	}
	inParallel(members, func(m *member) { m.read, m.isRead = db.AsRead(m.job.Call) })
	var order []string
	bySettings := map[string][]*member{}
	for _, m := range members {
		if !m.isRead {
			continue
		}
		settings := fmt.Sprintf("%q", m.Query.Settings)
		if bySettings[settings] == nil {
			order = append(order, settings)
		}
		bySettings[settings] = append(bySettings[settings], m)
	}
	for _, settings := range order {
		// Whatever ends a series early is met again by the queries that it leaves, and is reported for each.
		_ = b.runSeries(ctx, bySettings[settings])
	}
	return ctx.Err()
}

func (b *batch) runSeries(ctx context.Context, members []*member) error {
	reads := make([]db.Read, len(members))
	for i, m := range members {
		reads[i] = m.read
	}
	return b.Site.Conn.Do(ctx, b.Site.Policy(members[0].job.Request), func(tx *db.Tx) error {
		series, err := tx.Series(ctx)
		if err == nil {
			err = series.Clear(ctx, reads)
		}
		if err != nil {
			return err
		}
		var asks []db.Queued
		var cleared []*member
		for _, m := range members {
			if series.Cleared(m.job.Call) {
				asks, cleared = append(asks, db.Queued{Call: m.job.Call, Detail: m.job.Detail, Warmups: b.rounds(m.job) - 1}), append(cleared, m)
			}
		}
		starts := func(i int) { b.pace.Step("Running " + cleared[i].Name) }
		return series.Explain(ctx, asks, starts, func(i int, raw []byte, fault error) {
			cleared[i].plans, cleared[i].Err = cleared[i].job.ReadAnswer(raw, fault)
		})
	})
}
