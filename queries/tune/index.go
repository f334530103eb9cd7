package tune

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
)

// longestIndexName leaves room for the OID that the script adds to it on each partition.
const longestIndexName = 52

// indexFix checks the user's own index, and writes it out as a fix.
func indexFix(ctx context.Context, tx *db.Tx, index sqltree.CreateIndex) (*advice.Fix, error) {
	type table struct {
		Schema      string
		Partitioned bool
		NameIsTaken bool
	}
	found, err := db.Select(ctx, tx, pgx.RowToStructByPos[table], `
		SELECT n.nspname, c.relkind = 'p', EXISTS (SELECT FROM pg_catalog.pg_class WHERE relnamespace = n.oid AND relname = $2)
		FROM pg_catalog.pg_class AS c JOIN pg_catalog.pg_namespace AS n ON n.oid = c.relnamespace
		WHERE c.oid = pg_catalog.to_regclass($1) AND c.relkind IN ('r', 'p', 'm')`, index.Relation(), index.Name)
	switch {
	case err != nil:
		return nil, err
	case len(found) == 0:
		return nil, fmt.Errorf("there is no table %s to index. Check its spelling and its schema", index.Relation())
	case found[0].NameIsTaken: // the script would take it for its own work
		return nil, fmt.Errorf("the schema %s already has an object named %s. Give the index another name, or leave out the name", found[0].Schema, index.Name)
	case found[0].Partitioned && len(index.Name) > longestIndexName:
		return nil, fmt.Errorf("the index's name is too long to be used in the names of its partitions' indexes. Shorten it to %d bytes", longestIndexName)
	}
	index.Schema = found[0].Schema
	fix := advice.IndexFix(index.Name, catalog.Name{Schema: index.Schema, Name: index.Table}, found[0].Partitioned, index.Definition)
	if index.Unique {
		named, _ := sqltree.ParseCreateIndex(fix.Statements[0]) // it has parsed once
		index.Name = named.Name
		fix.Statements, fix.Script = []string{index.SQL()}, strings.ReplaceAll(fix.Script, "CREATE INDEX", "CREATE UNIQUE INDEX")
		if strings.Contains(index.SQL(), "CREATE INDEX") {
			fix.Script = "" // a name or a string holds those words, and has been changed with them
		}
	}
	return fix, tx.CheckIndex(ctx, index)
}

// indexesUsedInside names the candidate's indexes that its runs have scanned, where a function or a trigger may hide that from the plan.
// A new index starts with no scans. The server adds a session's own to the shared counter only now and then, so both are asked.
func indexesUsedInside(ctx context.Context, site *engine.Site, c *candidate) (map[string]bool, error) {
	used := map[string]bool{}
	if len(c.indexes()) == 0 || !runsOtherStatements(c.before) {
		return used, nil
	}
	err := site.LookUp(ctx, *c.after.Request, func(tx *db.Tx) error {
		for _, index := range c.indexes() {
			names, err := db.Select(ctx, tx, pgx.RowTo[string], `
				SELECT top.relname::text FROM pg_catalog.pg_index JOIN pg_catalog.pg_class AS top ON top.oid = indexrelid
				WHERE indrelid = pg_catalog.to_regclass($1) AND EXISTS (
					SELECT FROM pg_catalog.unnest(top.oid || ARRAY(SELECT relid::oid FROM pg_catalog.pg_partition_tree(top.oid))) AS part
					WHERE pg_catalog.pg_stat_get_numscans(part) + pg_catalog.pg_stat_get_xact_numscans(part) > 0)`, index.Relation())
			if err != nil {
				return err
			}
			for _, name := range names {
				used[name] = true
			}
		}
		return nil
	})
	return used, err
}
