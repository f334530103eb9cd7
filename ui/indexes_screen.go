package ui

import (
	"context"

	"example.com/hotleaf/queries/lab"
)

func newIndexesScreen(m *model) screen {
	about := "Lists every index with its size and scans, and flags those that are unused, redundant, invalid or missing on some leaves."
	if m.hasSandbox() {
		about += " Each of the dataset's queries runs once, to show which indexes it uses."
	} else {
		about += " It runs no query of yours."
	}
	return m.newOffer("Indexes", about, m.indexes)
}

func (m *model) indexes() {
	r, all := m.request, m.indexQueries
	r.Generic = false // it may be left over from one statement
	m.start("Indexes", func(ctx context.Context, progress lab.Reporter) (func(), error) {
		result, err := m.lab.Indexes(ctx, r, all, progress)
		if err != nil {
			return nil, err
		}
		return func() {
			s := m.runSheet(result.Document(), func(block, row int) *lab.Run {
				if query, _, ok := result.Witness(block, row); ok {
					return result.Runs[query]
				}
				return nil
			})
			open := s.open
			s.keys, s.open = append(s.keys, "r", "refresh"), func(block, row int) {
				_, scan, used := result.Witness(block, row)
				if !used {
					m.notice = "None of the queries uses this index, so there is no plan to open."
					return
				}
				if open(block, row); scan != nil {
					m.showNode(scan)
				}
			}
			m.measuredWith[indexesScreenID] = r
			m.keep(indexesScreenID, s, result.Where)
		}, nil
	})
}
