package change

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5/pgconn"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/ui/internal/screen"
	"example.com/hotleaf/ui/internal/widget"
)

// text returns what an editor opens with: unfinished work, or else the current query.
func (c *changer) text() string { return cmp.Or(c.draft, c.Session().Request.Query.WithItsSettings()) }

func (c *changer) newEditor() *widget.Editor {
	return &widget.Editor{Keep: func(sql string) { c.draft = sql }, Run: c.runText, Outside: c.editOutside}
}

func (c *changer) edit() {
	editor, caret := c.newEditor(), 0
	editor.Problem = c.problem
	if placed, ok := errors.AsType[*queries.PlacedError](c.problem); ok {
		caret = max(0, strings.Index(c.text(), c.source)) + placed.Offset
	}
	editor.Load(c.text(), caret)
	c.Open(editor)
}

// editNew opens the editor on SQL from elsewhere. It goes below any text that has never run, which would otherwise be lost.
func (c *changer) editNew(sql string) {
	editor, earlier := c.newEditor(), ""
	editor.Note = "Nothing has been run."
	if strings.TrimSpace(c.draft) != "" && c.draft != c.settled {
		earlier = strings.TrimRight(c.draft, "; \t\n") + "\n;\n\n"
		editor.Note += " Your earlier text is kept above the new SQL."
	}
	c.draft, c.problem = earlier+sql, nil
	if earlier == "" {
		c.settled = c.draft
	}
	editor.Load(c.draft, len(earlier))
	c.Open(editor)
}

// reopenOn brings the editor back if the query that came from it has a mistake, unless the user has gone on to something else.
func (c *changer) reopenOn(err error) {
	_, placed := errors.AsType[*queries.PlacedError](err)
	server, refused := errors.AsType[*pgconn.PgError](err)
	wrongSQL := refused && (pgerrcode.IsDataException(server.Code) || pgerrcode.IsSyntaxErrororAccessRuleViolation(server.Code))
	mistaken, front := placed || wrongSQL, c.Front()
	if mistaken && front.OfRun && !front.Covered {
		c.edit()
	}
}

// runText runs what the user wrote, or offers a choice if it is several statements.
func (c *changer) runText(sql string) error {
	c.draft = sql
	all, err := queries.Read(screen.Typed, sql, slices.Collect(maps.Keys(c.Session().Request.Params)))
	if err == nil {
		c.typed = all
		c.offer(all)
	}
	return err
}

// An edited message carries the text back from the user's own editor.
type edited struct {
	text string
	err  error
}

func (c *changer) editOutside() {
	file, err := os.CreateTemp("", "hotleaf-*.sql")
	if err == nil {
		_, err = file.WriteString(c.text())
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		c.Fail(fmt.Errorf("cannot write the SQL to a temporary file for your editor: %w", err))
		return
	}
	// The variable may hold arguments, as in "code --wait", so the shell splits it. The trap lets the shell outlive a Ctrl-C.
	program := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), "vi")
	c.Session().Editing.Store(true)
	c.Send(tea.ExecProcess(exec.Command("sh", "-c", "trap : INT; "+program+` "$1"`, "sh", file.Name()), func(err error) tea.Msg {
		defer os.Remove(file.Name())
		text, readErr := queries.ReadTextFile(file.Name())
		if err != nil {
			err = fmt.Errorf("the editor %q failed (%w), so nothing was run", program, err)
		}
		return edited{text, cmp.Or(err, readErr)}
	}))
}

func (c *changer) editedOutside(msg edited) {
	c.Session().Editing.Store(false)
	c.Send(tea.Cmd(tea.EnableMouseCellMotion))
	switch {
	case msg.err != nil:
		c.draft = cmp.Or(msg.text, c.draft)
		c.Fail(msg.err)
	case msg.text == c.text():
		c.Say("The SQL did not change, so nothing was run.")
	default:
		c.problem = c.runText(msg.text)
		c.Fail(c.problem)
		c.reopenOn(c.problem)
	}
}
