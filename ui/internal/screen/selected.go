package screen

import "example.com/hotleaf/plan"

// SelectedScan returns the scan that the selected node is part of, or else the one below it that reads most.
func (s *Session) SelectedScan() (scan *plan.Node) {
	run, selected := s.Run, s.Selected
	if run == nil || selected == nil {
		return nil
	}
	selected = selected.TableScan()
	if selected.IsScan() {
		return selected
	}
	first, end := selected.Subtree()
	measure := run.Plan.Measure()
	for _, n := range run.Plan.Nodes[first:end] {
		if n.IsScan() && (scan == nil || measure.Of(&n.Self) > measure.Of(&scan.Self)) {
			scan = n
		}
	}
	return scan
}
