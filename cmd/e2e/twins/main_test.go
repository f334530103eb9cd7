// Package twins tests try --twin and --clone.
package twins

import (
	"testing"

	"example.com/hotleaf/ui/uitest"
)

func TestMain(m *testing.M) { uitest.Main(m) }
