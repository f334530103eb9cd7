package indexing

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"example.com/hotleaf/plan/sqltree"
)

// A trigram index can serve a pattern only if it has three word characters in a row.
var threeLetters = regexp.MustCompile(`[\pL\pN]{3}`)

func hasTrigram(term *Term) bool {
	return term.Value.Kind != sqltree.Constant || threeLetters.MatchString(term.Value.Name)
}

var spatialTypes = []string{"box", "circle", "point", "polygon", "geometry", "geography"}

// memberMethod returns the access method for a key of the term's type, or "" if the type is a plain one or not known.
func (t *Table) memberMethod(term *Term) string {
	switch name := t.keyType(term); {
	case name == "jsonb" || name == "tsvector" || name == "hstore" || strings.HasSuffix(name, "[]"):
		return "gin"
	case strings.HasSuffix(name, "range") || name == "inet" || name == "cidr" || name == "ltree" || slices.Contains(spatialTypes, name):
		return "gist"
	default:
		return ""
	}
}

// keyType is TypeOf the term's key. Without a catalog, the value that it is compared with may tell.
func (t *Table) keyType(term *Term) string {
	name := t.TypeOf(term.Key)
	if name != "" || t.Root != nil || term.Value == nil {
		return name[strings.LastIndexByte(name, '.')+1:]
	}
	switch value := t.TypeOf(term.Value); {
	case value == "tsquery":
		return "tsvector"
	case value == "jsonpath" || term.Operator[0] == '?':
		return "jsonb"
	case term.Operator == "<@":
		return "" // an element, or a smaller range
	default:
		return value
	}
}

// inverted designs a GIN or GiST index for one term, or returns nil.
func (a *Ask) inverted(term *Term) *Design {
	// Trigrams serve a prefix too, where the texts may be too long for a B-tree.
	pattern := term.Test == Pattern || term.Test == Prefix && a.MayBeLong(term.Key)
	if !pattern && term.Test != Member || !a.Indexable(term.Key) {
		return nil
	}
	s, k := shape{method: a.memberMethod(term)}, plainKey(term.Key)
	switch name := a.keyType(term); {
	case pattern && isText(name):
		s.method, k.class = "gin", "gin_trgm_ops"
	case pattern || s.method == "" || name == "jsonb" && term.Operator == "<@":
		return nil
	case strings.HasSuffix(name, "[]") && !slices.Contains(fixedTypes, strings.TrimSuffix(name, "[]")) && a.MayBeLong(term.Key):
		return nil // each element is an entry, with the same limit as a B-tree's
	case name == "jsonb" && term.Operator[0] == '@':
		k.class = "jsonb_path_ops"
	case name == "inet" || name == "cidr":
		k.class = "inet_ops"
	}
	s.keys = []key{k}
	return a.price(s)
}

// nearest returns the key whose distance from a point the rows are ordered by, or nil.
func (a *Ask) nearest() *sqltree.Expr {
	if len(a.Order) != 1 || a.Order[0].Kind != sqltree.Operator || a.Order[0].Name != "<->" || a.Order[0].Descending {
		return nil
	}
	sides := a.Order[0].Args
	if len(sides) != 2 || !a.IsOwn(sides[0]) || len(a.Reads(sides[1])) > 0 {
		return nil
	}
	return a.unwrapped(sides[0])
}

// nearestFirst designs the GiST index that gives rows by their distance, or returns nil.
func (a *Ask) nearestFirst() *Design {
	near := a.nearest()
	if near == nil || !a.Indexable(near) {
		return nil
	}
	k := plainKey(near)
	switch name := a.keyType(&Term{Key: near, Operator: "<->", Value: a.Order[0].Args[1]}); {
	case isText(name):
		k.class = "gist_trgm_ops"
	case !slices.Contains(spatialTypes, name):
		return nil
	}
	return a.price(shape{method: "gist", keys: []key{k}})
}

// brin designs a BRIN index for a wide range of a column that follows the table's order, or returns nil.
func (a *Ask) brin() *Design {
	// One row out of place widens its whole range, so the order has to be all but perfect.
	const leastCorrelation, leastPages, fewestRangePages, mostRangePages = 0.9999, 1000, 8, 128
	if a.Wanted > 0 || a.Searches > 1 || a.Pages < leastPages {
		return nil
	}
	for _, term := range a.mostSelective(a.Terms()) {
		if term.Test != Range || !term.IsOnColumn() {
			continue
		}
		column := a.Column(term.Key.Name)
		if math.Abs(column.Correlation) < leastCorrelation || !column.IsQuantity() {
			continue
		}
		s := shape{method: "brin", keys: []key{plainKey(term.Key)}}
		found, _ := a.searchOf(s)
		pages := a.Pages * a.share(found.bound)
		if pages >= 2*fewestRangePages {
			s.rangePages = min(mostRangePages, math.Exp2(math.Floor(math.Log2(pages/2))))
			return a.price(s)
		}
	}
	return nil
}
