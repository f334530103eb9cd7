package ui

import (
	"example.com/hotleaf/plan/report"
)

// An offer is a screen whose work takes a while, and so waits to be asked for.
type offer struct {
	sheet
	accept func()
}

func (m *model) newOffer(title, about string, accept func(), keys ...string) screen {
	lines := []string{about, "", "Press enter to start."}
	if obstacle := m.obstacle(noAction); obstacle != "" {
		return &sheet{document: report.Document{{Heading: title, Lines: []string{about, "", obstacle}}}}
	}
	return &offer{sheet{document: report.Document{{Heading: title, Lines: lines}}, keys: append([]string{"enter", "start"}, keys...)}, accept}
}

func (o *offer) act(m *model, a action) bool {
	if a == choose {
		o.accept()
		return true
	}
	return o.sheet.act(m, a)
}
