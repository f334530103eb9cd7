package replay

import (
	"fmt"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/study/verify"
)

// A Result is what a replay counted.
type Result struct {
	Heading, Where string
	Lost           int64
	stalled        bool // a page moved no cursor
	unfinished     bool // the limit on pages was reached

	total    state
	tally    tally
	workers  int
	notices  []string
	examples []verify.Row
}

func sumUp(workers []*worker, notices []string) *Result {
	r := &Result{workers: len(workers), notices: slices.Clone(notices), total: state{Latencies: latencies{}}}
	for _, w := range workers {
		t := &r.total
		t.Pages += w.Pages
		t.Retries += w.Retries
		t.Digest += w.Digest
		t.Redundant += w.Redundant
		t.Overlap += w.Overlap
		t.Bytes += w.Bytes
		for step, count := range w.Latencies {
			t.Latencies[step] += count
		}
		r.tally.Expected += w.tally.Expected
		r.tally.Delivered += w.tally.Delivered
		r.tally.Unexpected += w.tally.Unexpected
		for _, e := range w.tally.Examples[:min(len(w.tally.Examples), examples-len(r.examples))] {
			r.examples = append(r.examples, verify.Row{Node: e.Node, Sequence: e.Sequence, Topic: string(e.Topic)})
		}
		r.stalled, r.unfinished = r.stalled || w.Ended == stalled, r.unfinished || w.Ended == paging
	}
	r.Lost = r.tally.Expected - r.tally.Delivered
	note := func(applies bool, text string) {
		if applies {
			r.notices = append(r.notices, text)
		}
	}
	note(r.unfinished, "It stopped at the limit on pages, so the figures cover the rows that were fetched so far. "+
		"--resume continues from there, and --max-pages 0 removes the limit.")
	note(r.workers > 1, "Each worker starts at the beginning of its own time range. A real client reads from start to end, so it would see different numbers of lost and redundant rows. Use --workers 1 to get the numbers of one client.")
	note(r.total.Retries > 0, "A dropped connection was retried "+units.Plural(r.total.Retries, "time")+".")
	note(r.tally.Unexpected > 0, units.Plural(r.tally.Unexpected, "row")+" arrived that the reference query does not return. "+
		"They may have been deleted during the replay.")
	return r
}

func (r *Result) verdict() string {
	wanted := units.Plural(r.tally.Expected, "expected row")
	verdict := "All " + wanted + " arrived"
	if r.Lost > 0 {
		verdict = units.Count(r.Lost) + " of " + wanted + " were lost"
	}
	if r.total.Redundant == 0 {
		return verdict + ", and none was fetched twice."
	}
	return verdict + ", and " + units.Count(r.total.Redundant) + " that the client already had were fetched again."
}

// Document gives the verdict, the figures and examples of lost rows.
func (r *Result) Document() doc.Document {
	table := &doc.Table{Columns: doc.Columns("figure", ">value", "meaning")}
	count := func(name string, n int64, mood doc.Mood, meaning string) {
		cell := doc.Count(plan.Known(float64(n)))
		if n > 0 {
			cell.Mood = mood
		}
		table.Add(doc.Text(name), cell, doc.Text(meaning))
	}
	count("pages", r.total.Pages, doc.Neutral, "fetched by "+units.Plural(r.workers, "worker"))
	count("expected", r.tally.Expected, doc.Neutral, "rows that come after their topic's cursor")
	count("delivered", r.tally.Delivered, doc.Neutral, "expected rows that arrived, each counted once")
	count("lost", r.Lost, doc.Bad, "expected rows that never arrived")
	count("redundant", r.total.Redundant, doc.Bad, "rows that the client already had")
	count("overlap", r.total.Overlap, doc.Neutral, "rows beyond a worker's time range, discarded; not a fault of the query")
	table.Add(doc.Text("bytes"), doc.Size(r.total.Bytes), doc.Text("size of the delivered and redundant rows"))
	for _, q := range []struct {
		name  string
		share float64
	}{{"median page", 0.5}, {"95th percentile", 0.95}, {"slowest page", 1}} {
		table.Add(doc.Text(q.name), doc.Duration(r.total.Latencies.quantile(q.share)), doc.Text("how long the client waited for the page"))
	}
	d := doc.Document{{Heading: r.Heading + " · " + r.Where, Lines: []string{r.verdict()}, Table: table}}
	if len(r.examples) > 0 {
		lost := doc.Block{Heading: "Some lost rows"}
		for _, row := range r.examples {
			lost.Lines = append(lost.Lines, row.String())
		}
		d = append(d, lost)
	}
	return append(d, r.notes())
}

func (r *Result) notes() doc.Block {
	block := doc.Block{Lines: r.notices}
	if r.stalled {
		block.Warnings = []string{"the query returned a page that moved no cursor forward, so a client would fetch that same page forever. " +
			"The rows after that page count as lost."}
	}
	return block
}

// JSON writes the figures.
func (r *Result) JSON(o doc.Object) {
	o.Int("pages", r.total.Pages)
	o.Int("expected", r.tally.Expected)
	o.Int("delivered", r.tally.Delivered)
	o.Int("redundant", r.total.Redundant)
	o.Int("lost", r.Lost)
	o.Int("overlap", r.total.Overlap)
	o.Int("bytes", r.total.Bytes)
	o.Text("digest", fmt.Sprintf("%016x", r.total.Digest))
	o.Int("workers", int64(r.workers))
	o.Int("retries", r.total.Retries)
	o.Bool("complete", !r.unfinished)
	o.Bool("stalled", r.stalled)
	o.Figure("median_page_ms", r.total.Latencies.quantile(0.5))
	o.Figure("p95_page_ms", r.total.Latencies.quantile(0.95))
	o.Figure("slowest_page_ms", r.total.Latencies.quantile(1))
	doc.List(o, "lost_examples", r.examples, verify.RowJSON)
	o.Texts("notices", r.notes().Sentences())
}

// Figures returns the counts by their names in the JSON.
func (r *Result) Figures() map[string]float64 {
	return map[string]float64{
		"pages": float64(r.total.Pages), "expected": float64(r.tally.Expected), "delivered": float64(r.tally.Delivered),
		"redundant": float64(r.total.Redundant), "lost": float64(r.Lost),
	}
}
