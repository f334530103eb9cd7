package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The kinds of case, as index.tsv names them.
const (
	slow    = "sick"    // a slow query with a reference fix
	healthy = "healthy" // a query that must get no finding
	trap    = "trap"    // a query whose rows the usual rewrite would change
)

// A testCase is one line of a set's index.tsv, with its query.
type testCase struct {
	name, kind  string
	file, query string
	flags       []string // more flags for hotleaf

	// The buffers of a slow query without and with the reference fix.
	referenceBefore, referenceAfter int
}

// readCases returns the cases of a set whose names match. The index holds SQL, so it has no CSV quoting.
func readCases(set string, only *regexp.Regexp) ([]testCase, error) {
	index := filepath.Join(set, "index.tsv")
	text, err := os.ReadFile(index)
	if err != nil {
		return nil, err
	}
	lines := strings.Split(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n")
	header := strings.Split(lines[0], "\t")
	var cases []testCase
	for i, line := range lines[1:] {
		row := map[string]string{}
		cells := strings.Split(line, "\t")
		for column := range min(len(header), len(cells)) {
			row[header[column]] = cells[column]
		}
		if line == "" || !only.MatchString(row["name"]) {
			continue
		}
		c, err := readCase(set, row)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", index, i+2, err)
		}
		cases = append(cases, c)
	}
	return cases, nil
}

func readCase(set string, row map[string]string) (testCase, error) {
	c := testCase{
		name: row["name"], kind: row["kind"], flags: strings.Fields(row["flags"]),
		file: filepath.Join(set, "cases", row["name"]+".sql"),
	}
	if !slices.Contains([]string{slow, healthy, trap}, c.kind) {
		return c, fmt.Errorf("the kind is %q, and must be %s, %s or %s", c.kind, slow, healthy, trap)
	}
	c.referenceBefore, _ = strconv.Atoi(row["buffers_before"]) // a bad number is 0, which is refused below
	c.referenceAfter, _ = strconv.Atoi(row["buffers_after"])
	if c.kind == slow && min(c.referenceBefore, c.referenceAfter) < 1 {
		return c, errors.New("buffers_before and buffers_after must be whole numbers above 0")
	}
	query, err := os.ReadFile(c.file)
	c.query = withoutSemicolon(string(query))
	return c, err
}

func withoutSemicolon(sql string) string { return strings.TrimRight(strings.TrimSpace(sql), ";") }
