package explorer

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/ui/uitest"
)

const someReviews = "SELECT * FROM reviews WHERE id BETWEEN 500 AND 509"

func TestPagesOpenOnASeed(t *testing.T) {
	t.Parallel()
	s := uitest.Hotleaf{}.Start(t, "run", "-c", someReviews, "--dataset", e2e.WriteFile(t, "shop.sql", e2e.ReviewsSeed))
	s.WaitFor("Index Scan")
	s.Press("B")
	s.WaitFor("10 entries read, 10 returned, 10 heap visits")
	s.Quit()
}

func TestALessonGoesOnWithoutTheContribModules(t *testing.T) {
	t.Parallel()
	h := uitest.Hotleaf{Home: uitest.NewHome(t), Env: []string{"HOTLEAF_PG_BIN=" + installationWithout(t, "pageinspect")}}
	// A build that cannot be moved still finds its own files. From PostgreSQL 18 on, a setting hides them.
	h.Stdin = `SELECT format('ALTER ROLE ALL SET %s = %L', name, '/nowhere') FROM pg_settings WHERE name = 'extension_control_path' \gexec`
	h.Output(t, "db", "psql", "--dataset", "issues")
	handout := h.Output(t, "learn", e2e.WriteFile(t, "practice.yaml", exerciseYAML), "--format", "markdown")
	e2e.WantText(t, handout, "There is no picture", "lacks the contrib modules", "It takes 54 buffers", "That is the rule")
	if strings.Contains(handout, "Warning") || strings.Contains(handout, "●") {
		t.Errorf("a claim failed, or something was drawn:\n%s", handout)
	}
}

// installationWithout mirrors the PostgreSQL under test, less one extension, and returns the folder of its programs.
func installationWithout(t *testing.T, extension string) string {
	t.Helper()
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	postgres, err := filepath.EvalSymlinks(filepath.Join(uitest.Programs(t), "postgres"))
	must(err)
	printed, err := exec.Command(filepath.Join(filepath.Dir(postgres), "pg_config"), "--bindir", "--pkglibdir", "--sharedir").Output()
	must(err)
	folders := strings.Split(strings.TrimSpace(string(printed)), "\n")
	bin, modules, share := folders[0], folders[1], folders[2]

	root := uitest.NewHome(t)
	must(os.Chmod(root, 0o755))
	for _, folder := range folders {
		must(os.MkdirAll(filepath.Dir(root+folder), 0o755))
	}
	// The server finds its files from where its program really lies, so a link would lead back.
	must(os.CopyFS(root+share, os.DirFS(share)))
	must(os.Mkdir(root+bin, 0o755))
	must(exec.Command("cp", postgres, filepath.Join(bin, "initdb"), root+bin).Run())
	must(os.Symlink(modules, root+modules))
	must(os.Remove(filepath.Join(root+share, "extension", extension+".control")))
	return root + bin
}
