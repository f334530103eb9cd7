package advice

import "example.com/hotleaf/plan/catalog"

// manyRows stands for a number of rows that the plan does not show, and that may be too many to look up.
const manyRows = 1e12

// joinedRows returns how many rows the other side of a join gives by itself, and the tables that it reads.
func joinedRows(c *scanCase, d discard) (rows float64, from []catalog.Name) {
	other := otherSide(d.at, d.from)
	from = []catalog.Name{}
	for _, g := range c.groupsBelow(other) {
		from = append(from, c.aimAt(g, "").Tables...)
	}
	// The inner side of a nested loop may be searched for each row, and a merge join may stop reading either side early.
	isSearched := d.at.Type == "Nested Loop" && d.from == d.at.Inputs()[0] && other.Type != "Materialize"
	mayStopEarly := d.at.Type == "Merge Join" && other.Type != "Sort"
	if isSearched || mayStopEarly && other.Estimate.Rows > wrongFactor*other.Actual.Rows || limitAbove(other) != nil {
		return manyRows, from
	}
	if d.at.Type == "Merge Join" && other.Type == "Sort" && len(other.Inputs()) == 1 {
		other = other.Inputs()[0]
	}
	return c.distinctRows(other), from
}
