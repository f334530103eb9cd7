package cause

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/units"
)

// The kinds of Change.
const (
	Index      = "index"
	Setting    = "setting"
	Size       = "size"
	Value      = "value"
	Statistics = "statistics"
	Vacuum     = "vacuum"
	Version    = "version"
)

// kinds has first those that most often explain a change by themselves. New statistics often only follow from a new size.
var kinds = []string{Index, Setting, Version, Size, Value, Statistics, Vacuum}

// A Change is one thing that differs between two States.
type Change struct {
	Kind          string
	Name          string // of the index, the table, the setting or the parameter
	Before, After string
	Sentence      string
	// Likely is false if the plans show that it made no difference, as with an index that neither reads.
	Likely bool
	// Constant marks a Value that is written in the SQL, and is no parameter.
	Constant bool
}

// Changes lists the likely causes first.
type Changes []Change

// Between lists what changed. replanned says whether the two plans have different steps.
func Between(before, after State, replanned bool) Changes {
	all := values(before, after)
	otherValues := len(all) > 0
	all = append(all, settings(before.Settings, after.Settings)...)
	if before.Version != after.Version && min(before.Version, after.Version) > 0 {
		was, is := strconv.Itoa(before.Version), strconv.Itoa(after.Version)
		all = append(all, Change{Kind: Version, Name: "PostgreSQL", Before: was, After: is, Likely: true, Sentence: "The server is PostgreSQL " + is + ", and was " + was + "."})
	}
	for _, name := range slices.Sorted(maps.Keys(after.Tables)) {
		if was, is := before.Tables[name], after.Tables[name]; was != nil && is != nil {
			all = append(all, tablePair{name, was, is, replanned, otherValues}.changes()...)
		}
	}
	slices.SortStableFunc(all, func(a, b Change) int { return a.rank() - b.rank() })
	return all
}

func (c Change) rank() int {
	if c.Likely {
		return slices.Index(kinds, c.Kind)
	}
	return len(kinds) + slices.Index(kinds, c.Kind)
}

func settings(before, after map[string]string) (all Changes) {
	either := maps.Collect(maps.All(before))
	maps.Copy(either, after)
	for _, name := range slices.Sorted(maps.Keys(either)) {
		was, is := before[name], after[name]
		bothNamed := was != "" && is != ""
		masked := was == sqltext.Mask || is == sqltext.Mask
		if was == is || bothNamed && masked {
			continue
		}
		const unnamed, usual = "(not named)", "at its default"
		all = append(all, Change{
			Kind: Setting, Name: name, Before: cmp.Or(was, unnamed), After: cmp.Or(is, unnamed), Likely: true,
			Sentence: fmt.Sprintf("The setting %s is %s, and was %s.", name, brief(cmp.Or(is, usual)), brief(cmp.Or(was, usual))),
		})
	}
	return all
}

// values compares the parameters that both runs have by name. In two runs of one query it compares the constants too, by place.
func values(before, after State) (all Changes) {
	add := func(name, subject, was, is string, constant bool) {
		was, is = cmp.Or(was, "''"), cmp.Or(is, "''")
		all = append(all, Change{
			Kind: Value, Name: name, Before: was, After: is, Likely: true, Constant: constant,
			Sentence: fmt.Sprintf("%s is %s, and was %s.", subject, brief(is), brief(was)),
		})
	}
	for _, name := range slices.Sorted(maps.Keys(before.Params)) {
		was := before.Params[name]
		is, shared := after.Params[name]
		masked := was == sqltext.Mask || is == sqltext.Mask
		if shared && was != is && !masked {
			add(sqltext.ShownParam(name), "The parameter "+sqltext.ShownParam(name), was, is, false)
		}
	}
	patternBefore, valuesBefore := sqltext.Pattern(before.SQL, before.Params)
	patternAfter, valuesAfter := sqltext.Pattern(after.SQL, after.Params)
	if patternBefore != patternAfter || len(valuesBefore) != len(valuesAfter) {
		return all
	}
	for i, is := range valuesAfter {
		was := valuesBefore[i]
		sameParam := is.Param != "" && is.Param == was.Param
		differs := was.Known && is.Known && was.Text != is.Text
		if differs && !sameParam {
			name := cmp.Or(is.Beside, "constant "+strconv.Itoa(i+1))
			add(name, "The value for "+name, was.Text, is.Text, true)
		}
	}
	return all
}

func brief(value string) string { return units.Clip(value, 40) }

// Sentences names the likely causes, the likeliest first, and counts those beyond most.
func (all Changes) Sentences(most int) (sentences []string) {
	for _, c := range all {
		if c.Likely {
			sentences = append(sentences, c.Sentence)
		}
	}
	if len(sentences) > most {
		return append(sentences[:most], units.Plural(len(sentences)-most, "more thing has", "more things have")+" changed.")
	}
	return sentences
}

// JSON adds the member "changes".
func (all Changes) JSON(o doc.Object) {
	doc.List(o, "changes", all, func(o doc.Object, c Change) {
		o.Text("kind", c.Kind)
		o.Text("name", c.Name)
		o.Text("before", c.Before)
		o.Text("after", c.After)
		o.Bool("likely", c.Likely)
		o.Text("message", c.Sentence)
	})
}
