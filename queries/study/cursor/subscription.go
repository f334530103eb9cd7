package cursor

import (
	"fmt"
	"strconv"
	"strings"
)

// SubscriptionForms lists the ways to write a subscription, for help and errors.
const SubscriptionForms = "a number of topics such as 500, popularity ranks such as rank:1,10001-10050, or @FILE with topics in hex"

// maxTopics keeps a slip of the keyboard from building gigabytes of parameters.
const maxTopics = 100_000

// A Subscription is a choice of topics. Its zero value means the dataset's default.
type Subscription struct {
	text   string
	Count  int      // this many of the usual topics
	Ranks  []int    // by popularity, from 1
	Topics []string // raw bytes, from a file
}

// String returns the subscription as --topics takes it.
func (s Subscription) String() string { return s.text }

// ParseSubscription reads a --topics value, and the file that it names, if any. Repeats are
// dropped, since several variants would return their rows twice.
func ParseSubscription(text string) (Subscription, error) {
	s := Subscription{text: strings.TrimSpace(text)}
	var err error
	if path, ok := strings.CutPrefix(s.text, "@"); ok {
		s.Topics, err = readTopicFile(path)
		return s, err
	}
	ok := s.text == ""
	if ranks, byRank := strings.CutPrefix(strings.ToLower(s.text), "rank:"); byRank {
		s.Ranks, ok = parseRanks(ranks)
	} else if !ok {
		s.Count, err = strconv.Atoi(s.text)
		ok = err == nil && s.Count >= 1 && s.Count <= maxTopics
	}
	if !ok {
		return s, fmt.Errorf("%q is not a subscription of 1 to 100,000 topics. Give %s", text, SubscriptionForms)
	}
	return s, nil
}

func parseRanks(list string) ([]int, bool) {
	var ranks []int
	seen := map[int]bool{}
	for part := range strings.SplitSeq(list, ",") {
		low, high, isRange := strings.Cut(part, "-")
		if !isRange {
			high = low
		}
		from, fromErr := strconv.ParseInt(strings.TrimSpace(low), 10, 32)
		to, toErr := strconv.ParseInt(strings.TrimSpace(high), 10, 32)
		areNumbers, inOrder := fromErr == nil && toErr == nil, 1 <= from && from <= to
		if !areNumbers || !inOrder || int64(len(ranks))+to-from >= maxTopics {
			return nil, false
		}
		for rank := int(from); rank <= int(to); rank++ {
			if !seen[rank] {
				seen[rank], ranks = true, append(ranks, rank)
			}
		}
	}
	return ranks, true
}
