package main

import (
	"strings"
	"testing"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/ui/uitest"
)

const (
	recordedPlan = "../../docs/examples/hotspot.json"
	hotLeaf      = "gateway_envelopes_meta_o11_s109000000_110000000"
	hotVerdict   = "o11_s109M is hot"
	coolVerdict  = "no hot partition"
)

func TestMain(m *testing.M) { uitest.Main(m) }

// shared runs hotleaf on the server that all tests share.
func shared(t testing.TB) uitest.Hotleaf { return uitest.Hotleaf{Home: pgtest.Home(t)} }

func wantText(t testing.TB, got string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(got, text) {
			t.Errorf("no %q in:\n%s", text, got)
		}
	}
}
