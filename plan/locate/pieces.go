package locate

// A clause is the kind of a piece of SQL.
type clause uint8

const (
	other clause = iota
	with
	from
	condition
	ordering
	grouping
	distinct
	window
	limit
)

// A piece is a part of the query that a node may stand for.
type piece struct {
	stretch
	mentions
	clause      clause
	block       int    // the SELECT that it is in
	name, alias string // of a table, a function or a CTE
	call        bool
}

// pieces reads tokens rather than a syntax tree, which knows where a part starts but not where it ends.
type pieces struct {
	tokens
	all     []piece
	parents []int // of each block; -1 for the statement's
}

func (p *pieces) newBlock(parent int) int {
	p.parents = append(p.parents, parent)
	return len(p.parents) - 1
}

// opens returns the clause that a token starts, if it starts one.
func (p *pieces) opens(at int, now clause) (next clause, ok bool) {
	switch {
	case p.is(at-1, "."), p.is(at, "on") && p.is(at-1, "distinct"):
		return now, false
	case p.is(at, "from") && !p.is(at-1, "distinct"), p.is(at, "join", "into"), p.is(at, "update") && !p.is(at-1, "for", "do", "key"):
		return from, true
	case p.is(at, "using") && now == from && !p.is(at+1, "("), p.is(at, ",") && now == condition:
		return from, true
	case p.is(at, "where", "having"), p.is(at, "on", "using") && now == from && !p.is(at+1, "conflict"):
		return condition, true
	case p.is(at, "order") && p.is(at+1, "by"):
		return ordering, true
	case p.is(at, "group") && p.is(at+1, "by"):
		return grouping, true
	case p.is(at, "distinct") && p.is(at-1, "select"):
		return distinct, true
	case p.is(at, "limit", "offset", "fetch"):
		return limit, now != limit
	case p.is(at, "left", "right") && !p.is(at+1, "("),
		p.is(at, "select", "insert", "delete", "merge", "inner", "full", "cross", "natural", "set", "returning", "window", "for", "on", "when", "values"),
		p.is(at, "union", "intersect", "except", ";"):
		return other, true
	default:
		return now, false
	}
}

// read takes a statement, a subquery or a join in brackets apart into its clauses.
func (p *pieces) read(s stretch, whole int, now clause) {
	start, block := s.from, whole
	if p.is(start, "with") {
		now, start = with, start+1
	}
	for at := start; at <= s.to; {
		next, opens := other, true
		if at < s.to {
			next, opens = p.opens(at, now)
		}
		if opens {
			p.clause(stretch{start, at}, block, now)
			now, start = next, at
			if next == from || next == condition {
				start++
			}
			if p.is(at, "union", "intersect", "except") {
				block = p.newBlock(whole)
			} else if next == ordering || next == limit {
				block = whole
			}
		}
		if at == s.to {
			break
		}
		at = min(s.to, p.after(at))
	}
}

func (p *pieces) clause(s stretch, block int, kind clause) {
	switch kind {
	case with:
		for _, item := range p.split(s, ",") {
			if p.is(item.from, "recursive") && item.to > item.from+1 {
				item.from++
			}
			p.all = append(p.all, piece{stretch: stretch{item.from, item.from + 1}, clause: with, block: block, name: p.tokens[item.from].text})
		}
	case from:
		for _, item := range p.split(s, ",") {
			p.table(item, block)
		}
		return
	case condition:
		p.condition(s, block)
	case distinct:
		end := s.from + 1
		if p.is(end, "on") && end+1 < s.to {
			end = p.after(end + 1)
		}
		p.add(stretch{s.from, end}, block, kind)
	case ordering, grouping, limit:
		p.add(s, block, kind)
	case other, window:
	}
	p.within(s, block)
}

func (p *pieces) add(s stretch, block int, kind clause) {
	if s.from < s.to {
		p.all = append(p.all, piece{stretch: s, mentions: p.mentions(s), clause: kind, block: block})
	}
}

// condition adds each term, and each arm of an OR, which an index may search for by itself.
func (p *pieces) condition(s stretch, block int) {
	for _, term := range p.terms(s) {
		p.add(term, block, condition)
		if arms := p.split(p.bare(term), "or"); len(arms) > 1 {
			for _, arm := range arms {
				p.condition(arm, block)
			}
		}
	}
}

// within finds the subqueries and the windows of a clause.
func (p *pieces) within(s stretch, block int) {
	for at := s.from; at < s.to; at++ {
		switch {
		case p.isSubquery(at):
			p.read(stretch{at + 1, p.tokens[at].closer}, p.newBlock(block), other)
			at = p.tokens[at].closer
		case p.is(at, "over") && at+1 < s.to:
			p.add(stretch{at, p.after(at + 1)}, block, window)
		}
	}
}

// table adds one item of FROM.
func (p *pieces) table(s stretch, block int) {
	for s.to > s.from+1 && p.is(s.from, "only", "lateral") {
		s.from++
	}
	item, at := piece{stretch: s, clause: from, block: block}, s.from
	switch {
	case p.isSubquery(at):
		at = p.after(at)
		item.from = at // the whole subquery would hide its own parts
	case p.is(at, "("):
		p.read(stretch{at + 1, max(at+1, p.tokens[at].closer)}, block, from)
		return
	default:
		for p.is(at+1, ".") && at+2 < s.to {
			at += 2
		}
		item.name, at = p.tokens[at].text, at+1
		if p.is(at, "(") && !p.is(s.from-1, "into") {
			item.call, at = true, p.after(at)
		}
	}
	if p.is(at, "with") && p.is(at+1, "ordinality") {
		at += 2
	}
	if p.is(at, "as") {
		at++
	}
	item.alias, item.to = item.name, min(at, s.to)
	if at < s.to && p.tokens[at].name {
		item.alias, item.to = p.tokens[at].text, at+1
	}
	if item.from < item.to {
		p.all = append(p.all, item)
	}
	p.within(s, block)
}
