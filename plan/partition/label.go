package partition

import (
	"strconv"
	"strings"
)

// label gives each leaf of the table its Label and Branch.
func label(table *Table) {
	seen := make(map[string]struct{}, len(table.Leaves))
	ambiguous := false
	for _, leaf := range table.Leaves {
		leaf.Label = shorten(table.Name, leaf.Relation)
		if _, taken := seen[leaf.Label]; taken {
			ambiguous = true
		}
		seen[leaf.Label] = struct{}{}
		switch {
		case leaf.Facts == nil:
			if first, _, nested := strings.Cut(leaf.Label, "_"); nested && leaf.Label != leaf.Relation && first != "chunk" {
				leaf.Branch = first
			}
		case leaf.Facts.Branch != leaf.Relation:
			leaf.Branch = shorten(table.Name, leaf.Facts.Branch)
		}
	}
	if !ambiguous {
		return
	}
	for _, leaf := range table.Leaves {
		leaf.Label = withoutTable(table.Name, leaf.Relation)
		if leaf.Schema != "" && leaf.Schema != table.Schema {
			leaf.Label = leaf.Schema + "." + leaf.Label
		}
	}
}

// Name returns what a sentence calls the partition. That is its Label, unless it is a bare number, which would read as a count.
func (l *Leaf) Name() string {
	if strings.Trim(l.Label, digits) == "" {
		return l.Relation
	}
	return l.Label
}

func shorten(table, relation string) string {
	if _, chunk, ok := timescaleChunk(relation); ok {
		return "chunk_" + chunk
	}
	return shortenMillions(withoutTable(table, relation))
}

func withoutTable(table, relation string) string {
	rest, ok := strings.CutPrefix(relation, table)
	if label := strings.TrimLeft(rest, separators); ok && label != rest && label != "" {
		return label
	}
	return relation
}

// shortenMillions turns a closing range of whole millions, "s109000000_110000000", into "s109M".
func shortenMillions(label string) string {
	cut := strings.LastIndexByte(label, '_')
	if cut < 0 || !strings.HasSuffix(label, "000000") {
		return label
	}
	prefix := strings.TrimRight(label[:cut], digits)
	from, fromErr := strconv.ParseUint(label[len(prefix):cut], 10, 64)
	to, toErr := strconv.ParseUint(label[cut+1:], 10, 64)
	isRange := fromErr == nil && toErr == nil && from < to
	if !isRange || from%1e6 != 0 {
		return label
	}
	return prefix + strconv.FormatUint(from/1e6, 10) + "M"
}
