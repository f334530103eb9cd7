// Package fixes tests findings and the search for a fix, on a user's tables and seeds.
package fixes

import (
	"testing"

	"example.com/hotleaf/ui/uitest"
)

func TestMain(m *testing.M) { uitest.Main(m) }
