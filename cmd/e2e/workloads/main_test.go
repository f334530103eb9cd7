// Package workloads tests the commands that take many queries: check, top and indexes --propose.
package workloads

import (
	"testing"

	"example.com/hotleaf/ui/uitest"
)

func TestMain(m *testing.M) { uitest.Main(m) }
