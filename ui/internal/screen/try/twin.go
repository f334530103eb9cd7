package try

import (
	"context"

	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/trial"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
)

const chooseTwin key.Key = "M"

// A consent is the user's answer to whether one query's tables may be copied.
type consent struct {
	sql           string
	twin, refresh bool
}

// A way is one answer on offer.
type way struct {
	name, meaning string
	twin, refresh bool
}

// mustAsk reports whether the user has yet to say if this query may be measured on a twin.
func (t *trier) mustAsk() bool {
	s := t.Session()
	answeredByFlag := s.Request.Twin || s.Request.Clone != ""
	return s.Lab.Trials.Twins != nil && !answeredByFlag && t.consent.sql != s.Request.Query.Source
}

// spendConsent returns a function that puts the user's answer into a request. A refresh applies to one search only.
func (t *trier) spendConsent() func(request.Request) request.Request {
	s, given := t.Session(), t.consent
	if given.sql != s.Request.Query.Source {
		given = consent{twin: s.Request.Twin}
	}
	given.refresh = given.refresh || s.Request.RefreshTwin
	t.consent.refresh, s.Request.RefreshTwin = false, false
	return func(r request.Request) request.Request {
		r.Twin, r.RefreshTwin = given.twin, given.refresh
		return r
	}
}

// askAgain is for changing the answer, or refreshing the twin.
func (t *trier) askAgain() {
	s := t.Session()
	switch {
	case s.Lab.Trials.Twins == nil:
		t.Say("A twin is a copy of your own tables, and needs --dsn. Here fixes are measured on a scratch copy.")
	case s.Request.Clone != "":
		t.Say("Fixes are measured on the server that --clone names.")
	case s.Request.Query.Name == "":
		t.Say("There is no query to make a twin for. " + s.WaysToAQuery())
	default:
		t.askTwin(t.attempt)
	}
}

// askTwin shows what a twin would copy, and searches once the user has chosen.
func (t *trier) askTwin(c attempt) {
	shown := t.Session().Run
	on := t.Session().Lab
	t.attempt, t.soFar = c, nil
	t.Await()
	t.Measure("Try", func(ctx context.Context, r request.Request, progress engine.Reporter) (screen.Result, error) {
		survey, err := on.Trials.SurveyQuery(ctx, r, shown, progress)
		if err != nil {
			return screen.Result{}, err
		}
		ways := waysFor(survey)
		sheet := screen.NewSheet(t, question(survey, ways), key.Enter.For("choose"))
		sheet.Open = func(block, row int) {
			if block > 0 {
				return
			}
			if t.Session().Request.Query.Source == r.Query.Source {
				t.consent = consent{r.Query.Source, ways[row].twin, ways[row].refresh}
			}
			t.measure(c)
		}
		return screen.Result{Body: sheet}, nil
	})
}

func waysFor(s trial.Survey) (ways []way) {
	switch {
	case s.Obstacle != "":
	case s.Lacks():
		ways = append(ways, way{"Copy " + units.Bytes(s.ToCopy()), "Copy the tables below in one snapshot, and try the fixes on the copy", true, false})
	default:
		ways = append(ways, way{"Use the twin", "It has all the tables of this query, and is copied again only if it is out of date", true, false})
	}
	if s.Obstacle == "" && !s.Oldest().IsZero() {
		ways = append(ways, way{"Refresh the twin", "Discard it, and copy " + units.Bytes(s.Size()) + " again", true, true})
	}
	return append(ways, way{"Copy nothing", "Measure rewrites and settings on your database; indexes can only be estimated", false, false})
}

func question(s trial.Survey, ways []way) doc.Document {
	answers := &doc.Table{Columns: doc.Columns("answer", "what happens")}
	for _, w := range ways {
		answers.Add(doc.Text(w.name), doc.Text(w.meaning))
	}
	asked := doc.Block{Heading: "Measure the fixes on a twin?", Table: answers, Lines: []string{
		"A twin is a copy of your tables on the private server. It contains real rows until `hotleaf db reset` removes it.",
	}}
	if s.Obstacle != "" {
		asked.Warnings = []string{"No twin can be made: " + s.Obstacle + "."}
	}
	if len(s.Tables) == 0 {
		return doc.Document{asked}
	}
	return doc.Document{asked, {Heading: "Its tables, with their partitions and indexes", Table: s.Table()}}
}
