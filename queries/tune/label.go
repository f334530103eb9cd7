package tune

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/units"
)

const (
	longestLabel = 110
	// visibleLabel is how much of a label is sure to be seen in a table of 80 columns.
	visibleLabel = 34
)

// label says in a few words what a candidate does.
func (c *candidate) label() string {
	var parts []string
	switch {
	case c.fix.Query == "":
	case c.ownRewrite:
		parts = append(parts, "your rewrite")
	default:
		parts = append(parts, "rewrite: "+cmp.Or(c.rewrite, c.title, "from a finding"))
	}
	for _, index := range c.indexes() {
		kind := "index"
		if c.own && !c.derived {
			kind = "your index"
		}
		parts = append(parts, kind+" on "+index.Table+" "+index.Definition)
	}
	parts = append(parts, c.otherStatements()...)
	for _, name := range slices.Sorted(maps.Keys(c.fix.Settings)) {
		if !c.isPlannerSetting || name == c.settingName() {
			parts = append(parts, "SET "+name+" = "+c.fix.Settings[name])
		}
	}
	return sqltext.OneLine(strings.Join(parts, " + "))
}

// otherStatements names a candidate's statements apart from its indexes, and from those that only go with another.
func (c *candidate) otherStatements() (parts []string) {
	var finer []string
	for _, statement := range c.fix.Statements {
		target, isFiner := strings.CutPrefix(statement, "ALTER TABLE ")
		table, column, _ := strings.Cut(target, " ALTER COLUMN ")
		column, _, setsTarget := strings.Cut(column, " SET STATISTICS ")
		goesWithAnother := strings.HasPrefix(statement, "CREATE EXTENSION") || strings.HasPrefix(statement, "ANALYZE") && (finer != nil || c.hasExpressionIndex())
		switch {
		case isFiner && setsTarget:
			finer = append(finer, column+" of "+table)
		case kindOf(statement) != kindIndex && !goesWithAnother:
			parts = append(parts, statement)
		}
	}
	if finer != nil {
		parts = append(parts, "finer statistics on "+strings.Join(finer, ", "))
	}
	return parts
}

func (c *candidate) hasExpressionIndex() bool {
	for _, index := range c.fix.Indexes {
		if slices.ContainsFunc(index.KeyExpressions(), func(key string) bool { return strings.HasSuffix(key, ")") }) {
			return true
		}
	}
	return false
}

// settingName returns the planner setting of a candidate that has one. JIT is turned off only to go with that.
func (c *candidate) settingName() string {
	for name := range c.fix.Settings {
		if name != "jit" {
			return name
		}
	}
	return ""
}

// maskedLabel is the label for a line of progress, which is shown before a result can be redacted.
// What a candidate adds to an earlier one comes first, since the line may be cut.
func (c *candidate) maskedLabel() string {
	mask := func(c *candidate) string {
		masked := candidate{fix: maskedFix(c.fix), own: c.own, ownRewrite: c.ownRewrite, derived: c.derived, isPlannerSetting: c.isPlannerSetting, rewrite: c.rewrite}
		return masked.label()
	}
	label := mask(c)
	if c.base != nil && c.base.after != nil {
		label = "an earlier fix, " + difference(mask(c.base), label)
	}
	return units.Clip(label, longestLabel)
}

// distinctLabels names the rows of a ranking. A label that begins like an earlier one would be cut to the same
// text on a narrow screen, so it says how it differs from that row instead: "as 2, without INCLUDE (total)".
func distinctLabels(all []candidate) []string {
	own, labels := make([]string, len(all)), make([]string, len(all))
	for i := range all {
		own[i] = all[i].label()
		labels[i] = own[i]
		for j := range i {
			if !looksAlike(own[i], own[j]) {
				continue
			}
			was, is := own[j], own[i]
			if was == is {
				was, is = all[j].fix.Query+" "+all[j].fix.SQL(), all[i].fix.Query+" "+all[i].fix.SQL()
			}
			relative := fmt.Sprintf("as %d, %s", j+1, difference(was, is))
			// The shortest is the easiest to read, unless an earlier row would be cut to the same text.
			taken := slices.ContainsFunc(labels[:i], func(other string) bool { return looksAlike(other, relative) })
			if !taken && (labels[i] == own[i] || len(relative) < len(labels[i])) {
				labels[i] = relative
			}
		}
		labels[i] = units.Clip(labels[i], longestLabel)
	}
	return labels
}

func looksAlike(a, b string) bool { return units.Clip(a, visibleLabel) == units.Clip(b, visibleLabel) }

// wordsOf splits text at its spaces, and makes a word of each parenthesis and comma, so that "(a)" and "(a, b)" begin alike.
func wordsOf(text string) []string {
	return strings.Fields(strings.NewReplacer("(", " ( ", ")", " ) ", ",", " , ").Replace(text))
}

func commonPrefix(a, b []string) (count int) {
	for count < min(len(a), len(b)) && a[count] == b[count] {
		count++
	}
	return count
}

// difference says how the second text differs from the first, leaving out the words that both begin and end with.
func difference(was, is string) string {
	before, after := wordsOf(was), wordsOf(is)
	shared := commonPrefix(before, after)
	before, after = before[shared:], after[shared:]
	for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	removed, added := phrase(before), phrase(after)
	switch {
	case spansTwoLists(before) || spansTwoLists(after):
		words := wordsOf(is)
		for shared > 0 && words[shared-1] != "(" {
			shared--
		}
		return "but on " + phrase(words[max(0, shared-1):])
	case removed == "" && added == "": // the constants are masked
		return "with other values"
	case removed == "":
		return "with " + added
	case added == "":
		return "without " + removed
	default:
		return "with " + added + " in place of " + removed
	}
}

// spansTwoLists reports whether some words end one list and begin another, as those between an index's keys and its INCLUDE do.
// They make no sense by themselves.
func spansTwoLists(words []string) bool {
	closing := slices.Index(words, ")")
	return closing > 0 && slices.Index(words, "(") > closing
}

// phrase joins words again, without the punctuation at which they were cut out.
func phrase(words []string) string {
	text := strings.NewReplacer("( ", "(", " )", ")", " ,", ",").Replace(strings.Join(words, " "))
	text = strings.TrimRight(strings.TrimLeft(text, ",)+ "), ",(+ ")
	// Words that were cut out of a list get its parentheses back.
	if first := strings.IndexAny(text, "()"); first >= 0 && text[first] == ')' {
		text = "(" + text
	}
	return text + strings.Repeat(")", max(0, strings.Count(text, "(")-strings.Count(text, ")")))
}
