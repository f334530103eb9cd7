package measure

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan"
)

// Work is the counts of one run.
type Work struct {
	Blocks, ReadBlocks, HeapFetches plan.Figure
	// RowsRead counts what the scans of tables returned or filtered out. It can be off by RowsMargin.
	RowsRead   plan.Figure
	RowsMargin float64
	// BlobMS is the time of the scans of the blob table and of the nodes above them. MetaMS is the rest.
	// Both are unknown for a query that reads no blobs.
	MetaMS, BlobMS plan.Figure
}

// Of counts the work in a plan.
func Of(p *plan.Plan) Work {
	w := Work{
		Blocks:     p.Blocks(&p.Total.Buffers),
		ReadBlocks: plan.Figure{Value: float64(p.Total.Buffers[plan.SharedRead]), Known: p.HasBuffers},
	}
	overBlobs := make([]bool, len(p.Nodes))
	var blobMS float64
	for _, n := range slices.Backward(p.Nodes) {
		w.HeapFetches = w.HeapFetches.Plus(n.HeapFetches())
		if n.IsScan() {
			w.RowsRead = w.RowsRead.Plus(n.Rows()).Plus(plan.Figure{Value: n.RowsRemoved()})
			w.RowsMargin += n.RowsMargin()
		}
		if readsBlobs(n) || overBlobs[n.ID] {
			blobMS += n.Self.MS
			if n.Parent != nil {
				overBlobs[n.Parent.ID] = true
			}
		}
	}
	if p.Timed && (overBlobs[0] || readsBlobs(p.Root)) {
		w.MetaMS, w.BlobMS = plan.Known(max(0, p.Total.MS-blobMS)), plan.Known(blobMS)
	}
	return w
}

func readsBlobs(n *plan.Node) bool {
	if n.Relation == "" && n.Parent != nil && strings.HasPrefix(n.Type, "Bitmap") {
		return readsBlobs(n.Parent)
	}
	return strings.HasPrefix(n.Relation, "gateway_envelope_blob") || strings.HasPrefix(n.Relation, "gateway_envelopes_blob")
}

// ReadShare returns the part of the blocks that was not in PostgreSQL's cache.
func (w Work) ReadShare() float64 { return w.ReadBlocks.Value / max(1, w.Blocks.Value) }

// CachesDiffer reports whether two runs found the cache in states so unlike that their times may mislead.
func CachesDiffer(a, b Work) bool {
	const leastGap, leastReads = 0.1, 100
	gap := a.ReadShare() - b.ReadShare()
	return max(gap, -gap) > leastGap && max(a.ReadBlocks.Value, b.ReadBlocks.Value) >= leastReads
}
