package workload

import (
	"context"
	"maps"
	"slices"
	"time"

	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/internal/engine"
	"example.com/hotleaf/queries/internal/request"
	"example.com/hotleaf/queries/internal/samples"
)

// pinTimeout bounds the search for a row, which reads the table if the column has no index.
const pinTimeout = 2 * time.Second

// A choice is a value that hotleaf took from a column for a parameter.
type choice struct {
	use samples.Use
	pin samples.Pin // with only its Value until a row has been found
}

// Chosen reports whether hotleaf took any of the query's values from the data.
func (it Item) Chosen() bool { return len(it.choices) > 0 }

// Drifted reports whether a pin was followed to a value that may not be the one that was recorded.
func (it Item) Drifted() bool {
	for name, pin := range it.Pins {
		if c, chosen := it.choices[name]; chosen && c.pin.Value != pin.Value {
			return true
		}
	}
	return false
}

// followPins returns the choices that the item's pins lead to. A pin that leads nowhere leaves its parameter to the statistics.
func (it *Item) followPins(ctx context.Context, site *engine.Site, r request.Request, uses []samples.Use) map[string]choice {
	choices := map[string]choice{}
	for i, name := range it.Query.Main.Params {
		pin, pinned := it.Pins[name]
		at := slices.IndexFunc(uses, func(use samples.Use) bool { return use.Param == i+1 && pin.Fits(use) })
		if _, given := it.Values[name]; given || !pinned || at < 0 {
			continue
		}
		found := seek(ctx, site, r, func(tx *db.Tx) (samples.Pin, error) { return uses[at].Follow(ctx, tx, pin) })
		if _, suits := uses[at].Suit(found.Value); suits && found.CTID != "" {
			choices[name] = choice{uses[at], found}
		}
	}
	return choices
}

// Pin returns the places of the values that were chosen for a query. One whose row cannot be found or read has none.
func (r Runner) Pin(ctx context.Context, o *Outcome) map[string]samples.Pin {
	pins := map[string]samples.Pin{}
	for _, name := range slices.Sorted(maps.Keys(o.choices)) {
		c := o.choices[name]
		if c.pin.CTID == "" && !r.Request.NoAnalyze {
			c.pin = seek(ctx, r.Site, r.request(o.Item), func(tx *db.Tx) (samples.Pin, error) { return c.use.Locate(ctx, tx, c.pin.Value) })
		}
		if c.pin.CTID != "" {
			pins[name] = c.pin
		}
	}
	return pins
}

func seek(ctx context.Context, site *engine.Site, r request.Request, find func(*db.Tx) (samples.Pin, error)) (pin samples.Pin) {
	policy := site.LookUpPolicy(r)
	policy.Timeout = pinTimeout
	// A failure gives no pin. If the server is lost, the query itself will say so.
	_ = site.Conn.Do(ctx, policy, func(tx *db.Tx) (err error) {
		pin, err = find(tx)
		return err
	})
	return pin
}
