package ui

import "example.com/hotleaf/plan/advice"

// PLACEHOLDER: overwrite this file.
func (m *model) tryFinding(advice.Finding) {}
func (m *model) tryBest() {}
func (m *model) askIndex() {}
func (m *model) beginTry(Options) {}
