package trial

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"example.com/hotleaf/fixtures/twin"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
)

func TestOnlyWhatIsNewCountsAgainstTheLimitAndTheDisk(t *testing.T) {
	const gb = 1 << 30
	kept := twin.Table{Name: "kept", Bytes: 9 * gb, CopiedAt: time.Now()}
	for _, c := range []struct {
		bytes, limit, free int64
		says               string
	}{
		{4 * gb, 0, 7 * gb, ""},
		{6 * gb, 0, 99 * gb, "--twin-limit 6145MB"},
		{6 * gb, 6145 << 20, 99 * gb, ""},
		{4 * gb, 0, 5 * gb, "needs about 6.10 GB of disk, but only 5.00 GB are free"},
	} {
		err := Survey{Tables: []twin.Table{kept, {Name: "new", Bytes: c.bytes}}}.approve(request.Request{TwinLimit: c.limit}, c.free)
		if (err == nil) != (c.says == "") || !strings.Contains(fmt.Sprint(err), c.says) {
			t.Errorf("%+v: %v", c, err)
		}
	}
	if err := (Survey{Tables: []twin.Table{kept}}).approve(request.Request{}, 0); err != nil {
		t.Errorf("with nothing to copy: %v", err)
	}
}

// scanOf is a run of one scan. With no blocks it is an estimate.
func scanOf(kind string, rows, blocks int) *engine.Run {
	return engine.FromPlan("", plan.New(nodeOf(kind, "Items", rows, blocks), nil, nil))
}

// joinOf is a run in which the scan of Items takes so many blocks, beside 1,000 for another table.
func joinOf(kind string, blocks int) *engine.Run {
	join := nodeOf(kind, "", 50, 1000+blocks)
	join.Children = []*plan.Node{nodeOf("Seq Scan", "orders", 9000, 1000), nodeOf("Index Scan", "Items", 50, blocks)}
	return engine.FromPlan("", plan.New(join, nil, nil))
}

func nodeOf(kind, table string, rows, blocks int) *plan.Node {
	fields := []string{"Node Type", kind, "Schema", "public", "Relation Name", table, "Total Cost", "100"}
	if blocks > 0 {
		fields = append(fields, "Actual Rows", fmt.Sprint(rows), "Actual Loops", "1", "Shared Hit Blocks", fmt.Sprint(blocks))
	}
	n := &plan.Node{}
	for i := 0; i < len(fields); i += 2 {
		n.Set(plan.Field{Key: fields[i], Value: fields[i+1]})
	}
	return n
}

func TestLikeness(t *testing.T) {
	const scan = "Index Scan"
	for _, c := range []struct {
		source, here *engine.Run
		faithful     bool
		says, vacuum string
	}{
		{scanOf(scan, 50, 1000), scanOf(scan, 50, 1200), true, "1,200 buffers compared with your database's 1,000", ""},
		{scanOf(scan, 50, 1000), scanOf(scan, 50, 1201), false, "stored differently", ""},
		{scanOf(scan, 1, 9), scanOf(scan, 1, 3), true, "matches your database", ""},
		{scanOf(scan, 50, 1000), scanOf("Seq Scan", 50, 1000), false, "has Seq Scan on Items where your database's has Index Scan", ""},
		{scanOf(scan, 50, 1000), scanOf(scan, 50, 60), false, "dead index entries", `public."Items"`},
		{scanOf(scan, 900, 1000), scanOf(scan, 50, 60), false, "900 of this table's rows on your database, and 50 on the copy", ""},
		{joinOf("Hash Join", 900), joinOf("Merge Join", 10), false, "dead index entries", `public."Items"`},
		{joinOf("Hash Join", 100), joinOf("Merge Join", 10), false, "dead index entries", ""},
		{scanOf(scan, 0, 0), scanOf(scan, 0, 0), true, "Buffers were not compared", ""},
	} {
		got := comparison{source: c.source, here: c.here, noun: "twin"}.judge()
		if got.Faithful != c.faithful || !strings.Contains(strings.Join(got.Lines, " "), c.says) || strings.Join(got.Vacuum, "") != c.vacuum {
			t.Errorf("want %q, got %+v", c.says, got)
		}
	}
}
