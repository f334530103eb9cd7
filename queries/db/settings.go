package db

import (
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
)

// Settings are allowed by name, so that one that a later server adds is refused until someone has looked at it.
var (
	settingPrefixes = []string{"enable_", "jit", "geqo", "min_parallel_"}
	settingNames    = []string{
		"seq_page_cost", "random_page_cost", "cpu_tuple_cost", "cpu_index_tuple_cost", "cpu_operator_cost",
		"parallel_setup_cost", "parallel_tuple_cost", "effective_cache_size", "effective_io_concurrency",
		"constraint_exclusion", "cursor_tuple_fraction", "from_collapse_limit", "join_collapse_limit",
		"plan_cache_mode", "recursive_worktable_factor", "min_eager_agg_group_size", "work_mem", "hash_mem_multiplier",
		"max_parallel_workers", "max_parallel_workers_per_gather", "parallel_leader_participation",
		"debug_parallel_query", "force_parallel_mode", "search_path", "timezone",
	}
	// These JIT settings write files on the server, or choose a library.
	refusedSettings = []string{"jit_dump_bitcode", "jit_provider", "jit_debugging_support", "jit_profiling_support"}
	// The settings of these modules run code, or change what is logged or permitted. Until a module is
	// loaded the server cannot say whose its settings are, and it takes a superuser's word for them.
	refusedModules = []string{
		"plperl", "plperlu", "pltcl", "pltclu", "plv8", "pljava", "plr", "plrust",
		"auto_explain", "pgaudit", "sepgsql", "set_user", "safeupdate", "pg_readonly",
	}
	customSetting = lazyregexp.New(`^[\pL_][\pL\d_$]*(\.[\pL_][\pL\d_$]*)+$`)
)

// ShapesRows reports whether an allowed setting can change a query's rows, and not only its plan.
func ShapesRows(name string) bool {
	return strings.EqualFold(name, "search_path") || strings.EqualFold(name, "timezone") || strings.Contains(name, ".")
}

// CheckSetting allows the settings of the planner, memory, JIT and parallelism, search_path, timezone, and names with a dot,
// which are an application's or an extension's. A transaction refuses those of them that are not for every user.
func CheckSetting(name string) error {
	lower := strings.ToLower(name)
	if module, _, dotted := strings.Cut(lower, "."); dotted {
		if slices.Contains(refusedModules, module) {
			return &RefusedError{fmt.Sprintf("%q cannot be set: the settings of %s can run code, or change what is logged or permitted", name, module)}
		}
		if customSetting().MatchString(name) {
			return nil
		}
	}
	known := slices.Contains(settingNames, lower) ||
		slices.ContainsFunc(settingPrefixes, func(prefix string) bool { return strings.HasPrefix(lower, prefix) })
	if known && !strings.Contains(lower, ".") && !slices.Contains(refusedSettings, lower) {
		return nil
	}
	return &RefusedError{fmt.Sprintf("%q cannot be set. --set accepts settings for the planner, memory, JIT and "+
		"parallelism, such as work_mem or enable_seqscan. It also accepts search_path, timezone, and custom settings such as app.tenant_id", name)}
}
