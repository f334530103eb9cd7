package study

import (
	"math"
	"testing"

	"example.com/hotleaf/plan/plantest"
)

func TestPhasesAddUp(t *testing.T) {
	p := plantest.Recorded(t, "pg18-hotspot-v3b.json")
	metaMS, blobMS := phases(p)
	if math.Abs(metaMS.Value+blobMS.Value-p.Total.MS) > 0.001 || blobMS.Value == 0 || blobMS.Value > 10 {
		t.Errorf("meta %v and blobs %v of %v ms", metaMS, blobMS, p.Total.MS)
	}
}
