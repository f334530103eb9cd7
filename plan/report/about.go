package report

import "example.com/hotleaf/plan"

// About says what a node of this type does, and when that is slow. It is empty for a type that hotleaf does not know.
func About(n *plan.Node) string {
	if n.Type == "Aggregate" {
		switch n.Fields.Text("Strategy") {
		case "Hashed", "Mixed":
			return "It groups rows in a hash table. This can be slow when the groups do not fit in memory and go to disk."
		case "Sorted":
			return "It groups rows that arrive in order. This can be slow when a large sort has to put them in that order first."
		}
	}
	return aboutType(n.Type)
}

func aboutType(nodeType string) string {
	switch nodeType {
	case "Seq Scan":
		return "It reads the table from start to end. This can be slow when the table is large and a filter discards most rows."
	case "Sample Scan":
		return "It reads a random sample of the table. BERNOULLI is slow on a large table, because it still reads every page."
	case "Index Scan":
		return "It finds rows in an index, and reads each from the table. This can be slow when there are many rows, or a filter discards most of them."
	case "Index Only Scan":
		return "It reads only the index, not the table. This can be slow when it has many heap fetches, or reads far more entries than it returns."
	case "Bitmap Index Scan":
		return "It uses an index to list where the matching rows are. This can be slow when it finds far more rows than the query keeps."
	case "Bitmap Heap Scan":
		return "It reads each table page that its bitmap lists, once. This can be slow when most rows are discarded, or only the first few are needed."
	case "BitmapAnd":
		return "It keeps the rows that all of several indexes found. This can be slow when each index finds many rows. One index on all the columns avoids that."
	case "BitmapOr":
		return "It combines the rows that several index searches found. This can be slow when one search finds a large part of the table."
	case "Tid Scan":
		return "It reads rows by their physical address (ctid). This is slow only when there are very many addresses."
	case "Tid Range Scan":
		return "It reads a range of the table's pages by ctid. This can be slow when the range covers most of a large table."
	case "Subquery Scan":
		return "It returns the rows of a subquery. This can be slow when the subquery makes many rows that the filter then discards."
	case "Function Scan":
		return "It reads the rows that a function returns. Check whether the function is slow, and whether its row estimate is wrong."
	case "Table Function Scan":
		return "It turns a document into rows with XMLTABLE or JSON_TABLE. This can be slow when it parses large documents in many loops."
	case "Values Scan":
		return "It reads a VALUES list. This is slow only when the list is so long that planning takes time."
	case "CTE Scan":
		return "It reads the stored result of a WITH query. That result has no index, so this is slow when it is large and is filtered or read many times."
	case "Named Tuplestore Scan":
		return "It reads a trigger's transition table. That table has no index, so this is slow when it is large and is read many times."
	case "WorkTable Scan":
		return "It reads the rows from the previous step of a recursive query. This can be slow when each step joins them to a whole table."
	case "Foreign Scan":
		return "It gets rows from another server or a file. This can be slow when a filter or a join runs here instead of on the other server."
	case "Custom Scan":
		return "It is a step that an extension provides. If it is slow, see the extension's manual."
	case "Nested Loop":
		return "It runs its second input once for each row of its first input. This can be slow when there are many such rows and each run is expensive."
	case "Hash Join":
		return "It puts its second input in a hash table, and looks up each row of its first input there. This can be slow when few rows match or the hash table goes to disk."
	case "Merge Join":
		return "It joins two sorted inputs by reading them side by side. This can be slow when they need large sorts first, or few rows match."
	case "Hash":
		return "It builds the hash table for the join above it. This can be slow when the hash table does not fit in memory and takes several batches."
	case "Materialize":
		return "It stores its input so that it can be read again. This can be slow when a nested loop reads many rows from it many times."
	case "Memoize":
		return "It caches the inner rows of a nested loop by their key. This can be slow when keys rarely repeat, so that most lookups miss."
	case "Sort":
		return "It reads all its input and sorts it. This can be slow when the sort goes to disk, or sorts many rows to return a few."
	case "Incremental Sort":
		return "It sorts rows that are already sorted by their first keys. This can be slow when very many rows have the same first keys."
	case "Aggregate":
		return "It computes one result, such as a count, from all its input. This can be slow when that input is very large."
	case "Group":
		return "It keeps one row of each group in sorted input. This can be slow when many rows are read and sorted for a few groups."
	case "WindowAgg":
		return "It computes window functions over sorted rows. This can be slow when it ranks many rows and only the first of each group is kept."
	case "Unique":
		return "It drops duplicates from sorted rows. This can be slow when many rows are read and sorted to keep a few."
	case "SetOp":
		return "It computes INTERSECT or EXCEPT, and reads both inputs in full. This is wasteful when one input is large and the other is small."
	case "Limit":
		return "It skips the OFFSET rows, and stops after the LIMIT rows. This can be slow when it skips many rows, or its input cannot stop early."
	case "LockRows":
		return "It locks each row for FOR UPDATE or FOR SHARE. This can be slow when there are many rows, or it waits for another transaction."
	case "Append":
		return "It reads its inputs one after another, as for partitions or UNION ALL. This is wasteful when many inputs return no rows."
	case "Merge Append":
		return "It merges sorted inputs and keeps their order. This is slow with many inputs, because it must read the first row of each."
	case "Recursive Union":
		return "It repeats a recursive query until it finds no new rows. This can be slow when it takes many steps or reaches the same rows many times."
	case "Gather":
		return "It collects rows from parallel workers. This can be slow when it collects very many rows or gets fewer workers than planned."
	case "Gather Merge":
		return "It collects rows from parallel workers and keeps their order. This can be slow when it collects very many rows or gets fewer workers than planned."
	case "Result":
		return "It computes expressions, or tests a condition once. This is slow only when it calls a slow function."
	case "ProjectSet":
		return "It expands set-returning functions in the SELECT list into rows. This can be slow when each input row becomes very many rows."
	case "ModifyTable":
		return "It inserts, updates or deletes the rows of its input. This can be slow when many indexes or slow triggers add to each row's cost."
	case plan.StatementType:
		return "It is a statement that ran inside a function or a trigger. Check how long one call takes, and how many calls there are."
	default:
		return ""
	}
}
