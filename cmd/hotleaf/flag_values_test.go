package main

import (
	"testing"
)

func TestSizes(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]int64{"5GB": 5 << 30, "1.5 gib": 3 << 29, "200m": 200 << 20, "64kB": 64 << 10, "900": 900, "-1GB": -1, "GB": -1, "5 parsecs": -1} {
		size := sizeFlag(-1)
		err := size.Set(text)
		if int64(size) != want || (err != nil) != (want < 0) {
			t.Errorf("%q is %d (%v), want %d", text, size, err, want)
		}
	}
}
