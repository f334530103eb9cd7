package analysis

import (
	"encoding/json"
	"reflect"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/partition"
	"example.com/hotleaf/plan/redact"
)

// Redacted returns the analysis of the masked plan. Its advice is worked out from the constants, and only then masked.
func (a *Analysis) Redacted() *Analysis {
	if a.redacted {
		return a
	}
	masked := rolledUp(redact.Plan(a.Plan), redact.Catalog(a.known))
	masked.redacted, masked.masked = true, a.maskedAdvice()
	masked.adopt(masked.masked)
	return masked
}

func (a *Analysis) maskedAdvice() *keptAdvice {
	if a.masked != nil {
		return a.masked
	}
	if len(a.Findings)+len(a.Causes) == 0 {
		return &keptAdvice{}
	}
	in := a.input
	in.Plan, in.Partitions, in.Masked = a.Plan, a.Partitions, true
	return keep(advise(in))
}

// Kept is the advice of a stored run. The run has neither the statistics nor the planner's answers that the advice
// came from, so it could not be worked out again. The JSON names are part of the format of saved runs.
type Kept struct {
	// Redacted is the only member that a redacted run has.
	Redacted json.RawMessage `json:"advice,omitempty"`
	// Shown is the advice as the user saw it, and Masked is the same for when the run is opened under --redact.
	Shown  json.RawMessage `json:"shown_advice,omitempty"`
	Masked json.RawMessage `json:"masked_advice,omitempty"`
}

// Kept returns the advice to store. It is empty if the plan alone gives the advice again.
func (a *Analysis) Kept() Kept {
	switch {
	case a.redacted:
		return Kept{Redacted: a.masked.encode()}
	case a.masked == nil && reflect.ValueOf(a.known).IsZero():
		return Kept{}
	default:
		return Kept{Shown: keep(a.Advice).encode(), Masked: a.maskedAdvice().encode()}
	}
}

// OfKept is OfQuery for a stored run. Advice that is absent or cannot be read is worked out afresh.
func OfKept(p *plan.Plan, catalog catalog.Catalog, sql string, kept Kept) *Analysis {
	if masked := decodeAdvice(kept.Redacted, p); masked != nil {
		a := rolledUp(p, catalog)
		a.redacted, a.masked = true, masked
		a.adopt(masked)
		return a
	}
	shown, masked := decodeAdvice(kept.Shown, p), decodeAdvice(kept.Masked, p)
	if shown == nil || masked == nil {
		return OfQuery(p, catalog, sql)
	}
	a := rolledUp(p, catalog)
	a.input, a.masked = advice.Input{SQL: sql, Server: catalog.Server}, masked
	a.adopt(shown)
	return a
}

func (k *keptAdvice) encode() []byte {
	data, _ := json.Marshal(k) // it holds only text and finite numbers
	return data
}

// decodeAdvice returns nil unless the data is advice on the plan.
func decodeAdvice(data []byte, p *plan.Plan) *keptAdvice {
	var k keptAdvice
	if json.Unmarshal(data, &k) != nil || !k.fits(p) {
		return nil
	}
	return &k
}

// keptAdvice is Advice without its pointers. The JSON names are part of the format of saved runs.
type keptAdvice struct {
	Findings []keptFinding `json:"findings"`
	Causes   []keptCause   `json:"causes"`
}

type keptFinding struct {
	Rule    string   `json:"rule"`
	Title   string   `json:"title"`
	Message string   `json:"message"`
	Table   string   `json:"table"`
	Node    int      `json:"node"`
	Share   float64  `json:"share"`
	Hot     bool     `json:"hot"`
	Stake   keptWork `json:"stake,omitzero"`
	keptFix
	Alternatives []keptFix `json:"alternatives,omitempty"`
	Statement    int       `json:"statement,omitempty"`
	InnerNode    int       `json:"inner_node,omitempty"`
}

type keptWork struct {
	MS       float64          `json:"ms,omitempty"`
	SummedMS float64          `json:"summed_ms,omitempty"`
	Cost     float64          `json:"cost,omitempty"`
	Rows     float64          `json:"rows,omitempty"`
	Buffers  map[string]int64 `json:"buffers,omitempty"` // by EXPLAIN's name for each count
}

