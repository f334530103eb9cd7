package indexing

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
)

// worthMore is how many times fewer buffers a larger or more special index must read to be preferred.
const worthMore = 1.5

// Propose returns the best new index, or several for an OR. It returns nil if none would serve.
func (a *Ask) Propose() *Design {
	best := a.btree(false)
	consider := func(d *Design) {
		if best == nil || d != nil && d.Blocks*worthMore < best.Blocks {
			best = d
		}
	}
	if a.Order != nil {
		ordered := a.btree(true)
		// It spares the sort as well, which the buffers do not show, and stays as fast when more rows match.
		if best != nil && ordered != nil && ordered.Fetched*worthMore < best.Fetched && (best.Covers || ordered.Blocks < best.Blocks*worthMore) {
			best = ordered
		}
		consider(ordered)
		consider(a.nearestFirst())
	}
	for _, term := range a.mostSelective(a.Terms()) {
		consider(a.inverted(term))
		consider(a.hashed(term))
		consider(a.guarded(term))
	}
	if small := a.brin(); small != nil && best != nil && small.Blocks < 2*best.Blocks {
		best = small
	}
	if best != nil {
		best.Indexes = []catalog.Index{a.proposal(best.shape)}
	}
	for _, d := range a.eitherWays() {
		if len(d.Indexes) > 0 {
			consider(d)
		}
	}
	return best
}

// mostSelective returns the few terms that are worth trying as keys, the best first.
func (a *Ask) mostSelective(terms []*Term) []*Term {
	const mostTried = 8
	shares := make(map[*Term]float64, len(terms))
	for _, term := range terms {
		share, known := a.Expected([]*Term{term})
		if !known {
			const guess = 0.01
			share = guess
		}
		shares[term] = share
	}
	sorted := slices.Clone(terms)
	slices.SortStableFunc(sorted, func(x, y *Term) int { return cmp.Compare(shares[x], shares[y]) })
	return sorted[:min(len(sorted), mostTried)]
}

// Covering returns the named index with the columns added that would spare it the table, or nil.
func (a *Ask) Covering(index string) *Design {
	s, ok := a.named(index)
	if !ok || s.method != "btree" {
		return nil
	}
	s.existing = nil
	plain := a.price(s)
	if plain == nil || plain.Covers {
		return nil
	}
	d := a.withColumns(s)
	if d != nil {
		d.Indexes = []catalog.Index{a.proposal(d.shape)}
	}
	return d
}

// withColumns includes the other columns that are read, if they are few, narrow and of limited length.
func (a *Ask) withColumns(s shape) *Design {
	// These keep an index much smaller than its table.
	const mostColumns, mostBytes, alwaysSmall = 5, 120, 32
	if a.Outputs == nil || a.Root == nil {
		return nil
	}
	found, _ := a.searchOf(s)
	s.include = slices.Concat(s.include, a.uncovered(s, found))
	var bytes float64
	for _, name := range s.include {
		// One long value in an included column would fail its insert, however short today's values are.
		column := a.Column(name)
		if column.Width == 0 || column.MostBytes == 0 {
			return nil
		}
		bytes += column.Width
	}
	if a.mostBytes(s) > catalog.MostEntryBytes {
		return nil
	}
	if len(s.include) > mostColumns || bytes > mostBytes || bytes > alwaysSmall && bytes > a.RowBytes()/2 {
		return nil
	}
	return a.price(s)
}

func (a *Ask) proposal(s shape) catalog.Index {
	p := catalog.Index{Table: a.Name, Partitioned: a.Partitioned, Method: s.method, MostBytes: a.mostBytes(s)}
	terms := a.Terms()
	var words, predicate []string
	for i, k := range s.keys {
		text := k.SQL
		if k.Kind != sqltree.Column && k.Kind != sqltree.Call {
			text = "(" + text + ")"
		}
		class := k.class
		if strings.HasSuffix(class, "_trgm_ops") && !strings.Contains(class, ".") {
			class, p.Extension = a.fromExtension("pg_trgm", class)
		}
		p.Keys = append(p.Keys, catalog.Key{Expression: text, Collation: k.collation, Class: class, Order: k.Order()})
		words = append(words, a.Reads(k.Expr)...)
		if p.Equal == i && slices.ContainsFunc(terms, func(term *Term) bool { return term.Test == Equal && term.Key.SQL == k.SQL }) {
			p.Equal++
		}
	}
	for _, name := range s.include {
		p.Include = append(p.Include, sqltext.Identifier(name))
	}
	settled := map[*Term]bool{}
	for _, term := range s.predicate {
		settled[term] = true
		text := term.SQL
		if term.Kind == sqltree.Or {
			text = term.Operand()
		}
		predicate = append(predicate, text)
	}
	p.Predicate, p.Omitted = strings.Join(predicate, " AND "), 1-a.share(settled)
	if s.method == "brin" {
		p.Options = fmt.Sprintf("pages_per_range = %.0f, autosummarize = on", s.rangePages)
	}
	// An invalid index may have taken the name already.
	for salt := p.Definition(); p.Name == "" || a.Root.Index(p.Name) != nil; salt += "+" {
		p.Name = ObjectName(a.Name, words, salt, "idx")
	}
	return p
}

// fromExtension returns an operator class as SQL, and the extension if that has to be created first.
func (t *Table) fromExtension(extension, class string) (qualified, missing string) {
	switch schema, installed := t.Server.Extensions[extension]; {
	case !installed:
		return class, extension
	case schema != "":
		return schema + "." + class, ""
	default:
		return class, ""
	}
}
