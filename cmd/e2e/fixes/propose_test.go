package fixes

import (
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
)

func TestProposeNamesTheWritesThatItOnlyPlanned(t *testing.T) {
	t.Parallel()
	workload := e2e.WriteFile(t, "workload.sql", "-- name: Read\n"+salesByCode+";\n-- name: Write\nUPDATE sales SET note = '' WHERE id = 7;")
	printed := e2e.OnDatabase(pgtest.Empty(t, salesSQL)).Output(t, "indexes", "--propose", workload)
	e2e.WantText(t, printed, "hotleaf planned workload.sql:Write but did not run the SQL")
}
