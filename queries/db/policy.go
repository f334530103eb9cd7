package db

import (
	"errors"
	"slices"
	"strings"
	"time"
)

// A Policy is the terms of one transaction.
type Policy struct {
	Timeout  time.Duration     // for each statement
	Settings map[string]string // see CheckSetting
	Role     string            // to run as, in place of the one that logged in

	// AllowFunctions names volatile functions that may run, with or without their schema. What they call is still checked.
	AllowFunctions []string

	AllowVolatile bool
	AllowWrites   bool // the transaction is not READ ONLY, but is still rolled back
	AllowUnparsed bool // run a query that the server accepts and the grammar does not
	Snapshot      bool // every statement sees the same data
	Counted       bool // Reads may be asked for
	Sealed        bool // the database is thrown away afterwards, so nothing that outlasts a rollback needs a caution

	// Prepare lists variants whose set-up runs before the transaction turns read-only.
	Prepare []Call
}

// Check says what is wrong with the policy. It needs no server.
func (p Policy) Check() error {
	for name := range p.Settings {
		if err := CheckSetting(name); err != nil {
			return err
		}
	}
	if p.Role == "none" {
		return errors.New(`--role needs the name of a role. In PostgreSQL, "none" means the role that logged in, so leave out --role for that`)
	}
	if p.allows("pg_catalog", "set_config") {
		return &RefusedError{"--allow-function does not accept set_config, which can change the role, the timeouts and READ ONLY. Use --set or --role"}
	}
	return nil
}

// allows takes a function's name as the catalog has it, or as SQL would write it.
func (p Policy) allows(schema, name string) bool {
	return slices.ContainsFunc(p.AllowFunctions, func(given string) bool {
		given = strings.TrimSuffix(strings.TrimSpace(given), "()")
		spellings := []string{strings.ToLower(given), strings.ReplaceAll(given, `"`, "")}
		return slices.Contains(spellings, name) || slices.Contains(spellings, schema+"."+name)
	})
}
