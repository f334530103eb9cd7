// Package blobs splits a plan's time into the study's two phases: finding envelopes, and fetching their blobs.
package blobs

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan"
)

// Phases returns the time of the scans of the blob table and of the nodes above them, and as meta the rest.
// Both are unknown for a query that reads no blobs.
func Phases(p *plan.Plan) (metaMS, blobMS plan.Figure) {
	overBlobs := make([]bool, len(p.Nodes))
	var ms float64
	for _, n := range slices.Backward(p.Nodes) {
		overBlobs[n.ID] = overBlobs[n.ID] || readsBlobs(n)
		if !overBlobs[n.ID] {
			continue
		}
		ms += n.Self.MS
		if n.Parent != nil {
			overBlobs[n.Parent.ID] = true
		}
	}
	if !p.Timed || !overBlobs[p.Root.ID] {
		return metaMS, blobMS
	}
	return plan.Known(max(0, p.Total.MS-ms)), plan.Known(ms)
}

func readsBlobs(n *plan.Node) bool {
	if n.Relation == "" && n.Parent != nil && strings.HasPrefix(n.Type, "Bitmap") {
		return readsBlobs(n.Parent)
	}
	return strings.HasPrefix(n.Relation, "gateway_envelope_blob") || strings.HasPrefix(n.Relation, "gateway_envelopes_blob")
}
