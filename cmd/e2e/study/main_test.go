// Package study tests the built-in datasets: run, compare, verify, sweep, replay and try.
package study

import (
	"testing"

	"example.com/hotleaf/ui/uitest"
)

func TestMain(m *testing.M) { uitest.Main(m) }
