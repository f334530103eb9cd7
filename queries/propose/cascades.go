package propose

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/introspect"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/workload"
)

// A cascade is the work of one foreign key. For each row that is deleted from the table that it refers to, or whose key changes,
// a trigger searches the referring table. No plan shows that search, so it joins the workload as a query of its own.
// It is then measured like any other, and without writing anything.
type cascade struct {
	index  catalog.Index // that would serve it
	writes []write
	calls  float64
}

// foreignKeyLookups returns a query for each foreign key that the workload's writes fire and that has no index, with its cascade by its name.
func (w *search) foreignKeyLookups(ctx context.Context) (items []workload.Item, cascades map[string]*cascade, err error) {
	cascades = map[string]*cascade{}
	for _, cause := range w.writes {
		if !cause.deletes && cause.columns == nil {
			continue
		}
		fired, err := db.Get(ctx, w.Site.Conn, w.Site.LookUpPolicy(w.requestOf(cause)), func(tx *db.Tx) ([]introspect.FiredKey, error) {
			return introspect.FiredKeys(ctx, tx, cause.tables, cause.columns)
		})
		if ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
		if err != nil {
			w.keysUnread = db.Masked(ctx, err)
		}
		for _, key := range fired {
			if key.IndexedColumns >= len(key.Columns) {
				continue
			}
			item, index := lookupOf(key.ForeignKey)
			if cascades[item.Name] == nil {
				items, cascades[item.Name] = append(items, item), &cascade{index: index}
			}
			c := cascades[item.Name]
			c.writes, c.calls = append(c.writes, cause), c.calls+cause.rows*key.CallsPerRow
		}
	}
	for i := range items {
		items[i].Calls = math.Ceil(cascades[items[i].Name].calls)
	}
	return items, cascades, nil
}

// requestOf has the settings of a write's own file, such as its search_path.
func (w *search) requestOf(cause write) request.Request {
	r := w.Request
	if cause.by != nil {
		r.Query = cause.by.Query
	}
	return r
}

// lookupOf returns the search that a foreign key's trigger makes, and the index for it. Like the trigger, it visits each row that it finds.
func lookupOf(key catalog.ForeignKey) (workload.Item, catalog.Index) {
	index := key.Index()
	var tests []string
	for i, column := range index.KeyExpressions() {
		tests = append(tests, fmt.Sprintf("%s = $%d", column, i+1))
	}
	item := workload.Item{Name: "foreign key " + key.Table.Short() + " " + index.Definition()}
	item.Query, item.Fault = queries.ParseFirst(item.Name, "SELECT ctid FROM "+fromItem(index)+" WHERE "+strings.Join(tests, " AND "))
	return item, index
}

// isCountedInItsWrite reports whether the query is a foreign key's lookup whose buffers are among those of a write that was run.
func (q *query) isCountedInItsWrite() bool {
	return slices.ContainsFunc(q.causes, func(cause write) bool { return cause.by != nil && cause.by.Measured() })
}

// noteCascades says where the lookups come from. A write that was run uses the indexes that its lookups use, though its plan shows none.
func (w *search) noteCascades() {
	var writers []string
	for _, lookup := range w.queries {
		for _, cause := range lookup.causes {
			name := "the writes in the server's statistics"
			if cause.by != nil {
				name = cause.by.Name
			}
			writers = lists.AppendNew(writers, name)
			at := slices.IndexFunc(w.queries, func(q *query) bool { return q.Name == name && q.Measured() })
			if at >= 0 {
				w.queries[at].uses = slices.Concat(w.queries[at].uses, lookup.uses)
			}
		}
	}
	if writers != nil {
		w.notices = append(w.notices, "When a referenced row is deleted or its key changes, PostgreSQL searches the referencing table to enforce the foreign key. In this workload, these searches are caused by "+
			units.List(writers, 3)+". If a search has no index, hotleaf counts it as one of the workload's queries.")
	}
	if w.keysUnread != nil {
		w.notices = append(w.notices, "The foreign keys could not be read, so the cost of enforcing them is not counted: "+workload.Brief(w.keysUnread)+".")
	}
}
