package pages

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
)

const (
	// mostEntries is how far a lookup is followed.
	mostEntries = 20_000
	// margin is how many entries are kept on either side of those that are read.
	margin = 3
)

var errNoRow = errors.New("no visible row is in the index range that this scan reads, so there is nothing to draw")

// A walker follows a lookup from leaf to leaf.
type walker struct {
	rowReader
	raw           rawReader
	entries       []entry // in the order of the scan
	before, after int     // the leaves on either side of the entries, or 0
}

// Of draws a lookup of a run's scan, from the pages as they are now. The owner is a superuser's way into the site's database.
func Of(ctx context.Context, site *engine.Site, owner *pgx.ConnConfig, run *engine.Run, scan *plan.Node) (*Picture, error) {
	l, err := lookupOf(run, scan)
	if err != nil {
		return nil, err
	}
	admin := db.New(owner)
	defer admin.Close()
	policy := site.LookUpPolicy(*run.Request)
	policy.AllowVolatile, policy.AllowFunctions = run.Request.AllowVolatile, run.Request.AllowFunctions
	var p *Picture
	err = admin.WithPageModules(ctx, func(raw *db.Tx) error {
		return site.Conn.Do(ctx, policy, func(tx *db.Tx) (err error) {
			w := &walker{rowReader: rowReader{tx, l}, raw: rawReader{raw, l.qualified(l.index.Name), l.qualified(scan.Relation)}}
			p, err = w.picture(ctx)
			return err
		})
	})
	return p, err
}

func (w *walker) picture(ctx context.Context) (p *Picture, err error) {
	p = &Picture{index: w.index.Name, definition: w.index.Definition(), columns: w.index.Columns(), keys: len(w.index.Keys), indexOnly: w.scan.Type == "Index Only Scan"}
	exists, err := db.SelectOne[bool](ctx, w.raw.tx, "SELECT to_regclass($1) IS NOT NULL", w.raw.index)
	if err != nil {
		return nil, err
	}
	if !exists {
		return nil, fmt.Errorf("%s was built only to measure a fix, and no longer exists", w.index.Name)
	}
	p.levels, err = w.raw.levels(ctx)
	if err != nil {
		return nil, err
	}
	p.allVisible, err = w.raw.allVisible(ctx)
	if err != nil {
		return nil, err
	}
	if err := w.chooseValues(ctx); err != nil {
		return nil, err
	}
	if err := w.findStart(ctx); err != nil {
		return nil, err
	}
	p.first, p.read, err = w.follow(ctx)
	if err != nil {
		return nil, err
	}
	if err := w.markUnsorted(ctx, w.entries[p.first:p.first+p.read]); err != nil {
		return nil, err
	}
	from := max(0, p.first-margin)
	p.entries, p.first = w.entries[from:min(len(w.entries), p.first+p.read+margin)], p.first-from
	p.Lookup, p.Notes = w.describe(), w.caveats(p)
	return p, nil
}

func (w *walker) chooseValues(ctx context.Context) error {
	if !w.isSample {
		return nil
	}
	values, err := w.sample(ctx)
	if err != nil {
		return err
	}
	if values == nil {
		return errNoRow
	}
	w.settle(values)
	return nil
}

// findStart reads the leaves from where the range begins. Any row of the range leads to them.
func (w *walker) findStart(ctx context.Context) error {
	found, err := w.places(ctx, w.indexed(w.bounds())+" ORDER BY "+w.order()+" LIMIT 1")
	if err != nil {
		return err
	}
	if len(found) == 0 {
		return errNoRow
	}
	pointer, err := w.pointerTo(ctx, found[0])
	if err != nil {
		return err
	}
	pages, err := w.raw.mayHold(ctx, pointer)
	if err != nil {
		return err
	}
	for _, page := range pages {
		w.entries, w.before, w.after, err = w.read(ctx, page)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(w.entries, func(e entry) bool { return e.Heap == pointer }) {
			return w.reachBack(ctx)
		}
	}
	return errors.New("the table changed while its index was read. Try again")
}

// pointerTo returns the slot by which indexes know a row.
func (w *walker) pointerTo(ctx context.Context, at tid) (tid, error) {
	next, err := w.raw.successors(ctx, []int64{int64(at.Page)})
	previous := map[tid]tid{}
	for from, to := range next {
		previous[to] = from
	}
	chain := versions(at, previous)
	return chain[len(chain)-1], err
}

// versions follows links from a slot. Slots are reused, so links may form a ring.
func versions(at tid, links map[tid]tid) []tid {
	chain := []tid{at}
	for next, linked := links[at]; linked && !slices.Contains(chain, next); next, linked = links[next] {
		chain = append(chain, next)
	}
	return chain
}

func isInRange(e entry) bool { return e.row != nil && e.row.inRange }

func (w *walker) reachBack(ctx context.Context) error {
	for w.before != 0 && slices.IndexFunc(w.entries, isInRange) < margin && len(w.entries) < mostEntries {
		earlier, before, _, err := w.read(ctx, w.before)
		if err != nil {
			return err
		}
		w.entries, w.before = append(earlier, w.entries...), before
	}
	return nil
}

