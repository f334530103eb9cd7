package plan

import "strings"

// The fields that the pg_plan_advice module adds to a plan. Each holds lines of advice, such as "JOIN_ORDER(a b)".
const (
	SuppliedAdvice  = "Supplied Plan Advice"
	GeneratedAdvice = "Generated Plan Advice"
)

// IsAdvice reports whether a field's key is one of pg_plan_advice's.
func IsAdvice(key string) bool { return key == SuppliedAdvice || key == GeneratedAdvice }

// IsIOTime reports whether a field's key is that of a time, such as "Shared I/O Read Time", and not of a count, such as "I/O Waits".
func IsIOTime(key string) bool {
	return strings.HasSuffix(key, " Time") && strings.Contains(key, "I/O ")
}
