package workload

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"example.com/hotleaf/plan/sqleffects"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/samples"
)

// usualLimit stands for a LIMIT that nothing gives a value.
const usualLimit = "50"

// bind makes the outcome's job, with values from the statistics where it lacks any. Without them all, it is only planned.
func (b *batch) bind(ctx context.Context, o *Outcome) error {
	b.followPins(ctx, &o.Item)
	o.job, o.Err = b.Site.Bind(ctx, b.request(o.Item))
	if _, lacks := errors.AsType[*engine.MissingParamsError](o.Err); lacks {
		b.Progress(engine.Progress{Step: "Choosing values for " + o.Name, Fraction: -1})
		o.sample(ctx, b.Site, b.request(o.Item))
		o.job, o.Err = b.Site.Bind(ctx, b.request(o.Item))
	}
	if missing, lacks := errors.AsType[*engine.MissingParamsError](o.Err); lacks {
		generic := b.request(o.Item)
		generic.Generic = true
		o.job, o.Err = b.Site.Bind(ctx, generic)
		o.Unrun = cmp.Or(b.reasonNotToRun(o), missingValuesError(missing.Params))
		o.dropValues()
	}
	return b.fatal(ctx, o)
}

// reasonNotToRun says why a query that writes is not to be run, or returns nil.
func (b *batch) reasonNotToRun(o *Outcome) error {
	effects, _ := sqleffects.Classify(o.Query.Main.SQL) // one that cannot be read is no known write
	switch {
	case b.Request.AllowWrites:
		return nil
	case effects.Write != "":
		return errors.New(effects.Write + " writes")
	case effects.LocksRows:
		return errors.New("it locks rows")
	default:
		return nil
	}
}

// ValuesFor returns the values that a workload would give the query of a request. Some may be lacking still.
func ValuesFor(ctx context.Context, site *engine.Site, r request.Request) map[string]string {
	it := Item{Query: r.Query}
	it.readComments()
	it.fill(r.Params, fromFlag)
	if len(it.Values) < len(r.Query.Params()) {
		it.sample(ctx, site, r)
	}
	return it.Values
}

func missingValuesError(params []engine.Param) error {
	var names []string
	for _, p := range params {
		names = append(names, engine.Describe(p))
	}
	return errors.New("it needs a value for " + units.List(names, 3) + ". Give it in a comment, as in -- params: " + params[0].Name + " = 'VALUE'")
}

// sample takes a value for each parameter from the statistics of the column that its generic plan tests it against.
func (it *Item) sample(ctx context.Context, site *engine.Site, r request.Request) {
	uses := site.Uses(ctx, r)
	names, chosen := it.Query.Main.Params, map[string]samples.Pin{}
	maps.Copy(chosen, it.chosen)
	for i, use := range uses {
		if use.Param < 1 || use.Param > len(names) || len(use.Values) == 0 {
			continue
		}
		name := names[use.Param-1]
		if _, has := it.Values[name]; !has {
			chosen[name] = use.Pin(choose(uses, i))
			text, _ := chosen[name].Text() // the statistics offer only values that suit
			it.fill(map[string]string{name: text}, FromStatistics)
		}
	}
	it.chosen = chosen
	give := func(value string, numbers ...int) {
		for _, number := range numbers {
			if number >= 1 && number <= len(names) {
				it.fillPlain(map[string]string{names[number-1]: value}, FromStatistics)
			}
		}
	}
	limits, offsets := sqltree.PagingParams(it.Query.Main.SQL)
	give(usualLimit, limits...)
	give("0", offsets...)
	give("1", sqltree.IdleParams(it.Query.Main.SQL)...)
}

// choose returns a value as the column holds it. It prefers a typical value, and a range that few rows pass, as applications mostly ask for. The members of a list differ.
func choose(uses []samples.Use, i int) string {
	use := uses[i]
	side, twoSided, earlier := sideOf(use), false, 0
	for k, other := range uses {
		if other.Scan != use.Scan || other.Column != use.Column {
			continue
		}
		twoSided = twoSided || side != 0 && sideOf(other) == -side
		if k < i && other.Operator == use.Operator {
			earlier++
		}
	}
	middle, wanted := len(use.Bounds)/2, "typical"
	switch {
	case len(use.Bounds) < 3 || use.List || use.Function != "":
	case twoSided:
		return use.Bounds[middle+max(0, side)]
	case side != 0:
		wanted = "rare"
	case earlier > 0:
		return use.Bounds[(middle+earlier)%len(use.Bounds)]
	}
	at := slices.IndexFunc(use.Values, func(v samples.Value) bool { return v.Kind == wanted })
	return use.Values[max(0, at)].Held
}

// sideOf returns -1 for a lower bound, 1 for an upper, and 0 for any other test.
func sideOf(use samples.Use) int {
	return map[string]int{">": -1, ">=": -1, "<": 1, "<=": 1}[use.Operator]
}
