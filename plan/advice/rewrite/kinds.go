package rewrite

// A NamedKind is a Kind with a few words that tell its rewrites from those of the others.
type NamedKind struct {
	Name string
	Kind Kind
}

// Kinds lists every kind of rewrite. Those that seldom make a query slower come first.
var Kinds = []NamedKind{
	{"a condition on the bare column", MakeSargable},
	{"a row comparison", RowComparison},
	{"no DISTINCT", DropDistinct},
	{"no unused left joins", DropUnusedJoins},
	{"the function called once", CallOnce},
	{"HAVING's test in WHERE", BeforeGrouping},
	{"NOT EXISTS", NotExists},
	{"a condition repeated across a join", RepeatAcrossJoin},
	{"the first rows of each group", TopRowsOfEachGroup},
	{"each group's extreme first", TopRowsByExtreme},
	{"LATERAL", Lateral},
	{"IN for one group", CorrelateIn},
	{"IN as an array", AnyOfArray},
	{"the join's keys first", KeysFirst},
	{"the page's keys first", PageOfKeys},
	{"a subquery for each aggregate", AggregatesApart},
	{"a grouped join", GroupedJoin},
	{"the groups in a CTE", GroupedLookup},
	{"one scan with FILTER", MergeScans},
	{"the CTE inlined", Inline},
	{"a materialized CTE", Materialize},
	{"EXISTS for a count", ExistsForCount},
	{"EXISTS for a join", Exists},
	{"the second query narrowed", NarrowSecond},
	{"UNION for OR", Union},
	{"lookups by LATERAL", Lookups},
	{"lookups for EXISTS", LookupsForExists},
	{"an index's order for LIMIT", OrderForIndex},
	{"an order that no index has", AvoidOrderedScan},
}
