package advice

// One check, wantsIndex, works out the best access path to a table. It reports under the rule here that fits what it finds.

const filterDiscardsName = "filter-discards"

var filterDiscardsRule = &Rule{
	Name: filterDiscardsName, Topic: missingIndex, checkScan: wantsIndex, fixesExpressions: true,
	When: "A scan's filter discards 90% of the rows, or 80% if the remaining rows are stored together",
	Fix:  "An index on the filter's columns or expressions",
}

var likeTrigramRule = &Rule{
	Name: "like-trigram", Topic: missingIndex,
	When: "A filter uses a pattern that starts with a wildcard",
	Fix:  "A trigram index",
}

var repeatedScanRule = &Rule{
	Name: "repeated-scan", Topic: missingIndex,
	When: "A full scan is started 10 times or more",
	Fix:  "An index on the columns that the scan searches by",
}

var joinDiscardsRule = &Rule{
	Name: "join-discards", Topic: missingIndex,
	When: "A join discards 90% of a table's rows. The join may be several levels above the scan",
	Fix:  "An index on the join columns that lead to the table with the selective filter",
}

var sortBeforeLimitRule = &Rule{
	Name: "sort-before-limit", Topic: missingIndex,
	When: "`LIMIT` discards 75% of the rows after they are sorted",
	Fix:  "An index on the columns of the conditions, followed by the sort columns",
}

var limitWalkRule = &Rule{
	Name: "limit-walk", Topic: missingIndex,
	When: "An index is scanned to get the order for a `LIMIT`, and a filter discards most of its rows",
	Fix:  "An index on the columns of the conditions, followed by the sort columns. If the planner would still use the old index, the finding says how to prevent that",
}

var minMaxRule = &Rule{
	Name: "min-max", Topic: missingIndex,
	When: "All rows are read for `min` or `max`",
	Fix:  "An index on the columns of the conditions, followed by the aggregate's argument",
}

var columnOrderRule = &Rule{
	Name: "column-order", Topic: unusedIndex,
	When: "The query has no equality condition on the index's first columns",
	Fix:  "An index in the right order",
}

var partialIndexRule = &Rule{
	Name: "partial-index", Topic: unusedIndex,
	When: "The planner cannot prove that the query needs only rows that match the index's `WHERE`, for example when text is cast " +
		"to an enum. It is not reported if the query asks only for rows that the index leaves out",
	Fix: "Add the index's condition to the query, give the value in the column's type, or create an index without `WHERE`",
}

var invalidIndexRule = &Rule{
	Name: "invalid-index", Topic: unusedIndex, inSchema: true,
	When: "A concurrent build failed",
	Fix:  "`REINDEX`",
}

var rowPolicyRule = &Rule{
	Name: "row-policy", Topic: unusedIndex, outsideQuery: true,
	When: "A row security policy wraps the column in an expression, or PostgreSQL must check the policy first because the query's condition is not leakproof",
	Fix:  "A change to the policy or the query, which the finding describes",
}

var indexNotChosenRule = &Rule{
	Name: "index-not-chosen", Topic: unusedIndex, blamesPlanner: true,
	When: "A setting disables the index, or the planner overestimates the cost of an index that would read a tenth of the buffers",
	Fix:  "`random_page_cost`",
}