// read returns a leaf's entries with their rows, and its neighbours, all in the order of the scan.
func (w *walker) read(ctx context.Context, page int) (entries []entry, before, after int, err error) {
	l, err := db.SelectOne[leaf](ctx, w.raw.tx, leafSQL, w.raw.index, strconv.Itoa(page))
	if err != nil {
		return nil, 0, 0, err
	}
	if w.isBackward() {
		slices.Reverse(l.Entries)
		l.Previous, l.Next = l.Next, l.Previous
	}
	if err := w.attachRows(ctx, l.Entries, nil); err != nil {
		return nil, 0, 0, err
	}
	moved := map[int64]bool{}
	for _, e := range l.Entries {
		if e.row == nil {
			moved[int64(e.Heap.Page)] = true
		}
	}
	if len(moved) == 0 {
		return l.Entries, l.Previous, l.Next, nil
	}
	next, err := w.raw.successors(ctx, slices.Collect(maps.Keys(moved)))
	if err == nil {
		err = w.attachRows(ctx, l.Entries, next)
	}
	return l.Entries, l.Previous, l.Next, err
}

// attachRows gives each entry the visible version of its row, among those that the links lead to.
func (w *walker) attachRows(ctx context.Context, entries []entry, links map[tid]tid) error {
	var places []tid
	for _, e := range entries {
		places = append(places, versions(e.Heap, links)...)
	}
	rows, err := w.rows(ctx, places)
	for i := range entries {
		for _, at := range versions(entries[i].Heap, links) {
			if rows[at] != nil {
				entries[i].row = rows[at]
			}
		}
	}
	return err
}

// follow does what the scan does, and returns where it starts among the entries and how many it reads.
func (w *walker) follow(ctx context.Context) (first, read int, err error) {
	first = slices.IndexFunc(w.entries, isInRange)
	if first < 0 {
		return 0, 0, errNoRow
	}
	// An entry without a visible row has no values to test. It is in the range if an entry with its key is, or one on each side.
	for first > 0 && w.entries[first-1].Data == w.entries[first].Data {
		first--
	}
	end, passed, wanted := first, 0, w.wanted()
	satisfiedAt := 0
	for at := first; at-first < mostEntries; at++ {
		if err := w.reachForward(ctx, at+margin); err != nil {
			return 0, 0, err
		}
		if at == len(w.entries) || w.entries[at].row != nil && !w.entries[at].row.inRange {
			break
		}
		e := w.entries[at]
		if e.row != nil && e.row.meetsFilter {
			passed++
			if passed > wanted {
				end = max(first, satisfiedAt) // there was more to find, so the scan was stopped
				break
			}
			satisfiedAt = at + 1
		}
		repeatsLastKey := at == end && at > first && e.Data == w.entries[at-1].Data
		if e.row != nil || repeatsLastKey {
			end = at + 1
		}
	}
	w.judge(w.entries[first:end])
	return first, end - first, nil
}

func (w *walker) reachForward(ctx context.Context, at int) error {
	for w.after != 0 && at >= len(w.entries) {
		later, _, after, err := w.read(ctx, w.after)
		if err != nil {
			return err
		}
		w.entries, w.after = append(w.entries, later...), after
	}
	return nil
}

func (w *walker) judge(read []entry) {
	for i := range read {
		e := &read[i]
		switch {
		case e.Killed:
			e.outcome = killed
		case e.row == nil:
			e.outcome = dead
		case !e.row.meetsConditions:
			e.outcome = skipped
		case !e.row.meetsFilter:
			e.outcome = filtered
		default:
			e.outcome = returned
		}
	}
}

// markUnsorted marks the rows that a sort under a LIMIT drops.
func (w *walker) markUnsorted(ctx context.Context, read []entry) error {
	order, count := w.topN()
	if order == "" {
		return nil
	}
	var passed []tid
	for _, e := range read {
		if e.outcome == returned {
			passed = append(passed, e.row.at)
		}
	}
	kept, err := w.places(ctx, among(passed)+" ORDER BY "+order+" LIMIT "+strconv.Itoa(count))
	for i, e := range read {
		if e.outcome == returned && !slices.Contains(kept, e.row.at) {
			read[i].outcome = unsorted
		}
	}
	return err
}

func (w *walker) describe() string {
	const longestTerm = 48
	var parts []string
	for _, t := range w.conditions {
		parts = append(parts, units.Clip(t.sql, longestTerm))
	}
	if parts == nil {
		return "every entry, in order"
	}
	return strings.Join(parts, " AND ")
}

func (w *walker) caveats(p *Picture) []string {
	notes := w.notes
	planned, known := w.passedRows()
	drawn := p.tally(p.read).passed
	switch {
	case p.read == mostEntries:
		notes = append(notes, "Only the first "+units.Count(mostEntries)+" entries are drawn.")
	case w.isSample:
		notes = append(notes, "The plan does not record each lookup's values. The drawing shows a similar lookup, with values that are common in the table.")
	case known && planned != drawn && !w.scan.IsParallelAware():
		notes = append(notes, "The plan has "+units.Plural(planned, "row")+" for this scan, but the drawing has a different number. The table has changed since the query ran.")
	}
	if w.scan.Fields.Number("Index Searches").Value > w.scan.Actual.Loops && !w.isSample {
		notes = append(notes, "The server skipped parts of this range, so it read fewer entries than are drawn.")
	}
	return notes
}
