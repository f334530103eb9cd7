package verify

import (
	"fmt"
	"slices"

	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/study/cursor"
)

// A Verdict is how one page stands to the rows that were wanted.
type Verdict struct {
	returned, wanted int
	// A wanted row that is not on the page is deferred if it is still ahead of the advanced
	// cursor, and Lost if that has passed it.
	deferred, Lost []Row
	alreadySeen    []Row // at or before their topic's own cursor
	duplicates     []Row
	unsubscribed   []Row // of topics that were not asked for
	// unasked are Lost rows of an originator that the cursor omits.
	unasked   int
	ShortPage bool // under the limit although wanted rows remain

	perTopic bool
}

// Judge compares a page with the wanted rows. The cursors are those that the query was given.
func Judge(page, wanted []Row, cursors cursor.Set, perTopic bool, limit int) Verdict {
	v := Verdict{returned: len(page), wanted: len(wanted), perTopic: perTopic}
	own := cursors.ByTopic()
	type stream struct {
		topic string
		node  int32
	}
	streamOf := func(r Row) stream {
		if perTopic {
			return stream{r.Topic, r.Node}
		}
		return stream{node: r.Node}
	}
	onPage, advanced := make(map[rowKey]bool, len(page)), map[stream]int64{}
	for _, row := range page {
		clock, subscribed := own[row.Topic]
		seen, hasCursor := clock[row.Node]
		switch {
		case onPage[row.key()]:
			v.duplicates = append(v.duplicates, row)
		case !subscribed:
			v.unsubscribed = append(v.unsubscribed, row)
		case hasCursor && row.Sequence <= seen:
			v.alreadySeen = append(v.alreadySeen, row)
		}
		onPage[row.key()] = true
		advanced[streamOf(row)] = max(advanced[streamOf(row)], row.Sequence)
	}
	for _, row := range wanted {
		switch {
		case onPage[row.key()]:
		case row.Sequence < advanced[streamOf(row)]:
			v.Lost = append(v.Lost, row)
		default:
			v.deferred = append(v.deferred, row)
		}
	}
	v.ShortPage = len(v.Lost)+len(v.deferred) > 0 && (limit == 0 || len(page) < limit)
	return v
}

// NeverAsked records rows of omitted originators that the query did not return even when nothing else was left.
func (v *Verdict) NeverAsked(rows []Row) {
	unasked := map[int32]bool{}
	for _, row := range rows {
		unasked[row.Node] = true
	}
	deferred := slices.DeleteFunc(v.deferred, func(row Row) bool { return unasked[row.Node] })
	v.deferred, v.Lost, v.unasked = deferred, append(v.Lost, rows...), len(rows)
}

// Fault says in a few words what makes the page wrong, or returns "". Deferred rows are not wrong.
func (v *Verdict) Fault() string {
	switch {
	case len(v.Lost) > 0:
		return "loses " + units.Plural(len(v.Lost), "row")
	case len(v.unsubscribed) > 0:
		return "returns " + units.Plural(len(v.unsubscribed), "row") + " of other topics"
	case v.ShortPage:
		return fmt.Sprintf("short page: %s of %s", units.Count(v.returned), units.Count(v.wanted))
	case len(v.duplicates) > 0:
		return "repeats " + units.Plural(len(v.duplicates), "row")
	default:
		return ""
	}
}

// reasons explains each count that is not zero, with an example.
func (v *Verdict) reasons() []string {
	var reasons []string
	say := func(rows []Row, what, why string) {
		if len(rows) > 0 {
			reasons = append(reasons, fmt.Sprintf("%s %s: %s First: %s.", units.Count(len(rows)), what, why, rows[0]))
		}
	}
	passed := len(v.Lost) - v.unasked
	why := "the page skips them but contains later rows of the same originator, so the shared cursor moves past them. " +
		"This happens when each lookup has a limit and a topic has many rows."
	if v.perTopic {
		why = "the page skips them but contains later rows of the same topic and originator, so their cursor moves past them."
	}
	say(v.Lost[:passed], "lost", why)
	say(v.Lost[passed:], "lost", "their originator has no cursor, and the query reads only originators that have one. To prevent this, give every originator a cursor.")
	if v.ShortPage {
		reasons = append(reasons, fmt.Sprintf("Short page: it has %s, but should have %s. A LIMIT inside the query was reached before the page was full. "+
			"A client that treats a short page as the last one will stop early.", units.Plural(v.returned, "row"), units.Count(v.wanted)))
	}
	say(v.deferred, "deferred", "the cursor has not passed them yet, so a later page can return them. This is not an error.")
	why = "all topics share one cursor, which stays at the topic that is furthest behind, so the rows of the other topics are sent again."
	if v.perTopic {
		why = "they are at or before their topic's cursor."
	}
	say(v.alreadySeen, "already seen", why)
	say(v.unsubscribed, "of other topics", "their topics are not in the subscription. Check the query's condition on topic.")
	say(v.duplicates, "repeated", "they are on the page more than once, as when a join matches twice.")
	return reasons
}
