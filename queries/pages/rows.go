package pages

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/db"
)

// A rowReader reads the table as the query's own role, and through the guard, since conditions may call the user's code.
type rowReader struct {
	tx *db.Tx
	*lookup
}

func (r rowReader) query(columns, rest string) string {
	return "SELECT " + columns + " FROM ONLY " + r.qualified(r.scan.Relation) + " WHERE " + rest
}

func (r rowReader) fetch(ctx context.Context, sql string, read func(pgx.CollectableRow) error) error {
	return r.tx.Fetch(ctx, db.Call{Query: queries.Query{Name: "the lookup", Main: sqltext.Bound{SQL: sql}}}, read)
}

func texts(expressions []string) string {
	parts := make([]string, len(expressions))
	for i, e := range expressions {
		parts[i] = "coalesce((" + e + ")::pg_catalog.text, 'NULL')"
	}
	return "ARRAY[" + strings.Join(parts, ", ") + "]::pg_catalog.text[]"
}

func (r rowReader) indexed(terms []term) string {
	if r.index.Predicate == "" {
		return allOf(terms)
	}
	return allOf(terms) + " AND (" + r.index.Predicate + ")"
}

// sample returns common values for the open terms, or nil if there is no row to take them from.
func (r rowReader) sample(ctx context.Context) (values []string, err error) {
	var lefts []string
	terms := ownOf(r.conditions)
	for _, t := range r.open() {
		lefts, terms = append(lefts, t.left), append(terms, term{sql: t.left + " IS NOT NULL"})
	}
	// Asking for ctid keeps the rows from coming in the index's order, which would favour its first key.
	some := r.query("ctid, "+texts(lefts)+" AS sample", r.indexed(terms)+" LIMIT 2000")
	err = r.fetch(ctx, "SELECT sample FROM ("+some+" OFFSET 0) AS s GROUP BY 1 ORDER BY pg_catalog.count(ctid) DESC, 1 LIMIT 1", func(row pgx.CollectableRow) error { return row.Scan(&values) })
	return values, err
}

func tidOf(at pgtype.TID) tid { return tid{int(at.BlockNumber), int(at.OffsetNumber)} }

func (r rowReader) places(ctx context.Context, rest string) (all []tid, err error) {
	err = r.fetch(ctx, r.query("ctid", rest), func(row pgx.CollectableRow) error {
		at, err := pgx.RowTo[pgtype.TID](row)
		all = append(all, tidOf(at))
		return err
	})
	return all, err
}

func among(places []tid) string {
	list := make([]string, len(places))
	for i, at := range places {
		list[i] = fmt.Sprintf("(%d,%d)", at.Page, at.Slot)
	}
	return "ctid = ANY (" + sqltext.Quote(db.Texts(list)) + "::pg_catalog.tid[])"
}

// rows returns those of the places that hold a visible row.
func (r rowReader) rows(ctx context.Context, places []tid) (map[tid]*row, error) {
	// The filter may fail on a row that the conditions would have kept from it.
	columns := fmt.Sprintf("ctid, %s, (%s) IS TRUE, (%[3]s) IS TRUE, CASE WHEN %[3]s THEN (%[4]s) IS TRUE ELSE false END",
		texts(r.index.Columns()), allOf(r.bounds()), allOf(r.conditions), allOf(r.filters))
	found := map[tid]*row{}
	err := r.fetch(ctx, r.query(columns, among(places)), func(result pgx.CollectableRow) error {
		var at pgtype.TID
		var one row
		err := result.Scan(&at, &one.values, &one.inRange, &one.meetsConditions, &one.meetsFilter)
		one.at = tidOf(at)
		found[one.at] = &one
		return err
	})
	return found, err
}
