package advice

// These are the thresholds by which the rules judge a plan. The cases in testdata/cases show what a change to one does.
// A constant that describes PostgreSQL, or that bounds the advisor's own work, stands beside its use.

// How much work is worth a finding.
const (
	leastShare       = 0.1    // To remove less of a plan would hardly be noticed.
	largeShare       = 0.3    // A rule whose evidence is weak, or whose fix is costly, waits for this much of the plan.
	mostOfTheTime    = 0.5    // Compiling and triggers are normal until they take longer than the query itself.
	leastBlocks      = 100    // Fewer buffers take well under a millisecond when they are cached.
	leastMS          = 5      // A shorter time may be noise.
	leastHandledRows = 50_000 // To handle so many rows takes about leastMS.
	leastCost        = 500    // This is the planner's price for a few hundred pages. It counts only where nothing was measured.
	leastHeapBlocks  = 40     // A page of results that could come from an index alone matters sooner than other work.
	leastRows        = 1000   // Fewer rows are discarded in less time than it takes to plan a query.
	leastGain        = 3      // A fix must be likely to read this many times fewer buffers, since the estimates here are rough.
	leastJoinShare   = 0.2    // Nearly every join discards some table's rows, so that has to be a good part of the whole.
)

// How findings and their fixes are ranked.
const (
	shareSteps      = 50 // Shares that differ by less than one such step leave the order to the rules, as no reader would notice.
	mostShareFactor = 4  // Where nearly all the cost lies in rows, even most of the buffers raise a share by no more than this.
	equalFixSlack   = 10 // Fixes that differ by so few buffers are equally good.
)

// What part of its rows a step may keep, and still count as wasteful.
const (
	fewKept        = 0.1  // If more are kept, to look each one up costs about as much as to read them all.
	mostDiscarded  = 0.9  // This is the part that is discarded where fewKept are kept.
	veryFewKept    = 0.03 // If more are kept and lie scattered, they are on nearly every page, and a full scan is right.
	almostNoneKept = 0.01 // This is waste even where no buffers are saved, since the rows still take time.
)

// What stands in for a figure that neither the plan nor the catalog gives.
const (
	rowsAPage          = 60   // A page holds this many rows of about 100 bytes.
	entriesAPage       = 200  // A page of a B-tree holds this many entries with a short key.
	rowsABuffer        = 30   // To find a buffer, and now and then to read it, takes about as long as to handle this many rows.
	descentBlocks      = 3    // A B-tree of a few million entries has this many levels.
	blocksASearch      = 4    // To find one row takes a descent and a page of the table.
	fewestEntriesAPage = 50   // A page of a B-tree holds this many entries even with long keys.
	usualNarrowing     = 1000 // An index's conditions keep about one row in this many.
)

// Which access paths are looked for.
const (
	leastFilteredOut  = 0.7  // A filter that discards less is not what makes a scan slow.
	leastRowsALoop    = 5    // EXPLAIN rounds the rows of each loop, so a filter that discards fewer cannot be judged.
	mostKeptInOrder   = 0.25 // An index in the right order spares the sort too, so it pays even if LIMIT keeps this part.
	fewestToOrder     = 10   // A scan that needs an index anyway may as well have so few rows in order.
	nearlyWhole       = 0.9  // A scan that read this part of its rows was not stopped early.
	blocksAJoin       = 3    // Each further table takes about this many buffers for a row that is read in order.
	leastSortedRows   = 40   // To sort or to skip fewer rows costs little more than a search would.
	overreadFactor    = 4    // An index is read too widely if that takes this many times the pages that its matches fill.
	leastInIndexShare = 0.7  // If a smaller part of a scan's buffers is in the index, the table is the cost.
)

// When a finding names an index. These rule nothing out of IndexCandidates.
const (
	leastClusteredDiscarded = 0.8  // Between this and mostDiscarded, an index gains only if the kept rows lie together.
	strongCorrelation       = 0.9  // Above this, the table lies in a column's order.
	newIndexGain            = 2    // An index that exists, or an earlier access path, stands unless another gains this factor.
	newIndexSlack           = 8    // A new index must also spare more than a couple of searches would take.
	earlyStopGain           = 10   // An order that reads this many times fewer rows stays fast when more of them match.
	mostKeptUnsortable      = 0.02 // With no index to offer, a sort is worth a finding only if LIMIT keeps almost nothing.
	passedOverGain          = 10   // The planner knows more than this model does, so only a large gain is held against it.
	leastPassedOverBlocks   = 300  // On a smaller scan, the planner's other choice costs too little to question.
	fastRandomPageCost      = 1.5  // A random_page_cost up to this is set for fast storage already.
	leastRowsASearch        = 10   // A search for a row or two gains little from an index-only scan.
	leastBlocksARow         = 0.2  // With fewer buffers for each row, the rows lie together, and the table is cheap to visit.
	leastIndexOnlyBlocks    = 500  // A quicker scan is not worth a wider index, unless it fills a page of results.
)

