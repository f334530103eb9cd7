package partition

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/catalog"
)

const (
	digits     = "0123456789"
	separators = "_-$. "
)

// inferParents guesses the partitioned table behind each scan, from the plan alone, and lists them by node ID.
//
// An Append also serves UNION ALL, so its members are not taken on trust. PostgreSQL 13 and
// later alias partitions as their parent's alias plus a number. Older servers leave only the
// names to go by.
func inferParents(p *plan.Plan) []catalog.Name {
	parents := make([]catalog.Name, len(p.Nodes))
	numbersAliases := numbersPartitionAliases(p)
	visited := make([]bool, len(p.Nodes))
	for _, n := range p.Nodes {
		if n.IsScan() {
			if hypertable, _, ok := timescaleChunk(n.Relation); ok {
				parents[n.ID] = catalog.Name{Name: "hypertable_" + hypertable}
			} else if n.Remote && nameStem(n.Relation) != n.Relation {
				parents[n.ID] = catalog.Name{Schema: n.Schema, Name: strings.TrimRight(n.Relation, digits+"_")}
			}
		}
		if !n.IsAppend() || visited[n.ID] {
			continue
		}
		pruned := n.Fields.Number("Subplans Removed").Value > 0
		for _, family := range families(memberScans(n, visited, nil), numbersAliases) {
			parent, ok := family.parent(pruned)
			for _, scan := range family.scans {
				if ok {
					parents[scan.ID] = parent
				}
			}
		}
	}
	return parents
}

// numbersPartitionAliases reports whether the plan shows signs of PostgreSQL 13 or later.
func numbersPartitionAliases(p *plan.Plan) bool {
	_, planning := p.Fields.Get("Planning")
	_, async := p.Root.Fields.Get("Async Capable")
	return planning || async
}

// memberScans collects the scans below an Append, through sorts, aggregates and joins by partition.
func memberScans(n *plan.Node, visited []bool, scans []*plan.Node) []*plan.Node {
	visited[n.ID] = true
	if n.IsScan() && !n.IsAppend() {
		return append(scans, n)
	}
	for _, child := range n.Children {
		if !child.IsSubplan() {
			scans = memberScans(child, visited, scans)
		}
	}
	return scans
}

// A family is the scans under one Append that may belong to one table.
type family struct {
	alias string // the alias without its number; "" when the scans were grouped by name
	scans []*plan.Node
}

func families(scans []*plan.Node, numbersAliases bool) []*family {
	type key struct{ alias, stem string }
	var all []*family
	byKey := map[key]*family{}
	aliasStems := map[string]bool{}
	for _, scan := range scans {
		if stem := plan.AliasStem(scan.Alias); stem != scan.Relation && scan.Alias != scan.Relation && !aliasStems[stem] {
			aliasStems[stem] = true
		}
	}
	var current *family
	var currentKey key
	for _, scan := range scans {
		k := key{alias: plan.AliasStem(scan.Alias)}
		// An inheritance parent is scanned under its own name, beside its children.
		if ownName := scan.Alias == "" || scan.Alias == scan.Relation || k.alias == scan.Relation; ownName && !aliasStems[k.alias] {
			if numbersAliases {
				continue
			}
			k = key{stem: nameStem(scan.Relation)}
		}
		// Siblings come in runs, so most scans need no lookup.
		if current == nil || k != currentKey {
			if byKey[k] == nil {
				byKey[k] = &family{alias: k.alias}
				all = append(all, byKey[k])
			}
			current, currentKey = byKey[k], k
		}
		current.scans = append(current.scans, scan)
	}
	return splitByName(all)
}

// splitByName parts a family whose scans are of several tables under one alias, as in
// "FROM a x UNION ALL ... FROM b x", or of two schemas' tables with the same names.
func splitByName(all []*family) []*family {
	var result []*family
	for _, f := range all {
		// Sub-partitions of a list, such as orders_eu_1 and orders_us_1, still share a prefix.
		sharesPrefix := commonPrefix(f.scans) != ""
		inOtherSchema := func(scan *plan.Node) bool { return scan.Schema != f.scans[0].Schema }
		if sharesPrefix && !slices.ContainsFunc(f.scans, inOtherSchema) {
			result = append(result, f)
			continue
		}
		type key struct{ schema, stem string }
		var parts []*family
		byKey := map[key]*family{}
		for _, scan := range f.scans {
			k := key{scan.Schema, nameStem(scan.Relation)}
			if byKey[k] == nil {
				byKey[k] = &family{alias: f.alias}
				parts = append(parts, byKey[k])
			}
			byKey[k].scans = append(byKey[k].scans, scan)
		}
		distinct := len(parts) > 1
		for _, part := range parts {
			distinct = distinct && len(part.scans) > 1
		}
		if distinct && (!sharesPrefix || inOtherSchema(parts[1].scans[0])) {
			result = append(result, parts...)
		} else {
			result = append(result, f)
		}
	}
	return result
}

// parent names the family's table, if it is one.
func (f *family) parent(pruned bool) (catalog.Name, bool) {
	first := f.scans[0]
	several, allNumbered, allPrefixed := false, f.alias != "", f.alias != ""
	for _, scan := range f.scans {
		several = several || catalog.NameOf(scan) != catalog.NameOf(first)
		allNumbered = allNumbered && scan.Alias != f.alias
		allPrefixed = allPrefixed && extends(scan.Relation, f.alias)
	}
	if !several && !pruned {
		return catalog.Name{}, false
	}
	name := catalog.Name{Schema: first.Schema, Name: f.alias}
	if allPrefixed {
		return name, true
	}
	if prefix := commonPrefix(f.scans); prefix != "" {
		name.Name = prefix
		return name, allNumbered || f.alias == "" || nameStem(first.Relation) == prefix
	}
	return name, allNumbered
}
