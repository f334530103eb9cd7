package change

import (
	"cmp"
	"slices"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/lab"
	"example.com/hotleaf/queries/private"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/study"
	"example.com/hotleaf/queries/study/cursor"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
	"example.com/hotleaf/ui/internal/widget"
)

func (c *changer) pickQuery() {
	s := c.Session()
	builtin := s.Workload().Queries
	if s.Workload().HasVariants {
		builtin = study.Variants()
	}
	all := slices.Concat(s.Own, builtin)
	choices := make([]lab.Choice, len(all))
	for i, q := range all {
		choices[i] = lab.Choice{Name: q.Name, Description: q.Description}
	}
	c.Open(widget.NewPicker(s.QueryNoun(), choices, s.Request.Query.Name, func(name string) error {
		r := s.RequestFor(all[slices.Index(lab.Names(choices), name)])
		if study.TakesCursors(r.Query) { // one variant can stand in for another on any screen
			c.Send(screen.Change{Request: r, Of: screen.Query})
		} else {
			c.Send(screen.Run{Request: r})
		}
		return nil
	}))
}

func (c *changer) pickIndexes() {
	s := c.Session()
	c.Open(widget.NewPicker("Index set", lab.IndexSets(), s.Request.Indexes, changing(c, func(r *request.Request, name string) error {
		r.Indexes = name
		return nil
	})))
}

func (c *changer) pickDataset() {
	s := c.Session()
	c.Open(widget.NewPicker("Dataset", lab.Datasets(), s.Request.Dataset, changing(c, c.setDataset)).
		OrType("Or type a dataset with its size and topic mix, such as study 10M or study 1M zipf, or the path of a .sql file. A dataset is loaded on first use."))
}

func (c *changer) setDataset(r *request.Request, text string) error {
	s := c.Session()
	data, err := private.Choose(text, r.Indexes)
	if err != nil {
		return err
	}
	// Datasets with the same first query have the same tables, so only there can the current query stay.
	first := private.FirstQuery(data.Dataset)
	sameQueries := first == private.FirstQuery(r.Dataset) && r.Query.Name != ""
	*r = r.On(data)
	if sameQueries {
		return nil
	}
	r.Query, r.Params, r.Detail = queries.Query{}, nil, s.Detail
	if first == "" {
		return nil
	}
	r.Query, err = study.Builtin(first)
	return err
}

// inStudy turns a change of the study's options into a change of the request that carries them.
func inStudy(set func(*study.Options, string) error) func(*request.Request, string) error {
	return func(r *request.Request, text string) error {
		o := study.OptionsOf(*r)
		if err := set(&o, text); err != nil {
			return err
		}
		r.Workload = o
		return o.Check()
	}
}

// Cursors returns the command that chooses the cursors.
func Cursors(host screen.Host, needs screen.Needs) screen.Command {
	choices := []lab.Choice{
		{Name: "20", Description: "Far behind: the client has read 20% of each topic"},
		{Name: "80", Description: "Near the end: the client has read 80% of each topic"},
		{Name: "mixed", Description: "Topics alternate between 20% and 80%"},
		{Name: "uniform:20-80", Description: "Each topic at random between 20% and 80%"},
		{Name: "laggard", Description: "The first topic at 0%, the rest at 95%"},
		{Name: "0", Description: "From the very start"},
		{Name: "at:2026-01-15", Description: "The client has read everything up to that time"},
	}
	accept := changing(host, inStudy(func(o *study.Options, text string) (err error) {
		o.Cursor, err = cursor.ParseDistribution(text)
		return err
	}))
	return screen.Command{Key: key.Cursors, Help: "Choose the cursors", Needs: needs, Do: func() {
		host.Open(widget.NewPicker("Cursors", choices, study.OptionsOf(host.Session().Request).Cursor.String(), accept).OrType("Or type " + cursor.Forms + "."))
	}}
}

// Topics returns the command that chooses the subscription.
func Topics(host screen.Host, needs screen.Needs) screen.Command {
	const usual = "default"
	choices := []lab.Choice{
		{Name: usual, Description: "The topics that show this dataset's problem"},
		{Name: "50", Description: "A small subscription"},
		{Name: "500", Description: "As many topics as in the original study"},
		{Name: "rank:1-500", Description: "The 500 busiest topics"},
		{Name: "rank:1,10001-10050", Description: "The busiest topic and 50 quiet ones"},
	}
	accept := changing(host, inStudy(func(o *study.Options, text string) (err error) {
		if text == usual {
			text = ""
		}
		o.Topics, err = cursor.ParseSubscription(text)
		return err
	}))
	return screen.Command{Key: key.Topics, Help: "Choose the subscription", Needs: needs, Do: func() {
		current := cmp.Or(study.OptionsOf(host.Session().Request).Topics.String(), usual)
		host.Open(widget.NewPicker("Subscription", choices, current, accept).OrType("Or type " + cursor.SubscriptionForms + "."))
	}}
}
