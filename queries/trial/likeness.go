package trial

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/engine"
)

const (
	// tolerance is the share by which a faithful copy's buffers may differ.
	tolerance = 0.2
	// fewBlocks is what a session's first run spends on the catalog and on the metapages of indexes.
	fewBlocks = 10
)

const notMeasured = "Gains on it may not apply to your database, so they do not count as measured."

func near(source, here, slack float64) bool {
	return math.Abs(here-source) <= max(slack, tolerance*source)
}

// A Likeness says whether a copy behaves as its source does. No gain on one that does not is called measured.
type Likeness struct {
	Faithful                 bool
	SourceBlocks, TwinBlocks plan.Figure
	CopiedBytes              int64
	// Unchecked is set if the source could not even plan the statement. Nothing then speaks against the copy, and nothing for it.
	Unchecked bool
	// OtherRows is set if the copy's rows may not be the source's, so that it cannot show a rewrite to be right.
	OtherRows bool
	// Lines say what the copy is, what differs, and why that may be.
	Lines []string
	// Vacuum names, as SQL, the tables that take more buffers on the source because of dead rows, which the copy lacks.
	Vacuum []string
}

// Likeness compares a query's run here with its run on the source. It returns nil on a scratch copy, which has the very files of its source.
func (d *Database) Likeness(ctx context.Context, source, here *engine.Run) (*Likeness, error) {
	if d.isScratch() {
		return nil, nil
	}
	l, err := d.compare(ctx, source, here)
	if err != nil {
		return nil, err
	}
	if d.isClone() {
		if err := d.checkPolicies(ctx, source, l); err != nil {
			return nil, err
		}
		l.Lines = append(l.Lines, d.otherVersion("clone", "")...)
		return l, d.checkClone(ctx, source, l)
	}
	if d.renewalError != nil {
		l = &Likeness{SourceBlocks: l.SourceBlocks, TwinBlocks: l.TwinBlocks, OtherRows: true, Lines: []string{
			"The twin does not match your database: it may be out of date. " + notMeasured, "It was not copied again, because " + d.renewalError.Error() + ".",
		}}
	}
	l.CopiedBytes = d.twin.Copied()
	l.Lines = slices.Concat(l.Lines, []string{d.describe()}, d.otherVersion("twin", " Install the PostgreSQL version that your database runs, or set HOTLEAF_PG_BIN to that version's bin folder."), d.twin.Notes())
	return l, nil
}

// compare runs the query on the source a second time before it says that a copy differs. A session's first run also reads the catalog, and the source may be changing.
func (d *Database) compare(ctx context.Context, source, here *engine.Run) (*Likeness, error) {
	if d.alone != nil {
		l := *d.alone
		return &l, nil
	}
	c := comparison{source: source, here: here, noun: "twin", kept: d.kept}
	if d.isClone() {
		c.noun = "clone"
	}
	l := c.judge()
	if l.Faithful || !source.Plan.Analyzed {
		return l, nil
	}
	r := *source.Request
	r.Warmups = 0
	again, err := rerun(ctx, d.source, r)
	if again == nil {
		return l, err
	}
	c.source = again
	c.sourceMoved = d.twin != nil && !d.kept && rowsApart(source.Plan, again.Plan, isUnequal) != ""
	return c.judge(), nil
}

// checkClone says so if the query's result is another on the clone, which hotleaf cannot bring up to date.
func (d *Database) checkClone(ctx context.Context, source *engine.Run, l *Likeness) error {
	if !source.Plan.Analyzed || l.OtherRows {
		return nil
	}
	differ, _, err := d.resultsDiffer(ctx, *source.Request)
	if differ {
		l.OtherRows, l.Lines = true, append(l.Lines, "The query returns different rows on the clone and on your database, so the clone may be out of date.")
	}
	return err
}

func (d *Database) otherVersion(noun, remedy string) []string {
	if d.source.Origin.Version == d.site.Origin.Version {
		return nil
	}
	return []string{fmt.Sprintf("Your database runs PostgreSQL %d and the %s runs %d, so they may choose different plans.%s", d.source.Origin.Version, noun, d.site.Origin.Version, remedy)}
}

func (d *Database) describe() string {
	s, copied := Survey{Tables: d.twin.Tables()}, d.twin.Copied()
	has := "The twin has " + units.Plural(len(s.Tables), "table") + " for this query (" + units.Bytes(s.Size()) + ")"
	age := units.Ago(time.Since(s.Oldest()))
	switch {
	case d.renewed:
		return has + ", copied again just now, because the earlier copy may no longer match your database."
	case !d.kept:
		return has + ", copied just now."
	case copied == 0:
		return has + ", kept from an earlier copy (" + age + "). --refresh-twin copies it again."
	default:
		return has + ". " + units.Bytes(copied) + " of that is new, and the rest is kept from an earlier copy (" + age + ")."
	}
}

