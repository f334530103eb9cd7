package advice

import (
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/units"
)

// The values of lock_timeout in a script. Queries queue behind a lock that blocks them, so that is not waited for long.
// A concurrent build blocks none, but has to wait for the transactions that are open.
const (
	shortWait = "'2s'"
	longWait  = "'10min'"
)

const scriptHead = `-- For psql -f. If it fails or is stopped, run it again: it keeps what is done, and drops what is half built.
\set ON_ERROR_STOP on
`

const scriptFoot = "\nRESET lock_timeout;"

// script wraps steps that are each run under a lock_timeout of their own. Every step must be safe to repeat.
func script(steps ...string) string {
	return scriptHead + strings.Join(steps, "\n") + scriptFoot
}

// steps returns the fix as the body of a script.
func (f *Fix) steps() string {
	steps, scripted := strings.CutPrefix(strings.TrimSuffix(f.Script, scriptFoot), scriptHead)
	if path := f.searchPath(); path != "" {
		steps = strings.TrimPrefix(steps, setPath+path+";\n")
	}
	if !scripted && len(f.Statements) > 0 {
		return strings.Join(f.Statements, ";\n") + ";"
	}
	return steps
}

const setPath = "SET search_path = "

// namesObject matches a cast, an operator class or a call. PostgreSQL writes those without a schema if they are on the search path.
var namesObject = lazyregexp.New(`::|_ops\b|[\w"]\(`)

// InPath returns the fix with a script that sets the search path of the session which the fix was made in, if it may depend on that.
// The tables' owner, who runs the script, may have another path.
func (f *Fix) InPath(path string) *Fix {
	if f == nil || f.Script == "" || path == "" || !slices.ContainsFunc(f.Statements, namesObject().MatchString) {
		return f
	}
	with := *f
	with.Script = script(setPath+path+";", f.steps())
	return &with
}

// searchPath returns the path that InPath has put into the script, or "".
func (f *Fix) searchPath() string {
	rest, has := strings.CutPrefix(f.Script, scriptHead+setPath)
	if !has {
		return ""
	}
	path, _, _ := strings.Cut(rest, ";\n")
	return path
}

func waiting(timeout, sql string) string { return "SET lock_timeout = " + timeout + ";\n" + sql }

// dropInvalid returns the step that drops the invalid indexes which pass a test. A concurrent build that is stopped leaves one.
func dropInvalid(test string) string {
	return `SELECT format('DROP INDEX CONCURRENTLY %s', indexrelid::regclass) FROM pg_index JOIN pg_class ON oid = indexrelid
WHERE NOT indisvalid AND ` + test + " \\gexec\n"
}

func regclass(name catalog.Name) string { return sqltext.Quote(name.Qualified()) + "::regclass" }

// buildSteps returns the statement that builds an index, and the steps that do so without blocking writes for long.
func buildSteps(name string, table catalog.Name, partitioned bool, definition string) (statement, steps string) {
	rest := fmt.Sprintf("%s ON %s %s", sqltext.Identifier(name), table.Qualified(), definition)
	statement = "CREATE INDEX " + rest
	if !partitioned {
		leftover := dropInvalid("indrelid = " + regclass(table) + " AND relname = " + sqltext.Quote(name))
		return statement, waiting(longWait, leftover+"CREATE INDEX CONCURRENTLY IF NOT EXISTS "+rest+";")
	}
	// A partitioned table refuses CONCURRENTLY, but adopts the indexes that its leaves have, and passes over foreign ones.
	// The leaves are listed when the script runs, since a plan shows only those that were not pruned.
	// Once the parent has its index, a new leaf gets one under another name, and must not be given a second.
	prefix := sqltext.Quote(name + "_")
	leftovers := dropInvalid(fmt.Sprintf("indrelid IN (SELECT relid FROM pg_partition_tree(%s)) AND relname = %s || indrelid", regclass(table), prefix))
	leaves := fmt.Sprintf(`SELECT format('CREATE INDEX CONCURRENTLY IF NOT EXISTS %%I ON %%s %%s', %s || c.oid, t.relid, %s)
FROM pg_partition_tree(%s) AS t JOIN pg_class AS c ON c.oid = t.relid
WHERE c.relkind = 'r' AND to_regclass(%s) IS NULL \gexec`,
		prefix, sqltext.Quote(definition), regclass(table), sqltext.Quote(sqltext.Qualified(table.Schema, name)))
	parent := "-- This builds nothing. It links the partitions' indexes to the parent table.\nCREATE INDEX IF NOT EXISTS " + rest + ";"
	return statement, waiting(longWait, leftovers+leaves) + "\n" + waiting(shortWait, parent)
}

// reindex returns the fix that builds one of a table's indexes again.
func reindex(t *catalog.Table, index *catalog.Index) *Fix {
	name := sqltext.Qualified(t.Schema, index.Name)
	// PostgreSQL names its working copy after the index, which it cuts short if need be.
	const suffix = "'_cc(new|old)[0-9]*$'"
	leftovers := dropInvalid(fmt.Sprintf("indrelid = %[1]s AND relname <> %[2]s AND relname ~ %[3]s AND starts_with(%[2]s, regexp_replace(relname, %[3]s, ''))",
		regclass(t.Name), sqltext.Quote(index.Name), suffix))
	return &Fix{Statements: []string{"REINDEX INDEX " + name}, Script: script(waiting(longWait, leftovers+"REINDEX INDEX CONCURRENTLY "+name+";"))}
}

// shrink returns the fix that rewrites tables without their empty space. Its script leaves that to the user: VACUUM FULL blocks reads,
// and while REPACK (CONCURRENTLY) does not, a transaction with an older snapshot may find the table empty afterwards.
func shrink(tables []catalog.Name, hasRepack bool) *Fix {
	fix := maintain("VACUUM (FULL, ANALYZE)", tables...)
	comment := `-- This script does not shrink a table, because shrinking blocks reads and writes until it is done.
-- Use pg_repack, which blocks them only briefly, or run this when nobody needs the table:
--   ` + units.Printable(fix.SQL())
	if hasRepack {
		comment = `-- This script does not shrink a table. REPACK (CONCURRENTLY) does, and blocks queries only briefly. It needs a primary key,
-- and is not MVCC-safe: a transaction with an older snapshot may find the table empty.`
		for _, table := range tables {
			comment += "\n--   " + units.Printable("REPACK (CONCURRENTLY, ANALYZE) "+table.Qualified()+";")
		}
	}
	fix.Script = script(comment + "\n" + `\warn 'No table was shrunk. The comment in this script says how to do that.'`)
	return fix
}
