package partition

import (
	"strings"

	"example.com/hotleaf/plan"
)

// nameStem removes the closing words of a name that look like bounds: "sales_y2024_p3" gives "sales".
func nameStem(name string) string {
	for {
		cut := lastSeparator(name)
		if cut <= 0 {
			if stem := strings.TrimRight(name, digits); stem != "" {
				return stem
			}
			return name
		}
		if word := name[cut+1:]; !strings.ContainsFunc(word, isDigit) && word != "default" && word != "" {
			return name
		}
		name = name[:cut]
		if lastSeparator(name) < 0 {
			return name
		}
	}
}

// extends reports whether name is table, or table followed by a separator or a number.
func extends(name, table string) bool {
	rest, ok := strings.CutPrefix(name, table)
	return ok && (rest == "" || strings.IndexByte(separators+digits, rest[0]) >= 0)
}

// commonPrefix returns the words that all the scans' tables start with, short of their bounds.
func commonPrefix(scans []*plan.Node) string {
	prefix := nameStem(scans[0].Relation)
	for _, scan := range scans {
		for prefix != "" && !extends(scan.Relation, prefix) {
			prefix = prefix[:max(0, lastSeparator(prefix))]
		}
	}
	return prefix
}

// timescaleChunk reads a name of the form _hyper_HYPERTABLE_CHUNK_chunk.
func timescaleChunk(relation string) (hypertable, chunk string, ok bool) {
	numbers, isChunk := strings.CutSuffix(relation, "_chunk")
	numbers, isHyper := strings.CutPrefix(strings.TrimPrefix(numbers, "_dist"), "_hyper_")
	if !isChunk || !isHyper {
		return "", "", false
	}
	return strings.Cut(numbers, "_")
}

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

// lastSeparator is strings.LastIndexAny without its set-up, which shows over 100,000 names.
func lastSeparator(name string) int {
	i := len(name) - 1
	for i >= 0 && strings.IndexByte(separators, name[i]) < 0 {
		i--
	}
	return i
}
