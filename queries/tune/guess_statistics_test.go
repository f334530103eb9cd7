package tune

import (
	"slices"
	"testing"
)

func TestNarrowingEndsOnWhatMatters(t *testing.T) {
	for _, needed := range [][]int{{0}, {2}, {4}, {0, 3}, {1, 2, 5}, {0, 1, 2, 3, 4, 5}} {
		least := []int{0, 1, 2, 3, 4, 5}
		err := narrow(slices.Clone(least), func(some []int) (bool, error) {
			enough := !slices.ContainsFunc(needed, func(n int) bool { return !slices.Contains(some, n) })
			if enough {
				least = some
			}
			return enough, nil
		})
		if err != nil || !slices.Equal(least, needed) {
			t.Errorf("%v are needed, and %v are kept: %v", needed, least, err)
		}
	}
}
