package samerows

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/db"
)

const (
	examplesOfEach = 3
	longestExample = 200
)

// A digest stands for a query's rows. Sums, unlike XOR, do not let duplicates cancel.
type digest struct {
	rows, length  int64
	bag, sequence string // hashes of the rows: bag ignores their order, and sequence does not
}

// parenthesized puts the brackets on lines of their own, since the query may end in a comment.
func parenthesized(sql string) string { return "(\n" + sql + "\n)" }

// lines returns SQL that gives each row of a query as text, with its number. It uses ROW(q.*), which accepts
// json and repeated column names, because q::text could mean a column named q.
func lines(sql string) string {
	return `(SELECT ROW(q.*)::pg_catalog.text COLLATE pg_catalog."C" AS line, pg_catalog.row_number() OVER () AS place FROM ` + parenthesized(sql) + " AS q)"
}

// callWithValues makes a statement that takes the values of the calls, one's after the other's. It passes the guard as a user's does.
func callWithValues(sql string, calls ...db.Call) db.Call {
	whole := db.Call{Query: queries.Query{Name: calls[0].Query.Name, Main: sqltext.Bound{SQL: sql + db.OwnMark}}, Values: map[string]string{}}
	for i, call := range calls {
		for _, name := range call.Query.Main.Params {
			own := strconv.Itoa(i) + " " + name
			whole.Query.Main.Params = append(whole.Query.Main.Params, own)
			if value, given := call.Values[name]; given {
				whole.Values[own] = value
			}
		}
	}
	return whole
}

func (c *checker) digestOf(ctx context.Context, call db.Call) (d digest, err error) {
	sql := `SELECT pg_catalog.count(*), coalesce(pg_catalog.sum(pg_catalog.octet_length(line)), 0),
coalesce(pg_catalog.sum(pg_catalog.hashtextextended(line, 0)), 0)::pg_catalog.text,
coalesce(pg_catalog.sum(pg_catalog.hashtextextended(line, place)), 0)::pg_catalog.text FROM ` + lines(call.Query.Main.SQL) + " AS lines"
	err = c.tx.Fetch(ctx, callWithValues(sql, call), func(row pgx.CollectableRow) error {
		return row.Scan(&d.rows, &d.length, &d.bag, &d.sequence)
	})
	return d, err
}

// withBothSides returns a WITH clause that has the rows of each side as text. No table of the user's is likely to have such a name.
func (c *checker) withBothSides(other db.Call) string {
	second := sqltree.Renumbered(other.Query.Main.SQL, len(c.first.Query.Main.Params))
	return `WITH "first side" AS ` + lines(c.first.Query.Main.SQL) + `, "other side" AS ` + lines(second)
}

func (c *checker) examples(ctx context.Context, other db.Call, onlyOrder bool) (all []Example, err error) {
	pick := fmt.Sprintf(`
(SELECT true, line FROM (SELECT line FROM "first side" EXCEPT ALL SELECT line FROM "other side") AS a ORDER BY 2 LIMIT %[1]d) UNION ALL
(SELECT false, line FROM (SELECT line FROM "other side" EXCEPT ALL SELECT line FROM "first side") AS b ORDER BY 2 LIMIT %[1]d)`, examplesOfEach)
	if onlyOrder {
		pick = `
SELECT pair.* FROM (SELECT a.line, b.line FROM "first side" AS a JOIN "other side" AS b USING (place) WHERE a.line <> b.line ORDER BY place LIMIT 1)
AS parting (a, b), LATERAL (VALUES (true, a), (false, b)) AS pair`
	}
	sql := fmt.Sprintf("%s SELECT of_first, pg_catalog.left(line, %d) FROM (%s) AS examples (of_first, line)", c.withBothSides(other), longestExample+1, pick)
	err = c.tx.Fetch(ctx, callWithValues(sql, c.first, other), func(row pgx.CollectableRow) error {
		example, err := pgx.RowToStructByPos[Example](row)
		all = append(all, example)
		return err
	})
	return all, err
}

// misplaced counts the other's rows that are not among those that tie for their place. The first side stays in the
// WITH clause although nothing reads it, so that a parameter of its LIMIT keeps a type.
func (m *mismatch) misplaced(ctx context.Context, page sqltree.Page) (count int64, err error) {
	names := make([]string, len(m.columns)+page.More)
	for i := range names {
		names[i] = "c" + strconv.Itoa(i)
	}
	keys := []string{"one"}
	for _, at := range page.Keys {
		keys = append(keys, names[at])
	}
	sql := fmt.Sprintf(`%s, "may give" AS MATERIALIZED (
SELECT ROW(%s)::pg_catalog.text COLLATE pg_catalog."C" AS line, place, pg_catalog.dense_rank() OVER (ORDER BY %s) AS tie
FROM (SELECT *, 1 AS one, pg_catalog.row_number() OVER () AS place FROM %s AS q (%s)) AS placed)
SELECT pg_catalog.count(*) FROM (
SELECT b.line, a.tie FROM "other side" AS b LEFT JOIN "may give" AS a ON a.place = b.place + coalesce((%s)::bigint, 0)
EXCEPT ALL SELECT line, tie FROM "may give") AS misplaced`,
		m.withBothSides(m.other), strings.Join(names[:len(m.columns)], ", "), strings.Join(keys, ", "), parenthesized(page.SQL), strings.Join(names, ", "), page.Skipped)
	err = m.tx.Fetch(ctx, callWithValues(sql, m.first, m.other), func(row pgx.CollectableRow) error { return row.Scan(&count) })
	return count, err
}

// haveSameCharacters reports whether each row of the first side has a row on the other side with the same characters, in any order.
func (m *mismatch) haveSameCharacters(ctx context.Context) (alike bool, err error) {
	const characters = `SELECT (SELECT pg_catalog.sum(pg_catalog.hashtextextended(c, 0)) FROM pg_catalog.unnest(pg_catalog.string_to_array(line, NULL)) AS c) FROM `
	sql := m.withBothSides(m.other) + ` SELECT NOT EXISTS (` + characters + `"first side" EXCEPT ALL ` + characters + `"other side")`
	err = m.tx.Fetch(ctx, callWithValues(sql, m.first, m.other), func(row pgx.CollectableRow) error { return row.Scan(&alike) })
	return alike, err
}
