package trial

import (
	"context"
	_ "embed"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/hotleaf/fixtures/twin"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/sqleffects"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
)

//go:embed order.sql
var orderSQL string

// alsoCopied are the settings, beside those that --set takes, that can change a plan or a result.
var alsoCopied = []string{
	"TimeZone", "DateStyle", "IntervalStyle", "default_text_search_config", "default_statistics_target", "gin_fuzzy_search_limit",
	"temp_buffers", "array_nulls", "transform_null_equals", "xmloption",
}

// A usage is what some runs read, write and call.
type usage struct {
	written, named []string // relations, as their SQL has them
	names, schemas []string
	seen           []string // tables that the server counted reads of
	scanned        map[catalog.Name]fetches
}

// fetches are an index-only scan's visits to its table, and its rows.
type fetches struct{ visits, rows float64 }

func usageOf(runs []*engine.Run) usage {
	u := usage{scanned: map[catalog.Name]fetches{}}
	for _, run := range runs {
		if run.Request == nil {
			u.noteUnbound(run.SQL)
			continue
		}
		u.noteSQL(run.Request.Query.Main.SQL)
		for _, each := range append([]*engine.Run{run}, run.Further...) {
			u.notePlan(each)
		}
		u.noteRewrites(run)
	}
	return u
}

// noteUnbound is for SQL that may still have named parameters.
func (u *usage) noteUnbound(sql string) {
	bound, _ := sqltext.Bind(sql, nil) // SQL that cannot be read needs nothing
	u.noteSQL(bound.SQL)
}

func (u *usage) noteSQL(sql string) {
	effects, err := sqleffects.Classify(sql)
	if err != nil {
		effects, _ = sqleffects.Skim(sql) // what is no query needs nothing
	}
	u.named, u.written = append(u.named, effects.Relations...), append(u.written, effects.Targets...)
	u.names, u.schemas = slices.Concat(u.names, effects.Functions, effects.Types), append(u.schemas, effects.Schemas...)
	// A collation is named after COLLATE, and a text search configuration in a string.
	words := strings.Fields(strings.NewReplacer("(", " ( ", ")", " ", ",", " ", "::", " ").Replace(sql))
	for i := 1; i < len(words); i++ {
		if strings.EqualFold(words[i-1], "COLLATE") || words[i-1] == "(" && words[i][0] == '\'' {
			parts := strings.Split(strings.Trim(words[i], `'";`), ".")
			u.names, u.schemas = append(u.names, parts[len(parts)-1]), append(u.schemas, parts[:len(parts)-1]...)
		}
	}
}

// noteRewrites is for a rewrite that reads a table which its query does not, such as one that lists the groups.
func (u *usage) noteRewrites(run *engine.Run) {
	for _, f := range run.Findings {
		for _, fix := range f.Fixes() {
			if fix.Query != "" {
				u.noteUnbound(fix.Query)
			}
		}
	}
}

func (u *usage) notePlan(run *engine.Run) {
	// A function may build a table's name as it runs, and then only the server's counters know it.
	for _, read := range run.Plan.Inside.Reads {
		if run.Plan.Inside.Functions != nil {
			u.seen, u.schemas = append(u.seen, read.Table), append(u.schemas, read.Schema)
		}
	}
	for _, n := range run.Plan.Nodes {
		if n.Relation == "" {
			continue
		}
		f := u.scanned[catalog.NameOf(n)]
		if n.HeapFetches().Known {
			f.visits, f.rows = f.visits+n.HeapFetches().Value, f.rows+n.Rows().Value+n.RowsRemoved()
		}
		u.scanned[catalog.NameOf(n)] = f
	}
}

// orderFor finds what the runs need, in the session that they ran in.
func orderFor(ctx context.Context, source *engine.Site, r request.Request, runs []*engine.Run) (twin.Order, error) {
	u := usageOf(runs)
	scanned := slices.Collect(maps.Keys(u.scanned))
	var schemas, names []string
	for _, name := range scanned {
		schemas, names = append(schemas, name.Schema), append(names, name.Name)
	}
	type answer struct {
		Settings                map[string]string
		Schemas                 []string
		Scanned, Named, Written []uint32
	}
	// The request's own settings are for each run to give.
	policy := db.Policy{Role: r.Role, Settings: map[string]string{}}
	path, given := r.Settings["search_path"]
	if given {
		policy.Settings["search_path"] = path
	}
	a, err := db.Get(ctx, source.Conn, policy, func(tx *db.Tx) (answer, error) {
		return db.SelectOne[answer](ctx, tx, orderSQL,
			db.Texts(schemas), db.Texts(names), db.Texts(u.named), db.Texts(u.written), db.Texts(slices.Collect(maps.Keys(source.Config.RuntimeParams))))
	})
	if err != nil {
		return twin.Order{}, err
	}
	maps.DeleteFunc(a.Settings, func(name, _ string) bool { return db.CheckSetting(name) != nil && !slices.Contains(alsoCopied, name) })
	order := twin.Order{
		Source: source.Origin.Name, Major: strconv.Itoa(source.Origin.Version), Settings: a.Settings, Refresh: r.RefreshTwin,
		Relations: slices.Concat(a.Scanned, a.Named), Targets: a.Written, Names: u.names, Seen: u.seen, Schemas: append(u.schemas, a.Schemas...), Fetched: map[uint32]float64{},
	}
	if r.Role != "" {
		order.Source += " as " + r.Role
	}
	for i, oid := range a.Scanned {
		f := u.scanned[scanned[i]]
		if f.rows > 0 {
			order.Fetched[oid] = min(1, f.visits/f.rows)
		}
	}
	return order, nil
}
