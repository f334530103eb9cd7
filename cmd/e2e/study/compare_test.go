package study

import (
	"strings"
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/ui/uitest"
)

type comparison struct {
	Rows []struct {
		Query, Indexes, Cursor, Status, Verdict string
		Runs                                    int
		Median                                  *float64 `json:"median_ms"`
		Blocks                                  int      `json:"shared_blocks"`
		Fetches                                 int      `json:"heap_fetches"`
	}
	Warnings, Notices []string
}

type verification struct {
	Rows []struct {
		Variant, Status          string
		Returned, Deferred, Lost int
		Short                    bool `json:"short_page"`
		Seen                     int  `json:"already_seen"`
	}
	Checks []struct {
		Name  string
		Holds bool
	}
}

// jsonOf runs a command, given as one string, on the shared server.
func jsonOf[T any](t testing.TB, command string) T {
	t.Helper()
	return e2e.Decode[T](t, e2e.Shared(t).Output(t, append(strings.Fields(command), "--format", "json")...))
}

const (
	smallStudy = " --dataset study --rows 100K"
	busyTopic  = " --topics rank:1,10001-10050"
)

func TestCompareIsTheHeadlineTableByDefault(t *testing.T) {
	t.Parallel()
	c := jsonOf[comparison](t, "compare --runs 2 --warmups 0 --topics 20")
	var cells []string
	for _, row := range c.Rows {
		cells = append(cells, row.Query+"@"+row.Indexes+":"+row.Cursor)
		if row.Status != "ok" || row.Runs != 2 || *row.Median <= 0 || row.Blocks == 0 {
			t.Errorf("cell %+v", row)
		}
	}
	e2e.WantText(t, strings.Join(cells, " "), "V0@legacy:80 V3b@legacy:80 V3b@final:80 V0@legacy:20 V3b@legacy:20 V3b@final:20 V0@legacy:mixed")
	e2e.WantText(t, strings.Join(c.Warnings, " "), "fewer than 5 runs")
	e2e.WantText(t, strings.Join(c.Notices, " "), "topics are quiet")
}

func TestCompareMarksAWrongAnswerAndSurvivesATimeout(t *testing.T) {
	t.Parallel()
	c := jsonOf[comparison](t, "compare V0c V3b-prod --runs 1 --warmups 0"+busyTopic)
	if strings.Contains(c.Rows[0].Verdict, "✗") || !strings.Contains(c.Rows[1].Verdict, "loses") {
		t.Errorf("cells %+v", c.Rows)
	}
	if strings.Contains(strings.Join(c.Notices, " "), "quiet") {
		t.Errorf("a busy topic is called quiet: %q", c.Notices)
	}
	c = jsonOf[comparison](t, "compare V1 V0c --runs 1 --warmups 0 --topics 5000 --timeout 20ms")
	if len(c.Rows) != 2 || c.Rows[0].Status != "timeout" || c.Rows[0].Median != nil {
		t.Errorf("cells %+v", c.Rows)
	}
}

func TestCtrlCPrintsTheCellsThatAreDone(t *testing.T) {
	t.Parallel()
	s := e2e.Shared(t).Start(t, strings.Fields("compare V3b --cursor 100,0,1,2,3,4,5 --runs 1 --warmups 1 --topics 400 --format text")...)
	s.WaitUntil("a later cursor", func(string) bool { return strings.Contains(s.Raw(), "legacy at 0%") })
	s.Press("ctrl+c")
	s.WaitFor("100%", "baseline", "The comparison was stopped", "interrupted")
	if code := s.Wait(); code != e2e.ExitFailed {
		t.Errorf("exit code %d", code)
	}
}

func TestCompareScreenOpensAPlanAndADiff(t *testing.T) {
	t.Parallel()
	s := e2e.Shared(t).Start(t, strings.Fields("compare V3b@legacy V3b@covering --runs 1 --warmups 0 --topics 50")...)
	s.WaitFor("baseline", "V3b@covering")
	s.Press("enter")
	s.WaitFor(e2e.HotVerdict)
	s.Press("esc")
	s.WaitFor("baseline")
	s.Press(" ", "j", " ")
	s.WaitFor("Access methods that changed", "gem_topic_orig_seq_idx", e2e.CoolVerdict)
	s.Quit()
}

