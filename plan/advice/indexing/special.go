package indexing

import (
	"math"
	"slices"
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/sqltree"
)

// A trigram index can serve a pattern only if it has three word characters in a row.
var threeLetters = lazyregexp.New(`[\pL\pN]{3}`)

func hasTrigram(term *Term) bool {
	return term.Value.Kind != sqltree.Constant || threeLetters().MatchString(term.Value.Name)
}

var spatialTypes = []string{"box", "circle", "point", "polygon", "geometry", "geography"}

// containmentMethod returns the access method for a key of the term's type, or "" if the type is a plain one or not known.
func (t *Table) containmentMethod(term *Term) string {
	switch name := t.keyType(term); {
	case slices.Contains([]string{"jsonb", "tsvector", "hstore"}, name) || strings.HasSuffix(name, "[]"):
		return "gin"
	case strings.HasSuffix(name, "range") || slices.Contains([]string{"inet", "cidr", "ltree"}, name) || slices.Contains(spatialTypes, name):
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

// ginOrGist designs a GIN or GiST index for one term, or returns nil.
func (r *Requirements) ginOrGist(term *Term) *Candidate {
	// Trigrams serve a prefix too, where the texts may be too long for a B-tree.
	pattern := term.Test == Pattern || term.Test == Prefix && r.MayBeLong(term.Key)
	if !pattern && term.Test != Containment || !r.Indexable(term.Key) {
		return nil
	}
	index, k := parsedIndex{method: r.containmentMethod(term)}, plainKey(term.Key)
	switch name := r.keyType(term); {
	case pattern && isText(name):
		index.method, k.class = "gin", "gin_trgm_ops"
	case pattern, index.method == "", name == "jsonb" && term.Operator == "<@":
		return nil
	case strings.HasSuffix(name, "[]") && !slices.Contains(fixedTypes, strings.TrimSuffix(name, "[]")) && r.MayBeLong(term.Key):
		return nil // each element is an entry, with the same limit as a B-tree's
	case name == "jsonb" && term.Operator[0] == '@':
		k.class = "jsonb_path_ops"
	case name == "inet" || name == "cidr":
		k.class = "inet_ops"
	}
	index.keys = []key{k}
	return r.estimate(index)
}

// nearest returns the key whose distance from a point the rows are ordered by, or nil.
func (r *Requirements) nearest() *sqltree.Expr {
	if len(r.Order) != 1 || !r.Order[0].Is(sqltree.Operator, "<->") || r.Order[0].Descending {
		return nil
	}
	sides := r.Order[0].Args
	if len(sides) != 2 || !r.IsOwn(sides[0]) || len(r.Reads(sides[1])) > 0 {
		return nil
	}
	return r.withoutRelabel(sides[0])
}

// nearestFirst designs the GiST index that gives rows by their distance, or returns nil.
func (r *Requirements) nearestFirst() *Candidate {
	near := r.nearest()
	if near == nil || !r.Indexable(near) {
		return nil
	}
	k := plainKey(near)
	switch name := r.keyType(&Term{Key: near, Operator: "<->", Value: r.Order[0].Args[1]}); {
	case isText(name):
		k.class = "gist_trgm_ops"
	case !slices.Contains(spatialTypes, name):
		return nil
	}
	return r.estimate(parsedIndex{method: "gist", keys: []key{k}})
}

// brin designs a BRIN index for a wide range of a column that follows the table's order, or returns nil.
func (r *Requirements) brin() *Candidate {
	if r.Limit > 0 || r.Searches > 1 || r.Pages < brinLeastPages {
		return nil
	}
	for _, term := range r.mostSelective(r.Terms()) {
		if term.Test != Range || !term.IsOnColumn() {
			continue
		}
		column := r.Column(term.Key.Name)
		if math.Abs(column.Correlation) < brinLeastCorrelation || !column.IsQuantity() {
			continue
		}
		index := parsedIndex{method: "brin", keys: []key{plainKey(term.Key)}}
		found, _ := r.searchOf(index)
		pages := r.Pages * r.selectivityOf(found.bound)
		if pages >= 2*brinFewestRangePages {
			index.rangePages = min(brinDefaultRangePages, math.Exp2(math.Floor(math.Log2(pages/2))))
			return r.estimate(index)
		}
	}
	return nil
}
