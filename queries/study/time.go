package study

import (
	"context"
	"fmt"
	"time"

	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/study/cursor"
)

// clockAt finds the clock for a point in time, and says so if the time lies outside the data.
func (j *job) clockAt(ctx context.Context, at time.Time) (cursor.Clock, error) {
	return db.Get(ctx, j.Site.Conn, j.probePolicy(), func(tx *db.Tx) (cursor.Clock, error) {
		timeline, err := cursor.ReadTimeline(ctx, tx, j.originators)
		if err != nil {
			return nil, err
		}
		clamp := func(side, end string, edge time.Time) {
			j.Notices = append(j.Notices, fmt.Sprintf("%s is %s the time range of the data, so the cursors were moved to the %s of that range, %s.",
				cursor.FormatTime(at), side, end, cursor.FormatTime(edge)))
		}
		if at.Before(timeline.First.Truncate(time.Millisecond)) {
			clamp("before", "start", timeline.First)
		} else if at.After(timeline.Last) {
			clamp("after", "end", timeline.Last)
		}
		clocks, err := cursor.ClocksAt(ctx, tx, j.originators, []time.Time{at})
		return clocks[0], err
	})
}

// disorder says whose time does not rise with sequence, or returns "".
func disorder(ctx context.Context, tx *db.Tx, originators []cursor.Originator) (string, error) {
	ids, err := cursor.Disordered(ctx, tx, originators)
	if len(ids) == 0 {
		return "", err
	}
	return "Time does not increase with the sequence number for originator " + units.List(ids, 5), err
}