func keepWork(w plan.Work) keptWork {
	k := keptWork{MS: w.MS, SummedMS: w.SummedMS, Cost: w.Cost, Rows: w.Rows, Buffers: map[string]int64{}}
	for i, count := range w.Buffers {
		if count != 0 {
			k.Buffers[plan.Counter(i).String()] = count
		}
	}
	return k
}

func (k keptWork) work() plan.Work {
	w := plan.Work{MS: k.MS, SummedMS: k.SummedMS, Cost: k.Cost, Rows: k.Rows}
	for i := range w.Buffers {
		w.Buffers[i] = k.Buffers[plan.Counter(i).String()]
	}
	return w
}

type keptFix struct {
	Query      string            `json:"query,omitempty"`
	Replaces   string            `json:"replaces,omitempty"`
	Statements []string          `json:"statements"`
	Settings   map[string]string `json:"settings"`
	Script     string            `json:"script"`
	Certainty  string            `json:"certainty"`
}

func keepFix(fix *advice.Fix) keptFix {
	if fix == nil {
		return keptFix{}
	}
	return keptFix{Query: fix.Query, Replaces: fix.Replaces, Statements: fix.Statements, Settings: fix.Settings, Script: fix.Script, Certainty: fix.Certainty}
}

func (k keptFix) fix() *advice.Fix {
	if len(k.Query)+len(k.Statements)+len(k.Settings) == 0 {
		return nil
	}
	return &advice.Fix{Query: k.Query, Replaces: k.Replaces, Statements: k.Statements, Settings: k.Settings, Script: k.Script, Certainty: k.Certainty}
}

type keptCause struct {
	Node      int    `json:"node"` // a scan of the leaf
	Name      string `json:"name"`
	Summary   string `json:"summary"`
	Confirmed bool   `json:"confirmed"`
}

func (k *keptAdvice) fits(p *plan.Plan) bool {
	outside := func(id int) bool { return id < 0 || id >= len(p.Nodes) }
	misplaced := func(f keptFinding) bool {
		if f.Statement < 0 || f.Statement > len(p.Inside.Statements) || f.InnerNode < 0 {
			return true
		}
		return outside(f.Node) || f.Statement > 0 && f.InnerNode >= len(p.Inside.Statements[f.Statement-1].Plan.Nodes)
	}
	return !slices.ContainsFunc(k.Findings, misplaced) &&
		!slices.ContainsFunc(k.Causes, func(c keptCause) bool { return outside(c.Node) })
}

func keep(given advice.Advice) *keptAdvice {
	k := &keptAdvice{}
	for _, f := range given.Findings {
		kept := keptFinding{Rule: f.Rule, Title: f.Title, Message: f.Message, Table: f.Table, Node: f.Node.ID, Share: f.Share, Hot: f.Hot}
		kept.Statement, kept.InnerNode = f.Statement, f.InnerNode
		kept.Stake, kept.keptFix = keepWork(f.Stake), keepFix(f.Fix)
		for _, other := range f.Alternatives {
			kept.Alternatives = append(kept.Alternatives, keepFix(other))
		}
		k.Findings = append(k.Findings, kept)
	}
	for leaf, c := range given.Causes {
		k.Causes = append(k.Causes, keptCause{Node: leaf.Scans[0].ID, Name: c.Name, Summary: c.Summary, Confirmed: c.Confirmed})
	}
	slices.SortFunc(k.Causes, func(a, b keptCause) int { return a.Node - b.Node })
	return k
}

func (a *Analysis) adopt(k *keptAdvice) {
	a.Causes = map[*partition.Leaf]advice.Cause{}
	for _, f := range k.Findings {
		finding := advice.Finding{Rule: f.Rule, Title: f.Title, Message: f.Message, Table: f.Table, Node: a.Plan.Nodes[f.Node], Share: f.Share, Hot: f.Hot}
		finding.Statement, finding.InnerNode = f.Statement, f.InnerNode
		finding.Stake, finding.Fix = f.Stake.work(), f.fix()
		for _, other := range f.Alternatives {
			if fix := other.fix(); fix != nil {
				finding.Alternatives = append(finding.Alternatives, fix)
			}
		}
		a.Findings = append(a.Findings, finding)
	}
	for _, c := range k.Causes {
		if leaf := a.Partitions.LeafOf(a.Plan.Nodes[c.Node]); leaf != nil {
			a.Causes[leaf] = advice.Cause{Name: c.Name, Summary: c.Summary, Confirmed: c.Confirmed}
		}
	}
}
