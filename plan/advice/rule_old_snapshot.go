package advice

import (
	"fmt"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/units"
)

var oldSnapshotRule = &Rule{
	Name: "old-snapshot", Topic: resources,
	When: "VACUUM cannot remove a table's dead rows, because a session, a standby, a replication slot or a prepared transaction " +
		"may still need them. The finding says which one",
	Fix: "End the transaction or slot that holds the snapshot, then `VACUUM`",
}

// VacuumCaveat says what can keep VACUUM from removing a table's dead rows, by name if that is known. The table may be nil.
func VacuumCaveat(t *catalog.Table) string {
	if t == nil || t.HeldBy == nil {
		return "VACUUM removes them, unless an old transaction or replication slot still needs them."
	}
	h := t.HeldBy
	holder, advice := "Session "+h.Name, "Let its transaction end, or end it with SELECT pg_terminate_backend("+h.Name+")"
	switch h.Kind {
	case catalog.Standby:
		holder, advice = "The standby that receives WAL from process "+h.Name, "End the oldest transaction on that standby"
	case catalog.ReplicationSlot:
		holder, advice = "The replication slot "+h.Name, "End the oldest transaction on its standby, or drop the slot if no standby uses it"
	case catalog.PreparedTransaction:
		holder, advice = "The prepared transaction "+sqltext.Quote(h.Name), "Finish it with COMMIT PREPARED or ROLLBACK PREPARED"
	}
	if h.Role != "" {
		holder += ", of the role " + h.Role + ","
	}
	return fmt.Sprintf("%s holds a snapshot that is %s old, so VACUUM cannot remove rows that were deleted or updated since then. %s. Then run VACUUM.",
		holder, units.Plural(h.Age, "transaction"), advice)
}

// blameOldSnapshot completes the finding on a table that is large only because an old snapshot keeps its dead rows.
// It has no fix, since even VACUUM FULL would copy those rows, and only the user can know whether the holder may be ended.
func blameOldSnapshot(c *scanCase, f *Finding, t *catalog.Table) {
	title := "An old snapshot likely prevents cleanup of "
	if since := t.HeldBy.Since; !since.IsZero() && since.Before(t.LastVacuum) {
		title = "An old snapshot prevents cleanup of "
	}
	f.Rule, f.Title = oldSnapshotRule.Name, title+c.tableName()
	f.Message = sentences(f.Message, deadCount(c.review, t), VacuumCaveat(t))
}
