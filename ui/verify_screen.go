package ui

import (
	"context"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/lab"
)

func (m *model) verify(all []queries.Query) {
	r := m.request
	m.again[verifyScreenID] = func() { m.verify(all) }
	m.await(verifyScreenID)
	m.start("Verify", func(ctx context.Context, progress lab.Reporter) (func(), error) {
		result, err := m.lab.Verify(ctx, r, all, progress)
		if err != nil {
			return nil, err
		}
		return func() {
			m.keep(verifyScreenID, &sheet{document: result.Document(), keys: []string{"c", "cursors", "s", "subscription"}}, result.Where)
		}, nil
	})
}
