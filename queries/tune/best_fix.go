package tune

import "example.com/hotleaf/plan/advice"

// BestFix returns the fix that is worth doing, or nil.
func (r *Result) BestFix() *advice.Fix {
	if !r.hasFix {
		return nil
	}
	return r.best().fix
}
