package study

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan"
)

// phases splits a plan's time into finding envelopes (meta) and fetching their blobs, which is the scans of the blob table and the nodes above them.
// Both are unknown for a query that reads no blobs.
func phases(p *plan.Plan) (metaMS, blobMS plan.Figure) {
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
	n = n.TableScan()
	return strings.HasPrefix(n.Relation, "gateway_envelope_blob") || strings.HasPrefix(n.Relation, "gateway_envelopes_blob")
}
