package pages

import (
	"context"
	"encoding/binary"
	"encoding/hex"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/queries/db"
)

// A rawReader reads pages as a superuser. It calls no code but PostgreSQL's own, so it never decodes a value.
type rawReader struct {
	tx           *db.Tx
	index, table string // as SQL
}

// A leaf is a page at the bottom of the index. Page 0 is no neighbour.
type leaf struct {
	Previous, Next int
	Entries        []entry
}

// The first item of every leaf but the last is a bound, not an entry. Equal keys may share one item.
const leafSQL = `SELECT json_build_object('previous', s.btpo_prev, 'next', s.btpo_next, 'entries', (
	SELECT json_agg(json_build_object('leaf', s.blkno, 'killed', i.dead, 'data', i.data,
		'heap', json_build_object('page', (p.heap::text::point)[0]::bigint, 'slot', (p.heap::text::point)[1]::int)) ORDER BY i.itemoffset, p.place)
	FROM bt_page_items($1, $2::int) AS i, unnest(coalesce(i.tids, ARRAY[i.htid])) WITH ORDINALITY AS p (heap, place)
	WHERE i.itemoffset > 1 OR s.btpo_next = 0))
FROM bt_page_stats($1, $2::int) AS s`

// Looking for a pointer's bytes in each page is far quicker than decoding the pages.
const holdingSQL = `SELECT page FROM generate_series(1, (pg_relation_size($1::text::regclass) / current_setting('block_size')::int)::int - 1) AS page
WHERE CASE WHEN position(decode($2, 'hex') IN get_raw_page($1, page)) > 0 THEN (bt_page_stats($1, page)).type = 'l' END`

// mayHold returns the leaves that may point to a row.
func (r rawReader) mayHold(ctx context.Context, at tid) ([]int, error) {
	var pointer []byte
	for _, part := range []int{at.Page >> 16, at.Page, at.Slot} {
		pointer = binary.NativeEndian.AppendUint16(pointer, uint16(part))
	}
	return db.Select(ctx, r.tx, pgx.RowTo[int], holdingSQL, r.index, hex.EncodeToString(pointer))
}

// A row that was updated within its page is reached from the slot that the index has, by a redirect (2) or by its HOT_UPDATED bit.
const successorsSQL = `SELECT page, lp::int, CASE WHEN lp_flags = 2 THEN lp_off ELSE (t_ctid::text::point)[1]::int END
FROM unnest($2::int[]) AS page, heap_page_items(get_raw_page($1, page)) WHERE lp_flags = 2 OR t_infomask2 & 16384 <> 0`

// successors maps each slot of some heap pages to that of its row's next version there.
func (r rawReader) successors(ctx context.Context, pages []int64) (map[tid]tid, error) {
	type link struct{ Page, From, To int }
	links, err := db.Select(ctx, r.tx, pgx.RowToStructByPos[link], successorsSQL, r.table, db.Ints(pages))
	next := map[tid]tid{}
	for _, l := range links {
		next[tid{l.Page, l.From}] = tid{l.Page, l.To}
	}
	return next, err
}

func (r rawReader) levels(ctx context.Context) (int, error) {
	return db.SelectOne[int](ctx, r.tx, "SELECT fastlevel::int FROM bt_metap($1)", r.index)
}

func (r rawReader) allVisible(ctx context.Context) ([]bool, error) {
	return db.Select(ctx, r.tx, pgx.RowTo[bool], "SELECT all_visible FROM pg_visibility_map($1::text::regclass) ORDER BY blkno", r.table)
}