// A comparison is one query's run on the source and on a copy.
type comparison struct {
	source, here *engine.Run
	noun         string
	kept         bool // some tables are from an earlier day
	// sourceMoved is set if the copy is fresh, and the source's rows have changed around the time that it was made.
	sourceMoved bool
	// onlyPlanned is set if the source must not run the statement.
	onlyPlanned bool
}

func (c comparison) judge() *Likeness {
	from, to := c.source.Plan, c.here.Plan
	l := &Likeness{SourceBlocks: from.Blocks(&from.Total.Buffers), TwinBlocks: to.Blocks(&to.Total.Buffers)}
	var differences []string
	step := firstDifference(from.Root, to.Root)
	if step != "" {
		differences = append(differences, step)
	}
	agreement := fmt.Sprintf("%s buffers compared with your database's %s", units.Count(l.TwinBlocks.Value), units.Count(l.SourceBlocks.Value))
	alike := near(l.SourceBlocks.Value, l.TwinBlocks.Value, fewBlocks)
	measured := from.Analyzed && to.Analyzed
	if !measured {
		agreement = costs(from, to)
		if !c.onlyPlanned {
			agreement += ". Buffers were not compared, because the query did not finish"
		}
		alike = near(from.Root.Estimate.TotalCost, to.Root.Estimate.TotalCost, 1)
	}
	if !alike {
		differences = append(differences, "it has "+agreement)
	}
	if apart := rowsApart(from, to, isFar); measured && apart != "" && !c.sourceMoved {
		differences, l.OtherRows = append(differences, apart), true
	}
	if measured && len(differences) == 0 {
		differences = c.hotOnlyOnSource()
	}
	l.Faithful = len(differences) == 0
	if l.Faithful {
		l.Lines = []string{"The " + c.noun + " matches your database: the same plan, and " + agreement + "."}
		if c.sourceMoved {
			l.Lines = append(l.Lines, "On your database the query's rows change from run to run, so the figures describe the data as it was when it was copied.")
		}
		return l
	}
	l.Lines = []string{"The " + c.noun + " does not match your database: " + strings.Join(differences, "; ") + ". " + notMeasured}
	if measured {
		c.explain(l)
	}
	switch {
	case len(l.Lines) > 1:
	case l.OtherRows:
		l.Lines = append(l.Lines, c.staleness())
	default:
		l.Lines = append(l.Lines, c.otherCause(step != ""))
	}
	return l
}

// firstDifference names the first step at which two plans part, or returns "".
func firstDifference(source, here *plan.Node) string {
	if stepOf(source) != stepOf(here) {
		return "its plan has " + stepOf(here) + " where your database's has " + stepOf(source)
	}
	if len(source.Children) != len(here.Children) {
		return fmt.Sprintf("its plan's %s has %s, but on your database that node has %d", stepOf(here), units.Plural(len(here.Children), "input"), len(source.Children))
	}
	for i, child := range source.Children {
		difference := firstDifference(child, here.Children[i])
		if difference != "" {
			return difference
		}
	}
	return ""
}

func stepOf(n *plan.Node) string {
	step := n.Title()
	if n.Index != "" {
		step += " using " + n.Index
	}
	if n.Relation != "" {
		step += " on " + n.Relation
	}
	return step
}

// A reading is what a plan's scans of one table took and found.
type reading struct{ blocks, rows, fetches float64 }

func readings(p *plan.Plan) map[catalog.Name]reading {
	all := map[catalog.Name]reading{}
	for _, n := range p.Nodes {
		if !n.IsScan() {
			continue
		}
		r := all[catalog.NameOf(n)]
		r.blocks += float64(n.Self.Buffers.Shared())
		for _, bitmap := range n.Inputs() {
			r.blocks += float64(bitmap.Buffers.Shared())
		}
		r.rows += n.Rows().Value + n.RowsRemoved()
		r.fetches += n.HeapFetches().Value
		all[catalog.NameOf(n)] = r
	}
	return all
}

// hotOnlyOnSource names the source's hot partitions that take less than half as much here, which a total can hide.
func (c comparison) hotOnlyOnSource() (differences []string) {
	there, here := readings(c.source.Plan), readings(c.here.Plan)
	for _, leaf := range c.source.Partitions.Hot {
		name := catalog.Name{Schema: leaf.Schema, Name: leaf.Relation}
		if here[name].blocks+fewBlocks < there[name].blocks/2 {
			differences = append(differences, leaf.Name()+" is hot only on your database")
		}
	}
	return differences
}

