package workload

import (
	"slices"
	"strings"
)

// commands lists the first words of the statements that are no queries. Any other word is a query, or a mistake that must show.
var commands = strings.Fields(`ABORT ALTER ANALYSE ANALYZE BEGIN CALL CHECKPOINT CLOSE CLUSTER COMMENT COMMIT COPY CREATE DEALLOCATE
	DECLARE DISCARD DO DROP END EXECUTE FETCH GRANT IMPORT LISTEN LOAD LOCK MOVE NOTIFY PREPARE REASSIGN REFRESH REINDEX RELEASE RESET
	REVOKE ROLLBACK SAVEPOINT SECURITY SET SHOW START TRUNCATE UNLISTEN VACUUM`)

// commandOf returns the command of a statement that is no query, or "" for a query. The statement must be on one line, without comments.
func commandOf(line string) string {
	word, _, _ := strings.Cut(line, " ")
	word = strings.ToUpper(word)
	if slices.Contains(commands, word) {
		return word
	}
	return ""
}