func TestEveryVariantIsRightOnTheSmallStudy(t *testing.T) {
	t.Parallel()
	// The slowest variants take seconds with the full subscription.
	v := jsonOf[verification](t, "verify --topics 100"+smallStudy)
	for _, row := range v.Rows {
		if row.Status != "ok" || row.Returned != 500 || row.Lost+row.Deferred+row.Seen > 0 {
			t.Errorf("%+v", row)
		}
	}
	for _, check := range v.Checks {
		if !check.Holds {
			t.Errorf("%s does not hold", check.Name)
		}
	}
	if len(v.Rows) != 12 || len(v.Checks) != 4 {
		t.Errorf("%d variants and %d checks", len(v.Rows), len(v.Checks))
	}
}

func TestVerifyBlamesOnlyWhatIsWrong(t *testing.T) {
	t.Parallel()
	rows := jsonOf[verification](t, "verify V4 V3b --cursor laggard"+smallStudy).Rows
	if !rows[0].Short || rows[0].Lost > 0 || rows[1].Short || rows[1].Lost > 0 {
		t.Errorf("with a laggard: %+v", rows)
	}
	const omit = "verify V0 V3b --topics rank:100-120 --omit-originator 11"
	rows = jsonOf[verification](t, omit+" --no-fill").Rows
	if rows[0].Lost > 0 || rows[1].Lost == 0 {
		t.Errorf("unfilled: %+v", rows)
	}
	rows = jsonOf[verification](t, omit).Rows
	if rows[0].Lost+rows[1].Lost > 0 {
		t.Errorf("filled: %+v", rows)
	}
}

func TestTheSnapshotSurvivesATimeout(t *testing.T) {
	t.Parallel()
	rows := jsonOf[verification](t, "verify V1 V5 --topics 4000 --timeout 2s --indexes final --limit 5"+smallStudy).Rows
	if rows[0].Status != "timeout" || rows[1].Status != "ok" || rows[1].Returned != 5 {
		t.Errorf("%+v", rows)
	}
}

func TestGates(t *testing.T) {
	t.Parallel()
	for command, want := range map[string]uitest.Result{
		"open " + e2e.RecordedPlan + " --fail-on hot":                                {Code: e2e.ExitCheck, Stderr: "o11_s109M is hot"},
		"open " + e2e.FixedPlan + " --fail-on hot,buffers>43561":                     {},
		"open " + e2e.FixedPlan + " --fail-on buffers>43,560,hot":                    {Code: e2e.ExitCheck, Stderr: "over the limit of 43,560"},
		"open " + e2e.FixedPlan + " --fail-on buffers":                               {Code: e2e.ExitUsage, Stderr: "Quote a condition"},
		"open " + e2e.FixedPlan + " --fail-on buffers>+20%":                          {Code: e2e.ExitUsage, Stderr: "buffers>N"},
		"diff " + e2e.RecordedPlan + " " + e2e.FixedPlan + " --fail-on buffers>+20%": {},
		"diff " + e2e.FixedPlan + " " + e2e.RecordedPlan + " --fail-on buffers>+20%": {Code: e2e.ExitCheck, Stderr: "rose from 43,561 to 137,520"},
		"verify V3b-prod --fail-on lost-rows" + busyTopic:                            {Code: e2e.ExitCheck, Stderr: "V3b-prod: loses"},
		"verify V3b --fail-on lost-rows" + busyTopic:                                 {},
		"run V3b --no-analyze --fail-on hot":                                         {Code: e2e.ExitCheck, Stderr: "cannot be found"},
		"db seed --dataset study --rows 900000M":                                     {Code: e2e.ExitUsage, Stderr: "TB"},
	} {
		if got := e2e.Shared(t).Run(t, strings.Fields(command)...); got.Code != want.Code || !strings.Contains(got.Stderr, want.Stderr) {
			t.Errorf("%s: code %d with %q, want %d with %q", command, got.Code, got.Stderr, want.Code, want.Stderr)
		}
	}
}

func TestCompareTellsOfEveryCursorAndTimesNoEstimate(t *testing.T) {
	t.Parallel()
	h := e2e.OnDatabase(pgtest.Empty(t, e2e.LaterXmtpd))
	e2e.WantText(t, h.Output(t, "compare", "V0", "--runs", "1", "--cursor", "20,at:1999-01-01"), "moved to the start")
	unbound := e2e.WriteFile(t, "unbound.sql", "SELECT * FROM gateway_envelopes_meta WHERE originator_node_id = $1")
	e2e.WantExit(t, h.Run(t, "compare", unbound, "--generic"), e2e.ExitFailed, "cannot be timed without values")
	e2e.WantExit(t, e2e.Shared(t).Run(t, "try", unbound, "--generic", "--index", "CREATE INDEX ON gateway_envelopes_meta (payer_id)"),
		e2e.ExitFailed, "cannot be timed without values")
}
