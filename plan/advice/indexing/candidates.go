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

// Candidates returns the new indexes that are safe to build, could serve, and that the table does not have yet.
// BestNew leads, and the others follow by their estimated buffers. A caller that can measure should try them in turn.
func (r *Requirements) Candidates() (all []*Candidate) {
	others := slices.Concat(r.allBTrees(), r.specialIndexes(), []*Candidate{r.brin()}, r.bitmapOrs())
	others = slices.DeleteFunc(others, func(c *Candidate) bool { return c == nil })
	slices.SortStableFunc(others, func(a, b *Candidate) int { return cmp.Compare(a.Blocks, b.Blocks) })
	if best := r.BestNew(); best != nil {
		others = slices.Insert(others, 0, best)
	}
	for _, c := range others {
		if r.LacksAny(r.withDefinition(c).Indexes) && !slices.ContainsFunc(all, c.BuildsSameAs) {
			all = append(all, c)
		}
	}
	return all
}

// LacksAny reports whether some of the new indexes would add to those that the table has.
func (t *Table) LacksAny(indexes []catalog.Index) bool { return slices.ContainsFunc(indexes, t.lacks) }

// lacks reports whether no valid index of the table covers a new one.
func (t *Table) lacks(index catalog.Index) bool {
	index.Table = catalog.Name{} // an existing index does not name its table
	return !slices.ContainsFunc(t.existing(), func(s parsedIndex) bool { return s.existing.Valid && s.existing.Covers(index) })
}

// BuildsSameAs reports whether two candidates need the same new indexes.
func (c *Candidate) BuildsSameAs(other *Candidate) bool {
	return slices.EqualFunc(c.Indexes, other.Indexes, func(a, b catalog.Index) bool { return a.Table == b.Table && a.Definition() == b.Definition() })
}

// BestNew returns the new index that is likeliest to be the right one, or several for an OR. It returns nil if none would serve.
// A plain B-tree serves the most other queries, so anything else has to gain clearly on it.
func (r *Requirements) BestNew() *Candidate {
	best := r.likeliestBTree(nil)
	consider := func(c *Candidate) {
		if best == nil || c != nil && c.Blocks*clearGain < best.Blocks {
			best = c
		}
	}
	if r.Order != nil {
		ordered := r.likeliestBTree(r.orderKeys())
		if best != nil && ordered != nil && stopsSooner(ordered, best) {
			best = ordered
		}
		consider(ordered)
	}
	for _, c := range r.specialIndexes() {
		consider(c)
	}
	if small := r.brin(); small != nil && best != nil && small.Blocks < brinAllowance*best.Blocks {
		best = small
	}
	for _, c := range r.bitmapOrs() {
		if len(c.Indexes) > 0 {
			consider(c)
		}
	}
	return r.withDefinition(best)
}

// stopsSooner reports whether an ordered index fetches clearly fewer rows than a plain one, at not many more buffers.
// It then spares the sort, which the buffers do not show, and stays as fast when more rows match.
func stopsSooner(ordered, plain *Candidate) bool {
	return ordered.Fetched*clearGain < plain.Fetched && (plain.Covers || ordered.Blocks < plain.Blocks*clearGain)
}

// specialIndexes returns the designs for what a plain B-tree cannot serve or hold. Most are nil.
func (r *Requirements) specialIndexes() []*Candidate {
	all := []*Candidate{r.nearestFirst()}
	for _, term := range r.mostSelective(r.Terms()) {
		all = append(all, r.ginOrGist(term), r.hash(term), r.guarded(term))
	}
	return all
}

// mostSelective returns the few terms that are worth trying as keys, the best first.
func (r *Requirements) mostSelective(terms []*Term) []*Term {
	shares := make(map[*Term]float64, len(terms))
	for _, term := range terms {
		share, known := r.ExpectedSelectivity([]*Term{term})
		if !known {
			share = guessedSelectivity
		}
		shares[term] = share
	}
	sorted := slices.Clone(terms)
	slices.SortStableFunc(sorted, func(x, y *Term) int { return cmp.Compare(shares[x], shares[y]) })
	return sorted[:min(len(sorted), mostTermsTried)]
}

// Covering returns the named index with the few narrow columns added that would spare it the table, or nil.
func (r *Requirements) Covering(name string) *Candidate {
	index, ok := r.indexNamed(name)
	if !ok || index.method != "btree" {
		return nil
	}
	c := r.withIncluded(r.estimate(index))
	if c == nil || !r.includesLittle(c.index) {
		return nil
	}
	return r.withDefinition(c)
}

// withDefinition fills in the index that a candidate builds. It leaves nil as it is, and an OR, whose arms have theirs.
func (r *Requirements) withDefinition(c *Candidate) *Candidate {
	if c == nil || c.index.keys == nil {
		return c
	}
	index, terms := r.define(c.index), r.Terms()
	for _, k := range c.index.keys {
		if !slices.ContainsFunc(terms, func(term *Term) bool { return term.Test == Equal && term.Key.SQL == k.SQL }) {
			break
		}
		index.Equal++
	}
	index.Omitted = 1 - r.selectivityOf(setOf(c.index.predicate...))
	c.Indexes = []catalog.Index{index}
	return c
}

// define writes a new index out as SQL, and names it.
func (t *Table) define(s parsedIndex) catalog.Index {
	p := catalog.Index{Table: t.Name, Partitioned: t.Partitioned, Method: s.method, MostBytes: t.mostBytes(s)}
	var words, predicate []string
	for _, k := range s.keys {
		text := k.SQL
		if k.Kind != sqltree.Column && k.Kind != sqltree.Call {
			text = "(" + text + ")"
		}
		class := k.class
		if strings.HasSuffix(class, "_trgm_ops") && !strings.Contains(class, ".") {
			class, p.Extension = t.fromExtension("pg_trgm", class)
		}
		p.Keys = append(p.Keys, catalog.Key{Expression: text, Collation: k.collation, Class: class, Order: k.Order()})
		words = append(words, t.Reads(k.Expr)...)
	}
	for _, name := range s.include {
		p.Include = append(p.Include, sqltext.Identifier(name))
	}
	for _, term := range s.predicate {
		text := term.SQL
		if term.Kind == sqltree.Or {
			text = term.Operand()
		}
		predicate = append(predicate, text)
	}
	p.Predicate = strings.Join(predicate, " AND ")
	if s.method == "brin" {
		p.Options = fmt.Sprintf("pages_per_range = %.0f, autosummarize = on", s.rangePages)
	}
	// An invalid index may have taken the name already.
	for salt := p.Definition(); p.Name == "" || t.Root.Index(p.Name) != nil; salt += "+" {
		p.Name = ObjectName(t.Name, words, salt, "idx")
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
