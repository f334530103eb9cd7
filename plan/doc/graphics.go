package doc

// Graphics is what a web page shows in place of a block's table.
type Graphics struct {
	Tree     *Tree
	HeatMaps []HeatMap
}

// A Tree is rows of figures that fold.
type Tree struct {
	Columns []Column
	BarsOf  string // what the bars are a share of, such as "time"
	Root    *Branch
}

// A Branch is one row of a Tree, with those below it.
type Branch struct {
	Name, Target string
	About        string   // a sentence on its kind
	Remarks      []Remark // lines under the name
	Mood         Mood
	// Own is shown while the branch is unfolded. Whole, which includes the children, is shown while it is folded.
	Own, Whole Figures
	Open       bool
	Children   []*Branch
}

// A Remark is one line about a Branch.
type Remark struct {
	Text string
	Mood Mood
}

// Figures is a cell for each column of a Tree, and the length of a bar from 0 to 1.
type Figures struct {
	Cells []Cell
	Share float64
}

// A HeatMap is rows of tiles, each as dark as its work.
type HeatMap struct {
	Title string
	Rows  []HeatRow
}

// A HeatRow is the tiles under one name, which may be empty.
type HeatRow struct {
	Name  string
	Tiles []Tile
}

// A Tile is one cell of a HeatMap.
type Tile struct {
	Label string // empty in a map that is too large for names
	About string
	Level int // from 0, for no work, to 5, for hot
}
