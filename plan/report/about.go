package report

import "example.com/hotleaf/plan"

// About says in one sentence what a node of this type does, and when that is a problem. It is empty for a type that hotleaf does not know.
func About(n *plan.Node) string {
	if n.Type == "Aggregate" {
		switch n.Fields.Text("Strategy") {
		case "Hashed", "Mixed":
			return "It groups rows in a hash table, which is a problem when the groups do not fit in memory and go to disk."
		case "Sorted":
			return "It groups rows that arrive in order, which is a problem when a large sort has to put them in that order first."
		}
	}
	return aboutType(n.Type)
}

func aboutType(nodeType string) string {
	switch nodeType {
	case "Seq Scan":
		return "It reads the table from start to end, which is a problem when the table is large and a filter discards most rows."
	case "Sample Scan":
		return "It reads a random part of the table, which is a problem with BERNOULLI on a large table, as that still reads every page."
	case "Index Scan":
		return "It finds rows in an index and reads each from the table, which is a problem when they are many or a filter discards most."
	case "Index Only Scan":
		return "It answers from the index alone, which is a problem only when it has many heap fetches or reads far more entries than it returns."
	case "Bitmap Index Scan":
		return "It collects the places of matching rows from an index, which is a problem when it finds far more than the query keeps."
	case "Bitmap Heap Scan":
		return "It reads the pages that its bitmap lists, each once, which is a problem when most of their rows are discarded or only the first few are wanted."
	case "BitmapAnd":
		return "It keeps the rows that several indexes all found, which is a problem when each finds many, as one index on all the columns would not."
	case "BitmapOr":
		return "It unites the rows that several index searches found, which is a problem when one of them finds much of the table."
	case "Tid Scan":
		return "It reads rows by their physical address (ctid), which is a problem only when there are very many addresses."
	case "Tid Range Scan":
		return "It reads a range of the table's pages by ctid, which is a problem when the range covers most of a large table."
	case "Subquery Scan":
		return "It passes on the rows of a subquery, which is a problem when its filter discards rows that the subquery need not have made."
	case "Function Scan":
		return "It reads the rows that a function returns, which is a problem when the function is slow or the planner guesses their number wrongly."
	case "Table Function Scan":
		return "It turns a document into rows with XMLTABLE or JSON_TABLE, which is a problem when it parses large documents in many loops."
	case "Values Scan":
		return "It reads a VALUES list, which is a problem only when the list is so long that planning takes time."
	case "CTE Scan":
		return "It reads the stored result of a WITH query, which is a problem when that is large and is filtered or read many times, as it has no index."
	case "Named Tuplestore Scan":
		return "It reads a trigger's transition table, which is a problem when that is large and is read in many loops, as it has no index."
	case "WorkTable Scan":
		return "It reads the rows of a recursive query's last round, which is a problem when each round joins them to a whole table."
	case "Foreign Scan":
		return "It gets rows from another server or a file, which is a problem when a filter or a join that could run there runs here."
	case "Custom Scan":
		return "It is a step that an extension provides, which is a problem when its own time is a large share, for reasons that its manual gives."
	case "Nested Loop":
		return "It runs its second input once for each row of its first, which is a problem when there are many such rows and each run is costly."
	case "Hash Join":
		return "It looks up each row of its first input in a hash table of its second, which is a problem when few rows match or the table goes to disk."
	case "Merge Join":
		return "It walks two sorted inputs side by side, which is a problem when they need large sorts first or few of their rows match."
	case "Hash":
		return "It builds the hash table for the join above it, which is a problem when that does not fit in memory and takes several batches."
	case "Materialize":
		return "It stores its input so that it can be read again, which is a problem when a nested loop reads many rows from it many times."
	case "Memoize":
		return "It caches the inner rows of a nested loop by their key, which is a problem when keys seldom repeat, so that most lookups miss."
	case "Sort":
		return "It reads all its input and puts it in order, which is a problem when it goes to disk or sorts many rows to return a few."
	case "Incremental Sort":
		return "It finishes the order of rows that are sorted by their first keys, which is a problem when very many rows share those keys."
	case "Aggregate":
		return "It computes one result, such as a count, from all its input, which is a problem when that input is very large."
	case "Group":
		return "It keeps one row of each group in sorted input, which is a problem when many rows are read and sorted for a few groups."
	case "WindowAgg":
		return "It computes window functions over sorted rows, which is a problem when it ranks many rows and only the first of each group is kept."
	case "Unique":
		return "It drops duplicates from sorted rows, which is a problem when many rows are read and sorted to keep a few."
	case "SetOp":
		return "It computes INTERSECT or EXCEPT, which is a problem when one side is large and the other small, as both are read in full."
	case "Limit":
		return "It skips the rows of OFFSET and stops after those of LIMIT, which is a problem when it skips many or its input cannot stop early."
	case "LockRows":
		return "It locks each row for FOR UPDATE or FOR SHARE, which is a problem when the rows are many or it waits for another transaction."
	case "Append":
		return "It reads its inputs one after another, as for partitions or UNION ALL, which is a problem when it reads many that give no rows."
	case "Merge Append":
		return "It merges sorted inputs and keeps their order, which is a problem when they are many, as each must give a first row."
	case "Recursive Union":
		return "It repeats a recursive query until no new row comes, which is a problem when it takes many rounds or reaches the same rows many times."
	case "Gather":
		return "It collects rows from parallel workers, which is a problem when it passes very many rows or gets fewer workers than planned."
	case "Gather Merge":
		return "It collects rows from parallel workers and keeps their order, which is a problem when it passes very many rows or gets fewer workers than planned."
	case "Result":
		return "It computes expressions, or tests a condition once, which is a problem only when it calls a slow function."
	case "ProjectSet":
		return "It expands set-returning functions in the SELECT list into rows, which is a problem when each input row becomes very many."
	case "ModifyTable":
		return "It inserts, updates or deletes the rows of its input, which is a problem when many indexes or slow triggers add to each row's cost."
	case plan.StatementType:
		return "It is a statement that ran inside a function or a trigger, which is a problem when it is slow or is called for very many rows."
	default:
		return ""
	}
}
