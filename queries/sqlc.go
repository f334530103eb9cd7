package queries

import (
	"fmt"
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
)

// embedCall matches sqlc's way to select a table's columns. It also matches strings and comments, so that their text is skipped.
var embedCall = lazyregexp.New(`'[^']*'|--.*|\bsqlc\.embed\( *((?:\w+|"[^"]+")(?:\.\w+)?) *\)`)

// withoutEmbeds replaces sqlc.embed(t) by t.*, padded to the same length so that errors point to the right column.
func withoutEmbeds(text string) string {
	if !strings.Contains(text, "sqlc.embed") {
		return text
	}
	return embedCall().ReplaceAllStringFunc(text, func(found string) string {
		table := embedCall().FindStringSubmatch(found)[1]
		if table == "" {
			return found
		}
		return fmt.Sprintf("%-*s", len(found), table+".*")
	})
}
