package statements

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestAStatementIsMarkedFromWhenItSlowsUntilItRecovers(t *testing.T) {
	var earlier []snapshot
	var total counts
	for i, step := range []struct {
		calls, blocks int64 // since the last look; the blocks are of one call
		reset         bool
		factor        float64
	}{
		{calls: 100, blocks: 4}, {calls: 100, blocks: 6},
		{calls: 1, blocks: 6}, {calls: 10, blocks: 500, factor: 125}, {factor: 125}, {calls: 5000, blocks: 400, factor: 100},
		{calls: 10, blocks: 4}, {calls: 5, blocks: 400, reset: true, factor: 100},
	} {
		if step.reset {
			total = counts{}
		}
		total = counts{total.Calls + step.calls, total.MS + float64(step.calls), total.Blocks + step.calls*step.blocks}
		got := slowdown("1", total, earlier).cell().Number.Value
		if got != step.factor {
			t.Errorf("look %d: marked %vx, want %vx", i+1, got, step.factor)
		}
		earlier = append(earlier, snapshot{Counts: map[string]counts{"1": total}})
	}
}

func TestManyLooksTodayKeepYesterdaysSnapshot(t *testing.T) {
	yesterday := time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)
	all := []snapshot{{At: yesterday.AddDate(-1, 0, 0)}, {At: yesterday.AddDate(0, 0, -7)}, {At: yesterday}}
	for minute := range 200 {
		all = thinned(append(all, snapshot{At: yesterday.AddDate(0, 0, 1).Add(time.Duration(minute) * time.Minute)}))
	}
	if len(all) != mostSnapshots || !all[1].At.Equal(yesterday) {
		t.Errorf("kept %v", all)
	}
}

func TestSnapshotsOfFormat1OpenAndANewerFormatIsLeftAlone(t *testing.T) {
	sample, err := os.ReadFile("testdata/snapshots-1.json")
	if err != nil {
		t.Fatal(err)
	}
	const newer = `{"hotleaf_statements": 2, "snapshots": {}}`
	now := snapshot{At: time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC), Counts: map[string]counts{"1": {Calls: 1}}}
	for content, want := range map[string]int{string(sample): 1, string(sample[:60]): 0, "": 0, newer: 0} {
		home := t.TempDir()
		path := snapshotsPath(home, "db")
		if err := errors.Join(os.Mkdir(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
		earlier, err := keepSnapshot(home, "db", now)
		after, _ := os.ReadFile(path)
		if refused := content == newer; len(earlier) != want || (err != nil) != refused || (string(after) == content) != refused {
			t.Errorf("%q gives %v, %v, and leaves %s", content, earlier, err, after)
		}
		if want > 0 && earlier[0].Counts["-42"] != (counts{100, 50, 400}) {
			t.Errorf("the sample reads as %v", earlier)
		}
	}
}