// Estimates and statistics.
const (
	weakCorrelation      = 0.5    // Above this, rows with near values may lie together.
	mostOrderByChance    = 0.9    // If equal values alone give this correlation, it says nothing of where the other rows lie.
	wrongFactor          = 10     // Smaller errors are common, and seldom change a plan.
	inheritedFactor      = 3      // An input that is this far off explains much of its parent's error.
	leastRescans         = 100    // With fewer rescans of its inner side, a nested loop is little worse than another join.
	leastSearches        = 1000   // Fewer index searches cost less than to hash a table of any size.
	leastBlindSearches   = 10_000 // Where the table's size is unknown, only so many are likely to cost more than to read it once.
	staleShare           = 0.1    // Autovacuum analyzes a table once this much of it has changed.
	leastUnanalyzedPages = 10     // Autovacuum never analyzes a table of a few rows, and that seldom does harm.
	leastRiskyRows       = 100    // A join that gives fewer rows is quick in any order.
)

// Dead rows and partitions.
const (
	leastDead            = 100  // Every busy table has a few dead rows.
	deadFactor           = 3    // An index that gives this many entries for each live row is mostly dead.
	leastFetchRate       = 0.3  // Any table that is written to has some pages that are not all-visible.
	unevenFactor         = 3    // Chance does not make one hash partition this many times the size of another.
	leastUnprunedLeaves  = 4    // Among fewer partitions, chance may leave most of them without a match.
	leastEmptyLeaves     = 0.75 // If this part of the partitions give no row, the condition likely follows the partition key.
	mostHiddenRows       = 3    // Over many loops, a few rows round to none. A partition counts as empty if it can hide fewer than this.
	leastAllVisible      = 0.5  // If fewer pages are all-visible, the planner seldom chooses an index-only scan.
	sparseRowsAPage      = 0.25 // A partition with fewer live rows for each page is mostly dead rows, however wide they are.
	leastSkewShare       = 0.4  // More rows explain a hot partition if they account for this part of its extra work.
	leastAlikePartitions = 3    // Two partitions with the same fault may be chance.
)

// The query's shape.
const (
	leastCopies          = 5       // With fewer matches for each row, to stop at the first saves little.
	leastReruns          = 10      // A subquery or a full scan that runs less often gains little from a fix.
	offsetFactor         = 4       // The first few pages of a list skip fewer rows than this for each that they return.
	wasteFactor          = 30      // With no cause to show, a scan must read this many times what is needed.
	leastWastedBlocks    = 1000    // A finding with no cause and no fix is worth reading only about a large scan.
	leastWastedRows      = 100_000 // This is the same for a node that reads no table.
	mostCostLeft         = 0.7     // A rewrite must cut the planner's cost to this part, as smaller differences mean little.
	leastSiblings        = 3       // To merge two subqueries saves half of their work at most.
	leastMultiplication  = 2       // A left join that gives this many rows for each that it keeps is to many rows, and not to one.
	leastCTERows         = 100     // A smaller CTE has too few rows to leave out.
	groupSearchGain      = 1.5     // A search for each group also spares the grouping, so it may gain less than leastGain in buffers.
	leastKeysetDiscarded = 0.5     // A keyset that skips fewer of the rows is still on its first pages.
)

// Time. A busy machine can stall any short step, so each of these rules waits for a time that is long in itself.
const (
	leastCallingMS      = 50    // A node that calls a function must take this long for its time per row to count.
	leastUncountedMS    = 200   // Work must take this long for its time to overrule its rows and buffers.
	leastCalls          = 10    // The first calls of a function also pay to plan its queries.
	slowFilterMS        = 0.003 // Plain conditions take a fraction of this for each row.
	slowCallMS          = 0.05  // A function that runs no query takes a fraction of this.
	slowTriggerMS       = 0.5   // A foreign key's check that finds its row by an index takes a fraction of this.
	leastTriggerMS      = 100   // Triggers must take this long if no cause is known.
	leastUnindexedKeyMS = 10    // Less will do if the catalog shows a foreign key without an index.
	leastCompilingMS    = 20    // Any compiling takes a few milliseconds.
	leastPlanningMS     = 1000  // Planning must take this long if the plan shows no reason for it.
	leastExplainedMS    = 20    // Less will do with manyLeaves or manyJoins.
	manyLeaves          = 500   // The planner takes milliseconds to open this many partitions.
	manyJoins           = 8     // This is the default of join_collapse_limit.
)

// Storage and memory.
const (
	slowReadMS        = 1         // Fast storage takes a tenth of this for a page.
	leastColdReads    = 1000      // Most queries miss the cache for a few pages.
	leastColdShare    = 0.8       // A cache that holds a fair part of the pages is not cold.
	leastWaitingShare = 0.25      // Reads that take less of the time come from the system's cache.
	leastSpillBytes   = 1 << 20   // A smaller spill stays in the system's cache.
	mostWorkMem       = 512 << 20 // Several nodes and processes may each take this much at once.
)
