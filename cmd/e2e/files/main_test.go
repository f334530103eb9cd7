// Package files tests opening plans and logs, saving runs, and masking their values.
package files

import (
	"testing"

	"example.com/hotleaf/ui/uitest"
)

func TestMain(m *testing.M) { uitest.Main(m) }
