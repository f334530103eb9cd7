// Package lists has the operations on slices that the standard package slices lacks.
package lists

import "slices"

// Every reports whether all the items pass a test.
func Every[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}

// Filter returns a new slice with the items that pass a test, or nil if none does.
func Filter[T any](items []T, test func(T) bool) (found []T) {
	for _, item := range items {
		if test(item) {
			found = append(found, item)
		}
	}
	return found
}

// Map returns what a function makes of each item, or nil if there are no items.
func Map[T, U any](items []T, convert func(T) U) []U {
	results := slices.Grow([]U(nil), len(items))
	for _, item := range items {
		results = append(results, convert(item))
	}
	return results
}

// AppendNew appends those of some items that a list does not have yet.
func AppendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
