package ui

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/lab"
)

// An option is a part of the request that is typed, or switched, rather than picked.
type option struct {
	name, about string
	get         func(lab.Request) string
	set         func(*lab.Request, string) error
	flip        bool // choosing it is enough
}

func options() []option {
	return []option{
		countOption("limit", "rows on a page", func(r *lab.Request) *int { return &r.Limit }),
		countOption("rows-per-entry", "rows from each probe", func(r *lab.Request) *int { return &r.RowsPerEntry }),
		countOption("warmups", "runs before the measured one", func(r *lab.Request) *int { return &r.Warmups }),
		{name: "timeout", about: "for each run, such as 30s or 2m", set: setTimeout, get: func(r lab.Request) string { return r.Timeout.String() }},
		{name: "set", about: "NAME=VALUE for the planner, memory or JIT; NAME= undoes it", set: setSetting, get: listSettings},
		switchOption("no-analyze", "estimates only", func(r *lab.Request) *bool { return &r.NoAnalyze }),
		switchOption("generic", "the plan for any values of the parameters", func(r *lab.Request) *bool { return &r.Generic }),
		switchOption("no-timing", "counts without the clock's overhead", func(r *lab.Request) *bool { return &r.NoTiming }),
	}
}

func countOption(name, about string, field func(*lab.Request) *int) option {
	return option{
		name: name, about: about,
		get: func(r lab.Request) string { return strconv.Itoa(*field(&r)) },
		set: func(r *lab.Request, text string) error {
			n, err := strconv.ParseUint(strings.TrimSpace(text), 10, 31)
			if err != nil {
				return fmt.Errorf("%q is not a whole number from 0 up", text)
			}
			*field(r) = int(n)
			return nil
		},
	}
}

func switchOption(name, about string, field func(*lab.Request) *bool) option {
	return option{
		name: name, about: about, flip: true,
		get: func(r lab.Request) string {
			if *field(&r) {
				return "on"
			}
			return "off"
		},
		set: func(r *lab.Request, _ string) error {
			*field(r) = !*field(r)
			return nil
		},
	}
}

func setTimeout(r *lab.Request, text string) (err error) {
	if r.Timeout, err = time.ParseDuration(strings.TrimSpace(text)); err != nil || r.Timeout <= 0 {
		return fmt.Errorf("%q is not a length of time, such as 30s or 2m", text)
	}
	return nil
}

func setSetting(r *lab.Request, text string) error {
	name, value, ok := strings.Cut(text, "=")
	if !ok {
		return errors.New("write NAME=VALUE, such as work_mem=64MB")
	}
	name, value = strings.ToLower(strings.TrimSpace(name)), strings.TrimSpace(value)
	settings := map[string]string{}
	maps.Copy(settings, r.Settings)
	if settings[name] = value; value == "" {
		delete(settings, name)
	}
	r.Settings = settings
	return db.CheckSetting(name)
}

func listSettings(r lab.Request) string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(r.Settings)) {
		pairs = append(pairs, name+"="+r.Settings[name])
	}
	return strings.Join(pairs, " ")
}

func (m *model) pickOptions() {
	all := options()
	choices := make([]lab.Choice, len(all))
	for i, o := range all {
		choices[i] = lab.Choice{Name: o.name, Description: fmt.Sprintf("%-5s %s", o.get(m.request), o.about)}
	}
	m.overlay = newPicker("Options", choices, "", func(name string) error {
		o := all[slices.IndexFunc(all, func(o option) bool { return o.name == name })]
		if o.flip {
			return m.changing(o.set)("")
		}
		m.overlay = newPrompt(o.name, fmt.Sprintf("%s. Now: %s", o.about, cmp.Or(o.get(m.request), "none")), "", m.changing(o.set))
		return nil
	})
}
