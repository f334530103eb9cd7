package history

import (
	"encoding/json"
	"errors"
	"reflect"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/parse"
)

// storedInside is a plan's Inside as a file has it.
type storedInside struct {
	plan.Inside
	Plans []json.RawMessage `json:"plans,omitempty"` // one for each of the statements
}

// insideOf returns nil for a plan that has nothing of the kind.
func insideOf(p *plan.Plan) *storedInside {
	if reflect.ValueOf(p.Inside).IsZero() {
		return nil
	}
	in := &storedInside{Inside: p.Inside}
	for _, s := range p.Inside.Statements {
		in.Plans = append(in.Plans, appendPlan(nil, s.Plan))
	}
	return in
}

// addTo returns the plan with what was stored beside it.
func (in *storedInside) addTo(p *plan.Plan) (*plan.Plan, error) {
	if in == nil {
		return p, nil
	}
	unreadable := damaged(errors.New("the plans inside its functions cannot be read"))
	if len(in.Plans) != len(in.Statements) {
		return nil, unreadable
	}
	for i, text := range in.Plans {
		plans, err := parse.JSON(text)
		if err != nil {
			return nil, unreadable
		}
		in.Statements[i].Plan = plans[0]
	}
	return p.With(in.Inside), nil
}
