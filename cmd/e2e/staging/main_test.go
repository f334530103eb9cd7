// Package staging tests hotleaf on a server that it does not own: connecting, the guard and the user's SQL.
package staging

import (
	"testing"

	"example.com/hotleaf/ui/uitest"
)

func TestMain(m *testing.M) { uitest.Main(m) }
