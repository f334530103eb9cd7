package trial

import (
	"context"
	"strings"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/queries/db"
)

const (
	namePattern  = `(?:"(?:[^"]|"")+"|[^\s",.;()]+)`
	relationName = namePattern + `(?:\.` + namePattern + `)?`
)

var (
	createsExtension = lazyregexp.New(`(?i)^\s*CREATE\s+EXTENSION\s+(?:IF\s+NOT\s+EXISTS\s+)?(` + namePattern + `)`)
	// maintenance matches a command, its options in either spelling, and what it is for.
	maintenance = lazyregexp.New(`(?is)^\s*(VACUUM|ANALYZE|REINDEX)\s*(\([^)]*\)|(?:(?:FULL|FREEZE|VERBOSE|ANALYZE|INDEX|TABLE)\s+)*)(.*)`)
	relation    = lazyregexp.New(relationName)
)

// A script is a candidate's statements, made fit for a transaction.
type script struct {
	// The extensions are created and the tables are vacuumed first, outside the transaction.
	extensions, vacuumed []string
	inside               []string // the statements that run in the transaction
	maintains            bool     // it counts rows and pages anew, as it would on the source
}

func (d *Database) scriptOf(ctx context.Context, statements []string) (s script, err error) {
	for _, statement := range statements {
		extension, parts := createsExtension().FindStringSubmatch(statement), maintenance().FindStringSubmatch(statement)
		switch {
		case extension != nil && d.twin != nil:
			s.extensions = append(s.extensions, strings.Trim(extension[1], `"`))
		case parts == nil:
			s.inside = append(s.inside, statement)
		case strings.EqualFold(parts[1], "ANALYZE"):
			s.inside, s.maintains = append(s.inside, statement), true
		default:
			err = d.addMaintenance(ctx, &s, strings.ToUpper(parts[1]), strings.ToUpper(parts[2]), parts[3])
		}
		if err != nil {
			return s, err
		}
	}
	return s, nil
}

// addMaintenance adds a VACUUM or a REINDEX, one partition at a time, since a transaction cannot hold either for a partitioned table.
func (d *Database) addMaintenance(ctx context.Context, s *script, command, options, targets string) error {
	leaves, err := d.partitionsOf(ctx, relation().FindAllString(targets, -1))
	if err != nil {
		return err
	}
	for _, leaf := range leaves {
		switch {
		case command == "REINDEX":
			s.inside = append(s.inside, "REINDEX "+options+leaf)
		case strings.Contains(options, "FULL"):
			// VACUUM FULL cannot run in a transaction, but CLUSTER can. With an index on a constant, it keeps the rows in their order too.
			s.inside = append(s.inside, "SET LOCAL enable_sort = off", "CREATE INDEX hotleaf_order ON "+leaf+" ((true))", "CLUSTER "+leaf+" USING hotleaf_order",
				"DROP INDEX "+schemaOf(leaf)+".hotleaf_order", "SET LOCAL enable_sort = on")
		default:
			s.vacuumed = append(s.vacuumed, leaf)
		}
	}
	if strings.Contains(options, "ANALYZE") {
		s.inside = append(s.inside, "ANALYZE "+targets)
	}
	s.maintains = s.maintains || command == "VACUUM"
	return nil
}

var firstName = lazyregexp.New(namePattern)

func schemaOf(qualified string) string { return firstName().FindString(qualified) }

// partitionsOf returns, with their schemas, the leaf partitions of some tables or indexes, the largest first. One without partitions stands for itself.
func (d *Database) partitionsOf(ctx context.Context, names []string) ([]string, error) {
	return db.Get(ctx, d.site.Conn, d.site.LookUpPolicy(d.request), func(tx *db.Tx) ([]string, error) {
		return db.Select(ctx, tx, pgx.RowTo[string], `
			SELECT c.relnamespace::regnamespace || '.' || pg_catalog.quote_ident(c.relname)
			FROM pg_catalog.unnest($1::text[]) AS name JOIN pg_catalog.pg_class AS c
				ON c.oid = ANY (name::regclass::oid || ARRAY(SELECT relid::oid FROM pg_catalog.pg_partition_tree(name::regclass)))
			WHERE c.relkind IN ('r', 'm', 'i') ORDER BY pg_catalog.pg_relation_size(c.oid) DESC, 1`, db.Texts(names))
	})
}
