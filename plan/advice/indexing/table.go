// Package indexing designs the indexes that could serve one scan of a table, and says why none that exists does.
// It estimates new and existing indexes by one model, in buffers. Estimates put the candidates in order. Only safety
// rules one out: an index has to build, and must not make a later write fail.
package indexing

import (
	"cmp"
	"slices"
	"strings"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/sqltree"
)

// A Table is the table to be indexed, as one scan sees it.
type Table struct {
	Name        catalog.Name // the parent, for a partition
	Partitioned bool
	Aliases     []string
	// Root has the columns, and Leaf the indexes and sizes. They differ only for a partition, and are nil without a catalog.
	Root, Leaf *catalog.Table
	Server     catalog.Server
	// MayBeVarchar reports whether a column that is cast to text may be a varchar. It is asked only where no catalog says.
	MayBeVarchar func() bool
	// IsFixed reports whether a condition's constants are in the query's text, and so the same in every call.
	IsFixed func(*Term) bool

	parsed []parsedIndex
}

// Column returns what the catalog says of a column, which may be nothing.
func (t *Table) Column(name string) catalog.Column {
	if t.Root == nil {
		return catalog.Column{}
	}
	column := t.Root.Column(name)
	// The saved runs of earlier releases have no limits.
	if column.MostBytes == 0 && slices.Contains(fixedTypes, column.Type) {
		column.MostBytes = int(column.Width)
	}
	return column
}

// Owns reports whether e is one of the table's columns. One without an alias is, unless the catalog says otherwise.
func (t *Table) Owns(e *sqltree.Expr) bool {
	if e.Kind != sqltree.Column {
		return false
	}
	if slices.Contains(t.Aliases, e.Alias) {
		return true
	}
	mayExist := t.Root == nil || t.Column(e.Name).Name != "" || slices.Contains(systemColumns, e.Name)
	return e.Alias == "" && mayExist
}

var systemColumns = []string{"*", "ctid", "tableoid", "xmin", "xmax", "cmin", "cmax"}

// Reads returns the table's columns in an expression, each once.
func (t *Table) Reads(e *sqltree.Expr) []string {
	var columns []string
	for part := range e.All() {
		if t.Owns(part) && !slices.Contains(columns, part.Name) {
			columns = append(columns, part.Name)
		}
	}
	return columns
}

// IsOwn reports whether an expression is worked out from the table's row, and from nothing else.
func (t *Table) IsOwn(e *sqltree.Expr) bool {
	readsOtherTable := e.HasFunc(func(part *sqltree.Expr) bool { return part.Kind == sqltree.Column && !t.Owns(part) })
	return !readsOtherTable && e.Has(sqltree.Column) && !e.Has(sqltree.Subplan, sqltree.Parameter)
}

// RowBytes returns the average size of a row's values, or 0 if the statistics do not say.
func (t *Table) RowBytes() (bytes float64) {
	if t.Root == nil {
		return 0
	}
	for _, column := range t.Root.Columns {
		if !column.Analyzed() && !column.Virtual {
			return 0
		}
		bytes += column.Width * (1 - column.NullShare)
	}
	return bytes
}

// AllVisibleShare returns the part of the table's pages that an index-only scan can skip.
func (t *Table) AllVisibleShare() float64 {
	if t.Leaf == nil {
		return 1
	}
	return min(1, float64(t.Leaf.AllVisible)/max(1, Pages(t.Leaf)))
}

// PageBytes is the size of a page in all but specially built servers.
const PageBytes = 8192

// Pages returns a table's present size.
func Pages(t *catalog.Table) float64 {
	return float64(cmp.Or(t.Bytes/PageBytes, t.Pages))
}

// withoutRelabel removes a cast that changes only the type's name, as from varchar to text or from a domain to its base.
func (t *Table) withoutRelabel(e *sqltree.Expr) *sqltree.Expr {
	if e.Kind != sqltree.Cast {
		return e
	}
	arg := t.withoutRelabel(e.Args[0])
	from := t.TypeOf(arg)
	isUntypedColumn := from == "" && arg.Kind == sqltree.Column && t.MayBeVarchar != nil
	toOwnType := from == e.Type && strings.HasSuffix(e.SQL, "::"+e.Type)
	varcharToText := e.Type == "text" && (from == "character varying" || isUntypedColumn && t.MayBeVarchar())
	cidrToInet := e.Type == "inet" && from == "cidr"
	if toOwnType || varcharToText || cidrToInet {
		return arg
	}
	return e
}
