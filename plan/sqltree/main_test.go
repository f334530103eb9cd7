package sqltree

import (
	"flag"
	"os"
	"testing"
)

// TestMain seeds the property tests, unless -rapid.seed asks for other cases.
func TestMain(m *testing.M) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		_ = flag.Set("rapid.seed", "1") // rapid declares the flag
	}
	os.Exit(m.Run())
}
