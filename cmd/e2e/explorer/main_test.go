// Package explorer tests the explorer on a terminal: its keys, its signals and the lessons.
package explorer

import (
	"testing"

	"example.com/hotleaf/ui/uitest"
)

func TestMain(m *testing.M) { uitest.Main(m) }
