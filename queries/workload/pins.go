package workload

import (
	"context"
	"slices"
	"time"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/samples"
)

// A pin is the place of a row from which a parameter took its value. A baseline stores the pin, so that it need not store the data.

// rowSearchPolicy bounds a search for a row, which reads the table if the column has no index.
func rowSearchPolicy(site *engine.Site, r request.Request) db.Policy {
	policy := site.LookUpPolicy(r)
	policy.Timeout = 2 * time.Second
	return policy
}

// Chosen reports whether hotleaf took any of the query's values from the data.
func (it Item) Chosen() bool { return len(it.chosen) > 0 }

// Drifted reports whether a pin was followed to a value that may not be the one that was recorded.
func (it Item) Drifted() bool {
	for name, pin := range it.pins {
		if now, chosen := it.chosen[name]; chosen && now.Value != pin.Value {
			return true
		}
	}
	return false
}

// RecallPins has a query take its values from the rows that a baseline points to. The digest is that of the recorded SQL.
func (it *Item) RecallPins(pins map[string]samples.Pin, digest string) {
	it.pins = trusted(it, pins, digest)
}

// followPins gives the pinned values to the parameters that have none. They also replace a log's, since another log has
// another slowest call. A pin that leads nowhere leaves its parameter as it is.
func (b *batch) followPins(ctx context.Context, it *Item) {
	values, chosen := map[string]string{}, map[string]samples.Pin{}
	for name, pin := range it.pins {
		if _, given := it.Values[name]; given && it.ValuesFrom != fromLog {
			continue
		}
		found, known := b.followed[pin]
		if !known {
			found = b.findPin(ctx, *it, pin.Follow)
			b.followed[pin] = found
		}
		if text, suits := found.Text(); suits && found.CTID != "" {
			values[name], chosen[name] = text, found
		}
	}
	if len(chosen) > 0 {
		it.Values, it.ValuesFrom, it.chosen = request.Merge(it.Values, values), FromBaseline, chosen
	}
}

// Pin returns the places of the values that were chosen for a query, or taken from a log. One whose row cannot be found or read has none.
func (r Runner) Pin(ctx context.Context, o *Outcome) map[string]samples.Pin {
	wanted := o.chosen
	if o.ValuesFrom == fromLog {
		wanted = o.loggedPins(r.Site.Uses(ctx, r.request(o.Item)))
	}
	pins := map[string]samples.Pin{}
	for name, pin := range wanted {
		if pin.CTID == "" && pin.Table != "" && !r.Request.NoAnalyze {
			pin = r.findPin(ctx, o.Item, pin.Locate)
		}
		if pin.CTID != "" {
			pins[name] = pin
		}
	}
	return pins
}

// loggedPins makes pins for the logged values that can be looked for in a column unchanged.
func (it Item) loggedPins(uses []samples.Use) map[string]samples.Pin {
	pins := map[string]samples.Pin{}
	for i, name := range it.Query.Main.Params {
		value := it.Values[name]
		at := slices.IndexFunc(uses, func(use samples.Use) bool {
			text, _ := use.Pin(value).Text()
			return use.Param == i+1 && text == value
		})
		if at >= 0 && value != "" && value != queries.Null {
			pins[name] = uses[at].Pin(value)
		}
	}
	return pins
}

func (r Runner) findPin(ctx context.Context, it Item, find func(context.Context, *db.Tx) (samples.Pin, error)) samples.Pin {
	policy := rowSearchPolicy(r.Site, r.request(it))
	// A failure gives no pin. If the server is lost, the query itself will say so.
	pin, _ := db.Get(ctx, r.Site.Conn, policy, func(tx *db.Tx) (samples.Pin, error) { return find(ctx, tx) })
	return pin
}
