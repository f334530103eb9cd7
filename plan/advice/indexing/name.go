package indexing

import (
	"fmt"
	"hash/crc32"
	"strings"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/lazyregexp"
)

// maxNameBytes leaves room, within PostgreSQL's 63, for a partition's OID after an index's name.
const maxNameBytes = 52

var notInName = lazyregexp.New(`[^\pL\pN]+`)

// ObjectName names an index or a statistics object. A checksum of what it is keeps it apart from the schema's
// other names, which a plan does not show: a renamed table keeps its indexes' names, and long names are cut.
func ObjectName(table catalog.Name, words []string, definition, suffix string) string {
	suffix = fmt.Sprintf("_%04x_%s", crc32.ChecksumIEEE([]byte(table.Schema+table.Name+definition))&0xffff, suffix)
	name := notInName().ReplaceAllString(strings.ToLower(table.Name+"_"+strings.Join(words, "_")), "_")
	return strings.TrimRight(strings.ToValidUTF8(name[:min(len(name), maxNameBytes-len(suffix))], ""), "_") + suffix
}
