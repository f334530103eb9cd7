package samples

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/plan/sqltext"
)

// makeKeysFresh changes one column of each unique key, so that no row has that key yet. Rows of one statement differ in their offset.
func (r newRow) makeKeysFresh(ctx context.Context, offset int) {
	var changed []string
	for _, key := range r.table.Unique {
		if slices.ContainsFunc(key, func(column string) bool { return slices.Contains(changed, column) }) {
			continue
		}
		for _, column := range r.changeable(key) {
			fresh := r.firstRow(ctx, r.freshSQL(key, column, offset))
			if fresh != nil && fresh[0] != nil {
				r.values[column], changed = fresh[0], append(changed, column)
				break
			}
		}
	}
}

// changeable returns the columns of a key that may be changed, the safest first. A column of a foreign key has few
// values to choose from, and a time may be what the table is partitioned by.
func (r newRow) changeable(key []string) []string {
	columns := slices.DeleteFunc(slices.Clone(key), func(column string) bool {
		return !slices.Contains(r.open, column) || r.values[column] == nil || len(r.parentOf(column).Columns) > 1
	})
	risk := func(column string) int {
		if r.parentOf(column).Parent != "" || r.category(column) == "D" {
			return 1
		}
		return 0
	}
	slices.Reverse(columns) // the index finds the greatest value of its last column at once
	slices.SortStableFunc(columns, func(a, b string) int { return cmp.Compare(risk(a), risk(b)) })
	return columns
}

// parentOf returns the foreign key that the column is part of, or a zero one.
func (r newRow) parentOf(column string) foreignKey {
	for _, key := range r.table.Parents {
		if slices.Contains(key.Columns, column) {
			return key
		}
	}
	return foreignKey{}
}

func (r newRow) category(column string) string {
	for _, c := range r.table.Columns {
		if c.Name == column {
			return c.Category
		}
	}
	return ""
}

// freshSQL selects a value for the column that no row has together with the rest of the key.
func (r newRow) freshSQL(key []string, column string, offset int) string {
	sameKey := "FROM " + r.table.SQL + " AS t WHERE true"
	for _, other := range key {
		if other != column && r.values[other] != nil {
			sameKey += " AND t." + sqltext.Identifier(other) + " = " + sqltext.Quote(*r.values[other])
		}
	}
	name, parent := sqltext.Identifier(column), r.parentOf(column)
	var candidates string
	switch category := r.category(column); {
	case parent.Parent != "":
		candidates = fmt.Sprintf("SELECT %s FROM %s LIMIT %d", sqltext.Identifier(parent.Keys[0]), parent.Parent, mostRowsRead)
	case category == "N":
		return fmt.Sprintf("SELECT %s %s", asText(fmt.Sprintf("(pg_catalog.max(t.%s) + %d)", name, offset+1)), sameKey)
	case category == "D":
		return fmt.Sprintf("SELECT %s %s", asText(fmt.Sprintf("(pg_catalog.max(t.%s) + interval '%d days')", name, offset+1)), sameKey)
	case category == "E" || category == "B":
		candidates = fmt.Sprintf("SELECT %s FROM %s LIMIT %d", name, r.table.SQL, mostRowsRead)
	default:
		// The first arm has no row. It gives the constants the column's type.
		candidates = fmt.Sprintf("(SELECT %s FROM %s LIMIT 0)", name, r.table.SQL)
		for shift := 1; shift < len(hexLetters); shift++ {
			candidates += " UNION ALL SELECT " + sqltext.Quote(lookalike(*r.values[column], shift))
		}
		offset = 0
	}
	return fmt.Sprintf("SELECT %s FROM (%s) AS candidate (v) WHERE NOT EXISTS (SELECT %s AND t.%s = candidate.v) LIMIT 1 OFFSET %d",
		asText("candidate.v"), candidates, sameKey, name, offset)
}

const hexLetters = "abcdef"

// alphabets are the runs of characters within which one may stand for another. Hexadecimal digits stay hexadecimal.
var alphabets = []string{"0123456789", hexLetters, "ghijklmnopqrstuvwxyz", "ABCDEF", "GHIJKLMNOPQRSTUVWXYZ"}

// lookalike changes the last few letters and digits of a text, or of an address before its @. The result keeps
// the length and the form of the text, so that it is still a uuid or a bytea, and a CHECK is likely to pass.
func lookalike(text string, shift int) string {
	const mostChanged = 6
	end := strings.IndexByte(text+"@", '@')
	start := len(text) - len(strings.TrimPrefix(text, `\x`))
	changed, result := 0, []byte(text)
	for i := end - 1; i >= start && changed < mostChanged; i-- {
		for _, alphabet := range alphabets {
			at := strings.IndexByte(alphabet, text[i])
			if at >= 0 {
				result[i], changed = alphabet[(at+shift)%len(alphabet)], changed+1
			}
		}
	}
	return string(result)
}
