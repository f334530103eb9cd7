package ui

// PLACEHOLDER: overwrite this file.
func newIndexesScreen(*model) screen { return &sheet{} }
func (m *model) indexes() {}
