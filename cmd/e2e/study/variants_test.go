package study

import (
	"strings"
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/queries/study"
)

func TestEveryVariantRunsWithEachCursor(t *testing.T) {
	t.Parallel()
	for _, q := range study.Variants() {
		for _, cursor := range []string{"80", "20", "mixed"} {
			out := e2e.Shared(t).Output(t, "run", q.Name, "--cursor", cursor, "--warmups", "0", "--topics", "rank:100-103", "--limit", "20", "--format", "json")
			got := e2e.Decode[struct {
				Plans []struct{ Nodes []struct{ Rows float64 } }
			}](t, out)
			if rows := got.Plans[0].Nodes[0].Rows; rows != 20 {
				t.Errorf("%s at %s returned %v rows, want a page of 20", q.Name, cursor, rows)
			}
		}
	}
}

func TestAFileWithTheVariantsParametersIsAVariant(t *testing.T) {
	t.Parallel()
	q, err := study.Variant("V3b")
	if err != nil {
		t.Fatal(err)
	}
	file := e2e.WriteFile(t, "my.sql", strings.Replace(q.Source, "> ce.seq_id", "> ce.seq_id + 100000", 1))
	if rows := jsonOf[verification](t, "verify --topics rank:100-120 V3b "+file).Rows; rows[0].Lost > 0 || rows[1].Lost == 0 {
		t.Errorf("%+v", rows)
	}
	if rows := jsonOf[comparison](t, "compare --runs 1 --warmups 0 --topics 9 V3b "+file+"@final").Rows; rows[1].Query != "my.sql" || rows[1].Status != "ok" {
		t.Errorf("%+v", rows)
	}
}

func TestVariantsRunOnALaterXmtpdDatabase(t *testing.T) {
	t.Parallel()
	h := e2e.OnDatabase(pgtest.Empty(t, e2e.LaterXmtpd))
	for _, row := range e2e.Decode[verification](t, h.Output(t, "verify", "--limit", "700", "--format", "json")).Rows {
		if row.Status != "ok" || row.Returned != 700 || row.Lost > 0 {
			t.Errorf("%+v", row)
		}
	}
	e2e.WantText(t, h.Output(t, "run", "V3b", "--format", "json"), "30 topics", "gateway_envelopes_blob")
	e2e.WantText(t, h.Run(t, "run", "V3b", "--topics", "rank:31").Stderr, "A sample of the table has 30 topics")
}
