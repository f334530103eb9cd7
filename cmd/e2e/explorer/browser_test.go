//go:build services

package explorer

import (
	"encoding/json"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/plan/plantest"
	"example.com/hotleaf/ui/uitest"
)

// A rendering is what testdata/probe.html saw of a page. The rows and buffers are those of its first tree.
type rendering struct {
	Text                              string
	Hot                               []string
	Foreign, Trees, Tiles, LongestBar int
	Rows, RowsFolded                  int
	Buffers, BuffersFolded            int
	WideOverflows, NarrowOverflows    bool
}

// render opens a page in Chromium. It fails if the page asks for anything more, holds foreign elements, or needs sideways scrolling.
func render(t *testing.T, page string) (seen rendering) {
	t.Helper()
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatal("the tests with the tag services need Chromium on the PATH: ", err)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			http.ServeFile(w, r, "testdata/probe.html")
		case "/page":
			_, _ = io.WriteString(w, page) // a page that is cut short fails the checks
		case "/favicon.ico":
		default:
			t.Errorf("the page asked for %s", r.URL)
		}
	}))
	defer server.Close()
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--user-data-dir=" + profile(t), "--dump-dom", server.URL,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium has no sandbox for root, and will not start without this
	}
	dom, err := exec.CommandContext(t.Context(), chromium, args...).Output()
	found := regexp.MustCompile(`(?s)<pre id="seen">(.+?)</pre>`).FindSubmatch(dom)
	if err != nil || found == nil {
		t.Fatalf("chromium: %v\n%s", err, dom)
	}
	if err := json.Unmarshal([]byte(html.UnescapeString(string(found[1]))), &seen); err != nil {
		t.Fatal(err)
	}
	if seen.Foreign > 0 || seen.WideOverflows || seen.NarrowOverflows {
		t.Errorf("%d foreign elements; too wide for a desktop: %t, for a phone: %t", seen.Foreign, seen.WideOverflows, seen.NarrowOverflows)
	}
	return seen
}

// profile is not t.TempDir, which fails a test if one of Chromium's helpers still writes there at its end.
func profile(t *testing.T) string {
	folder, err := os.MkdirTemp("", "chromium")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	return folder
}

func TestInABrowserTheTreeFoldsAndItsRowsStillAddUp(t *testing.T) {
	seen := render(t, uitest.Hotleaf{}.Output(t, "open", e2e.RecordedPlan, "--format", "html"))
	e2e.WantText(t, seen.Text, e2e.HotVerdict, "Bitmap Heap Scan on o11_s109M", "20 more partitions")
	if seen.Rows < 10 || seen.RowsFolded != 1 || seen.Buffers < 136_020 || seen.BuffersFolded != seen.Buffers {
		t.Errorf("%d rows with %d buffers fold into %d with %d", seen.Rows, seen.Buffers, seen.RowsFolded, seen.BuffersFolded)
	}
	if !slices.Equal(seen.Hot, []string{"s109M"}) || seen.LongestBar < 50 {
		t.Errorf("the hot tiles are %q, and the longest bar has %d pixels", seen.Hot, seen.LongestBar)
	}
}

func TestInABrowserTenThousandPartitionsOpenAsAFewRows(t *testing.T) {
	file := e2e.WriteFile(t, "big.json", string(plantest.BigAppend(10_000, "json")))
	seen := render(t, uitest.Hotleaf{}.Output(t, "open", file, "--format", "html"))
	if seen.Tiles != 10_000 || seen.Rows > 20 {
		t.Errorf("%d tiles and %d rows", seen.Tiles, seen.Rows)
	}
}

func TestInABrowserAFixHasBothPlansAndTheUsersTextIsText(t *testing.T) {
	const query = `SELECT * FROM "<i>t" WHERE n + 0 = 7 AND s <> '</pre><img src=/x>'`
	h := e2e.OnDatabase(pgtest.Empty(t, `CREATE TABLE "<i>t" (n int PRIMARY KEY, s text);
		INSERT INTO "<i>t" SELECT g, md5(g::text) FROM generate_series(1, 50000) g; ANALYZE`))
	seen := render(t, h.Output(t, "try", "-c", query, "--format", "html"))
	e2e.WantText(t, seen.Text, query, "Buffers fell", "The plan before", "Seq Scan on <i>t", "The plan after", "Index Scan on <i>t")
	if seen.Trees != 2 {
		t.Errorf("%d trees", seen.Trees)
	}
}
