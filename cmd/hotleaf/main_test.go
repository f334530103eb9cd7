package main

import (
	"testing"

	"example.com/hotleaf/ui/uitest"
)

const recordedPlan = "../../docs/examples/hotspot.json"

func TestMain(m *testing.M) { uitest.Main(m) }
