package indexing

// These decide which candidate comes first. None of them keeps an index out of Requirements.Candidates.
const (
	// clearGain is how many times fewer buffers a larger or more special index must read to go before a plain B-tree.
	clearGain = 1.5
	// brinAllowance is how many times more buffers a BRIN index may read and still go first, since it is so much smaller.
	brinAllowance = 2
	// newArmGain is how many times fewer buffers a new index must read to replace one that already serves an arm of an OR.
	newArmGain = 3
	// A key makes every entry larger, so it is dropped if the buffers then grow by no more than this factor plus these few.
	weakKeyFactor, weakKeySlack = 1.3, 4
	// INCLUDE makes an index much larger, so the table must take this many buffers, and the index must gain this factor.
	includeLeastHeapBlocks, includeGain = 40, 2.5
	// The included columns must keep the index much smaller than its table. Up to includeSmallBytes, any table allows them.
	includeMostColumns, includeMostBytes, includeSmallBytes = 5, 120, 32
	// rareShare is the largest part of the rows for which a partial index is worth serving fewer queries than a whole one.
	rareShare = 0.1
)

// These say where a BRIN index works at all.
const (
	// One row out of place widens its whole range of pages, so the table's order has to be all but perfect.
	brinLeastCorrelation = 0.9999
	// On a smaller table, a B-tree is small too.
	brinLeastPages = 1000
	// Shorter ranges make the index nearly as large as a B-tree. The default is also the longest that is proposed.
	brinFewestRangePages, brinDefaultRangePages = 8, 128
)

// These bound the work on a generated query with hundreds of conditions.
const (
	mostTermsTried = 8
	mostOrsTried   = 3
	mostOrArms     = 64
	// Each index slows every write, so one OR gets no more than these.
	mostOrIndexes = 4
)

// These keep an index from failing its build or a later write, so they do rule candidates out.
const (
	// An entry holds about 2,700 bytes. These leave room for other keys, and for values somewhat longer than today's.
	longestKeyBytes, longAverageKeyBytes = 1000, 500
	// A character takes up to four bytes, so a text that is cut to this length stays within longestKeyBytes.
	shortTextCharacters = 250
	// mostUnlimitedKeys allows for an order such as country, last name, first name and email.
	mostUnlimitedKeys = 4
	// mostIndexColumns is PostgreSQL's limit on the keys and included columns together.
	mostIndexColumns = 32
)

// These stand in for what the statistics and the plan do not say.
const (
	// guessedSelectivity places a condition without statistics after the selective ones, and before the rest.
	guessedSelectivity = 0.01
	// The statistics come from a sample, so they cannot show that no row matches.
	leastSelectivity = 1e-6
	// The planner takes a bound without statistics to keep one row in this many.
	openRangeDivisor = 3
	// fanOut is the number of entries in an inner page of a B-tree with narrow keys.
	fanOut = 300
	// An entry has a header and a line pointer, and a key takes at least one aligned word.
	entryHeaderBytes, leastKeyBytes = 14, 8
	// GIN compresses each row's address to about this.
	ginPostingBytes = 3
	// A search of a BRIN index reads its metapage, its map and a page of summaries.
	brinSearchPages = 3
)
