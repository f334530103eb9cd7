package main

import (
	"errors"
	"fmt"

	"example.com/hotleaf/plan/advice"
)

// formatSQL prints only the fix, as a migration.
const formatSQL = "sql"

// withFix is a result that can have a fix. BestFix returns nil if none was found.
type withFix interface{ BestFix() *advice.Fix }

var errNoMigration = errors.New("--format sql prints a fix, but this output has no fix. Use --format sql with the commands run, try or indexes --propose")

func printMigration(fix *advice.Fix) error {
	switch {
	case fix == nil:
		return errors.New("no fix was found, so there is no migration. Leave out --format sql to see what was found")
	case len(fix.Statements) == 0:
		return errors.New("the best fix changes only the query or its settings, so there is no migration. Leave out --format sql to see it")
	}
	_, err := fmt.Print(fix.Migration())
	return err
}
