// Package pages draws one lookup in a B-tree from its real pages: the entries in key order, the heap pages
// that they point to, and the visibility map. It works only on the private server.
package pages

import "slices"

// An outcome is what a lookup did with an entry.
type outcome uint8

const (
	unread   outcome = iota // outside the range, or past where LIMIT stopped
	skipped                 // read, and rejected by a condition on the index alone
	killed                  // marked dead in the index
	dead                    // its row proved invisible
	filtered                // its row was rejected by the filter
	unsorted                // passed up, and dropped by a sort under LIMIT
	returned
)

// A tid is a row's place in its table.
type tid struct{ Page, Slot int }

// An entry is one pointer of a leaf page, with what its row holds.
type entry struct {
	Leaf   int // the index page
	Heap   tid
	Killed bool
	Data   string // the key's bytes

	row     *row // nil if none is visible
	outcome outcome
}

// A row is the visible one behind an entry, and the tests that it passes.
type row struct {
	at              tid
	values          []string
	inRange         bool // It lies between the places where the scan starts and ends.
	meetsConditions bool // It meets all the index's conditions.
	meetsFilter     bool // It meets those, and the filter too.
}

// A Picture is one lookup in one index.
type Picture struct {
	// Lookup says which entries are looked for, and Notes where the picture and the plan may differ.
	Lookup string
	Notes  []string
	// Caption, if anyone sets one, tells it from another picture of the same index.
	Caption string

	index, definition string
	columns           []string // the keys, and then what is included
	keys              int
	levels            int // above the leaves
	indexOnly         bool

	entries    []entry // in the order of the scan, with a few on either side
	first      int     // the first that is read
	read       int
	allVisible []bool // for each page of the table
}

// Steps returns how many entries the lookup reads.
func (p *Picture) Steps() int { return p.read }

func (p *Picture) isAllVisible(page int) bool { return page < len(p.allVisible) && p.allVisible[page] }

// visits reports whether the scan goes to the table for an entry.
func (p *Picture) visits(e entry) bool {
	return e.outcome > killed && (!p.indexOnly || !p.isAllVisible(e.Heap.Page))
}

// A tally is the work of a lookup's first steps.
type tally struct {
	passed, returned, visits int
	leaves, heapPages        []int
}

func (p *Picture) tally(steps int) (t tally) {
	for _, e := range p.entries[p.first : p.first+steps] {
		t.leaves = append(t.leaves, e.Leaf)
		if e.outcome >= unsorted {
			t.passed++
		}
		if e.outcome == returned {
			t.returned++
		}
		if p.visits(e) {
			t.visits++
			t.heapPages = append(t.heapPages, e.Heap.Page)
		}
	}
	slices.Sort(t.heapPages)
	t.leaves, t.heapPages = slices.Compact(t.leaves), slices.Compact(t.heapPages)
	return t
}

// Figures returns the counts that the picture shows, by name.
func (p *Picture) Figures() map[string]float64 {
	t := p.tally(p.read)
	return map[string]float64{
		"read": float64(p.read), "passed": float64(t.passed), "returned": float64(t.returned), "heap_visits": float64(t.visits),
		"heap_fetches": float64(t.visits), // the name that the lessons of earlier releases use for it
		"heap_pages":   float64(len(t.heapPages)), "index_pages": float64(p.levels + len(t.leaves)),
		"table_pages": float64(len(p.allVisible)), "visible_pages": float64(count(p.allVisible)),
	}
}

func count(marks []bool) (n int) {
	for _, mark := range marks {
		if mark {
			n++
		}
	}
	return n
}
