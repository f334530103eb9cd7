package screen

import (
	tea "github.com/charmbracelet/bubbletea"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/partition"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/origin"
	"example.com/hotleaf/queries/pages"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/ui/internal/key"
)

// QueriesTitle is the title of the screen that lists the plans of a Session's Log by query.
const QueriesTitle = "Queries"

// DiffKey shows the current run against the one before.
const DiffKey key.Key = "8"

// A Msg asks for something without knowing which screen will do it.
// A tea.Cmd is one too: it is run, and what it returns is sent in its turn.
type Msg tea.Msg

type (
	// Open brings a screen to the front by its title, and starts its work.
	Open struct{ Title string }
	// Visited tells that the user has gone to a screen by its tab.
	Visited struct{ Host Host }
	// Press does what a key does.
	Press struct{ Key key.Key }
	// ShowPlan opens the tree: of Run if that is given, and on Node if that is.
	ShowPlan struct {
		Run  *engine.Run
		Node *plan.Node
	}
	// ShowLeaf opens the Partitions tab on one partition of the current run.
	ShowLeaf struct{ Leaf *partition.Leaf }
	// ShowDiff makes After the current run, and shows how it differs from Before.
	ShowDiff struct{ Before, After *engine.Run }
	// ShowPictures draws lookups side by side.
	ShowPictures struct {
		Origin   origin.Origin
		Pictures []*pages.Picture
	}
	// ShowSession opens the list of sessions on one of them.
	ShowSession struct{ PID int64 }
	// TryFinding measures the fix for a finding of the current run.
	TryFinding struct{ Finding advice.Finding }
	// Change sets the request, and does the current screen's work again.
	Change struct {
		Request request.Request
		Of      Inputs
	}
	// Run sets the request, runs its query and shows the plan.
	Run struct{ Request request.Request }
	// Pasted is text that was pasted where nothing asked for it.
	Pasted struct{ Text string }
	// EditSQL opens the editor on some text, and does not run it.
	EditSQL struct{ Text string }
	// OfferStatement asks how to explain a statement from pg_stat_statements.
	OfferStatement struct{ Name, SQL string }
	// Offer runs a query, or asks which of several to run.
	Offer struct{ Queries []queries.Query }
)

// On returns a Spec's Receive for a screen that takes one kind of message.
func On[M Msg](take func(M)) func(Msg) {
	return func(msg Msg) {
		if wanted, ok := msg.(M); ok {
			take(wanted)
		}
	}
}
