package change

import (
	"context"
	"fmt"

	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/lab"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/study"
	"example.com/hotleaf/ui/internal/screen"
	"example.com/hotleaf/ui/internal/widget"
)

// offersFor looks up values for a request's parameters. They are real data, so a masked session has none.
func offersFor(ctx context.Context, s *screen.Session, r request.Request) map[string]engine.Offer {
	if s.Redacts() {
		return nil
	}
	return s.Lab.Engine.Offers(ctx, r)
}

// A paramForm asks for each value in turn, and then hands on the request.
type paramForm struct {
	screen.Host
	request request.Request
	params  []engine.Param // those that are left, the one on screen first
	count   int
	then    func(request.Request)

	offers map[string]engine.Offer
	prompt *widget.Picker
}

func (c *changer) askParams(params []engine.Param, then func(request.Request)) *paramForm {
	f := &paramForm{Host: c, request: c.Session().Request.With(nil), params: params, count: len(params), then: then}
	f.request.Rounds = nil
	f.ask()
	return f
}

func (f *paramForm) title() string {
	return fmt.Sprintf("Parameter %s (%d of %d)", f.params[0].Name, 1+f.count-len(f.params), f.count)
}

func (f *paramForm) ask() {
	if len(f.params) == 0 {
		f.then(f.request)
		return
	}
	p, note := f.params[0], `Write it without quotes, or \N for NULL.`
	if p.Type != "" {
		note = "Its type is " + p.Type + ". " + note
	}
	f.prompt = widget.NewPrompt(f.title(), note, f.request.Params[p.Name], func(value string) error {
		f.request.Params[p.Name], f.params = value, f.params[1:]
		f.ask()
		return nil
	}).About(f.markedQuery(p.Name))
	f.offer(f.offers)
	f.Open(f.prompt)
}

// markedQuery returns the query with each use of one parameter marked.
func (f *paramForm) markedQuery(name string) *widget.Source {
	sql := f.request.Query.Source
	if f.Session().Redacts() {
		sql = sqltext.Redact(sql)
	}
	bound, _ := sqltext.Bind(sql, f.request.Query.Params()) // text that cannot be read is shown without marks
	var marks [][2]int
	for _, use := range bound.Uses {
		if use.Name == name {
			marks = append(marks, [2]int{use.Start, use.End})
		}
	}
	source := widget.NewSource(sql)
	source.Mark(marks)
	return source
}

// offer lists values below the prompt, whenever they arrive.
func (f *paramForm) offer(offers map[string]engine.Offer) {
	f.offers = offers
	if len(f.params) == 0 {
		return
	}
	offer := offers[f.params[0].Name]
	var choices []lab.Choice
	for _, v := range offer.Values {
		choices = append(choices, lab.Choice{Name: v.Text, Description: v.About})
	}
	if choices != nil {
		f.prompt.Suggest(f.title()+": "+offer.Column, choices)
	}
}

func (c *changer) pickParams() {
	s := c.Session()
	r := s.Request
	var params []engine.Param
	for _, name := range r.Query.Params() {
		if _, given := r.Params[name]; given || !study.TakesCursors(r.Query) {
			params = append(params, engine.Param{Name: name})
		}
	}
	switch {
	case len(params) > 0:
		isFree := !c.Busy() // looking for values would stop a query that is running
		form := c.askParams(params, func(r request.Request) { c.Send(screen.Change{Request: r, Of: screen.Params}) })
		if isFree {
			c.Start("Looking for values", func(ctx context.Context, _ engine.Reporter) (func(), error) {
				offers := offersFor(ctx, s, r)
				return func() { form.offer(offers) }, nil
			})
		}
	case study.TakesCursors(r.Query):
		c.Say("Press c, s or o to change this query's parameters.")
	default:
		c.Say("This query has no parameters.")
	}
}
