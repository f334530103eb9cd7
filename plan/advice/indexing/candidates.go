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

// BestNew returns the best new index, or several for an OR. It returns nil if none would serve.
func (r *Requirements) BestNew() *Candidate {
	best := r.btree(false)
	consider := func(d *Candidate) {
		if best == nil || d != nil && d.Blocks*worthMore < best.Blocks {
			best = d
		}
	}
	if r.Order != nil {
		ordered := r.btree(true)
		// It spares the sort as well, which the buffers do not show, and stays as fast when more rows match.
		if best != nil && ordered != nil && ordered.Fetched*worthMore < best.Fetched && (best.Covers || ordered.Blocks < best.Blocks*worthMore) {
			best = ordered
		}
		consider(ordered)
		consider(r.nearestFirst())
	}
	for _, term := range r.mostSelective(r.Terms()) {
		consider(r.ginOrGist(term))
		consider(r.hash(term))
		consider(r.guarded(term))
	}
	if small := r.brin(); small != nil && best != nil && small.Blocks < 2*best.Blocks {
		best = small
	}
	if best != nil {
		best.Indexes = []catalog.Index{r.proposal(best.index)}
	}
	for _, d := range r.bitmapOrs() {
		if len(d.Indexes) > 0 {
			consider(d)
		}
	}
	return best
}

// mostSelective returns the few terms that are worth trying as keys, the best first.
func (r *Requirements) mostSelective(terms []*Term) []*Term {
	const mostTried = 8
	shares := make(map[*Term]float64, len(terms))
	for _, term := range terms {
		share, known := r.ExpectedSelectivity([]*Term{term})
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
func (r *Requirements) Covering(index string) *Candidate {
	s, ok := r.indexNamed(index)
	if !ok || s.method != "btree" {
		return nil
	}
	s.existing = nil
	plain := r.estimate(s)
	if plain == nil || plain.Covers {
		return nil
	}
	d := r.withIncluded(s)
	if d != nil {
		d.Indexes = []catalog.Index{r.proposal(d.index)}
	}
	return d
}

// withIncluded includes the other columns that are read, if they are few, narrow and of limited length.
func (r *Requirements) withIncluded(s parsedIndex) *Candidate {
	// These keep an index much smaller than its table.
	const mostColumns, mostBytes, alwaysSmall = 5, 120, 32
	if r.Outputs == nil || r.Root == nil {
		return nil
	}
	found, _ := r.searchOf(s)
	s.include = slices.Concat(s.include, r.uncovered(s, found))
	var bytes float64
	for _, name := range s.include {
		// One long value in an included column would fail its insert, however short today's values are.
		column := r.Column(name)
		if column.Width == 0 || column.MostBytes == 0 {
			return nil
		}
		bytes += column.Width
	}
	if r.mostBytes(s) > catalog.MostEntryBytes {
		return nil
	}
	if len(s.include) > mostColumns || bytes > mostBytes || bytes > alwaysSmall && bytes > r.RowBytes()/2 {
		return nil
	}
	return r.estimate(s)
}

func (r *Requirements) proposal(s parsedIndex) catalog.Index {
	p := catalog.Index{Table: r.Name, Partitioned: r.Partitioned, Method: s.method, MostBytes: r.mostBytes(s)}
	terms := r.Terms()
	var words, predicate []string
	for i, k := range s.keys {
		text := k.SQL
		if k.Kind != sqltree.Column && k.Kind != sqltree.Call {
			text = "(" + text + ")"
		}
		class := k.class
		if strings.HasSuffix(class, "_trgm_ops") && !strings.Contains(class, ".") {
			class, p.Extension = r.fromExtension("pg_trgm", class)
		}
		p.Keys = append(p.Keys, catalog.Key{Expression: text, Collation: k.collation, Class: class, Order: k.Order()})
		words = append(words, r.Reads(k.Expr)...)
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
	p.Predicate, p.Omitted = strings.Join(predicate, " AND "), 1-r.selectivityOf(settled)
	if s.method == "brin" {
		p.Options = fmt.Sprintf("pages_per_range = %.0f, autosummarize = on", s.rangePages)
	}
	// An invalid index may have taken the name already.
	for salt := p.Definition(); p.Name == "" || r.Root.Index(p.Name) != nil; salt += "+" {
		p.Name = ObjectName(r.Name, words, salt, "idx")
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