// explain says why each table that accounts for a good part of the difference does.
func (c comparison) explain(l *Likeness) {
	there, here := readings(c.source.Plan), readings(c.here.Plan)
	gap := func(name catalog.Name) float64 { return math.Abs(there[name].blocks - here[name].blocks) }
	names := slices.SortedFunc(maps.Keys(there), func(a, b catalog.Name) int { return cmp.Or(cmp.Compare(gap(b), gap(a)), cmp.Compare(a.Name, b.Name)) })
	const mostLines = 3
	var deadBlocks float64
	for _, name := range names {
		was, is := there[name], here[name]
		if gap(name) < max(fewBlocks, l.SourceBlocks.Value/20) || near(was.blocks, is.blocks, fewBlocks) {
			continue
		}
		why, dead := c.causeFor(name, was, is)
		if dead {
			l.Vacuum = append(l.Vacuum, sqltext.Identifier(name.Schema)+"."+sqltext.Identifier(name.Name))
			deadBlocks += gap(name)
			if known := c.source.Catalog[name]; known != nil && known.HeldBy != nil {
				why += " " + advice.VacuumCaveat(known)
			}
		}
		if why != "" && len(l.Lines) <= mostLines {
			l.Lines = append(l.Lines, fmt.Sprintf("Reading %s takes %s buffers on your database and %s on the %s. %s", name.Name, units.Count(was.blocks), units.Count(is.blocks), c.noun, why))
		}
	}
	// If dead rows explain no more than the tolerance, they are not the query's problem, and VACUUM must not take the place of its fix.
	if deadBlocks <= tolerance*l.SourceBlocks.Value && len(c.hotOnlyOnSource()) == 0 {
		l.Vacuum = nil
	}
}

// causeFor says why a table's buffers differ, if it is known, and whether VACUUM would remove the source's excess.
func (c comparison) causeFor(name catalog.Name, was, is reading) (why string, dead bool) {
	sameRows := near(was.rows, is.rows, 1)
	sameScans := slices.Equal(scansOf(c.source.Plan, name), scansOf(c.here.Plan, name))
	// With no rows on either side, the way of finding none does not matter.
	sameWork := sameRows && (sameScans || was.rows == 0)
	vanished := sameWork && is.blocks < was.blocks/2
	known := c.source.Catalog[name]
	vacuumed := known != nil && known.DeadRows == 0 && !known.LastVacuum.IsZero()
	switch {
	case vanished && was.fetches > 2*is.fetches:
		return "On your database its index-only scan reads table pages that are not all-visible. Try VACUUM.", true
	case vanished && c.searchesGIN(name):
		return "Your database uses more buffers for the same rows. The extra buffers are for a GIN index's pending list or on dead index entries, which a copy does not have. Try VACUUM.", true
	case vanished && vacuumed:
		return "The table has been vacuumed, so the extra buffers are empty space that the copy does not have. Try REINDEX or VACUUM FULL.", false
	case vanished:
		return "Your database uses more buffers for the same rows. The extra buffers are for dead rows or dead index entries, which a copy does not have. Try VACUUM.", true
	case !sameScans:
		return "", false
	case !sameRows:
		return fmt.Sprintf("The query reads %s of this table's rows on your database, and %s on the copy. %s", units.Count(was.rows), units.Count(is.rows), c.staleness()), false
	case !near(was.fetches, is.fetches, fewBlocks):
		return fmt.Sprintf("Its index-only scan reads the table %s times on your database and %s times on the copy, because hotleaf can only guess which pages are all-visible.",
			units.Count(was.fetches), units.Count(is.fetches)), false
	default:
		return "The rows are the same, but they are stored differently. The copy has no old row versions, and its indexes are newly built. Its empty space is only similar to your table's.", false
	}
}

func (c comparison) searchesGIN(name catalog.Name) bool {
	known := c.source.Catalog[name]
	return known != nil && slices.ContainsFunc(known.Indexes, func(index catalog.Index) bool {
		return index.Method == "gin" && slices.ContainsFunc(c.source.Plan.Nodes, func(n *plan.Node) bool { return n.Index == index.Name })
	})
}

// scansOf lists the ways in which a plan reads a table.
func scansOf(p *plan.Plan, name catalog.Name) (scans []string) {
	for _, n := range p.Nodes {
		if n.IsScan() && catalog.NameOf(n) == name {
			scans = append(scans, n.Title()+" "+strings.Join(n.Indexes(), " "))
		}
	}
	return scans
}

func (c comparison) staleness() string {
	if c.kept {
		return "Your database may have changed since it was copied: --refresh-twin copies it again."
	}
	return "The data may differ, or the query may depend on the time, the role or a setting."
}

func (c comparison) otherCause(replanned bool) string {
	why := "No single table explains the difference. Possible causes are a cold cache, long (TOASTed) values, or functions that read tables."
	if len(c.source.Further) > len(c.here.Further) {
		return "Rules (CREATE RULE) add statements on your database, and a twin has no rules. Use --clone to measure those statements."
	}
	if replanned {
		why = "The planner may see different sizes or statistics. Statistics for expression indexes and CREATE STATISTICS are " +
			"collected again on the copy, and an index there can have a different number of levels."
	}
	if c.kept {
		why += " " + c.staleness()
	}
	return why
}
