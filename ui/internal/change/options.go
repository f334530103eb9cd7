package change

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
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/study"
	"example.com/hotleaf/ui/internal/widget"
)

// An option is a part of the request that the user types or switches on the Options list.
type option struct {
	name, about string
	get         func(request.Request) string
	set         func(*request.Request, string) error
	flip        bool // it is on or off, so choosing it switches it
}

func (c *changer) options() []option {
	var all []option
	s := c.Session()
	if s.Workload().HasVariants || study.TakesCursors(s.Request.Query) {
		all = append(all,
			pageOption("limit", "the most rows on one page of results", func(o *study.Options) *int { return &o.Limit }),
			pageOption("rows-per-entry", "the most rows from each lookup", func(o *study.Options) *int { return &o.RowsPerEntry }))
	}
	return append(all,
		option{name: "warmups", about: "how many runs before the measured one", set: setWarmups, get: func(r request.Request) string { return strconv.Itoa(r.Warmups) }},
		option{name: "timeout", about: "time limit of each run, such as 30s or 2m", set: setTimeout, get: func(r request.Request) string { return r.Timeout.String() }},
		option{name: "set", about: "a setting, as NAME=VALUE; NAME= undoes it", set: c.setSetting, get: listSettings},
		c.switchOption("no-analyze", "plan the query, and do not run it", func(d *db.Detail) *bool { return &d.NoAnalyze }),
		c.switchOption("generic", "use one plan for all parameter values", func(d *db.Detail) *bool { return &d.Generic }),
		c.switchOption("no-timing", "count rows and buffers, but do not time each node", func(d *db.Detail) *bool { return &d.NoTiming }),
	)
}

func pageOption(name, about string, field func(*study.Options) *int) option {
	return option{
		name: name, about: about,
		get: func(r request.Request) string { return strconv.Itoa(*field(new(study.OptionsOf(r)))) },
		set: inStudy(func(o *study.Options, text string) error { return setCount(field(o), text) }),
	}
}

func setWarmups(r *request.Request, text string) error { return setCount(&r.Warmups, text) }

func setCount(count *int, text string) error {
	n, err := strconv.ParseUint(strings.TrimSpace(text), 10, 31)
	if err != nil {
		return fmt.Errorf("%q is not a whole number of 0 or more", text)
	}
	*count = int(n)
	return nil
}

// switchOption returns an option that is on or off. It changes the session too, so that it holds for later queries.
func (c *changer) switchOption(name, about string, field func(*db.Detail) *bool) option {
	return option{
		name: name, about: about, flip: true,
		get: func(r request.Request) string {
			if *field(&r.Detail) {
				return "on"
			}
			return "off"
		},
		set: func(r *request.Request, _ string) error {
			on := !*field(&r.Detail)
			*field(&r.Detail), *field(&c.Session().Detail) = on, on
			return nil
		},
	}
}

func setTimeout(r *request.Request, text string) (err error) {
	r.Timeout, err = time.ParseDuration(strings.TrimSpace(text))
	if err != nil || r.Timeout <= 0 {
		return fmt.Errorf("%q is not a length of time, such as 30s or 2m", text)
	}
	return nil
}

// setSetting changes the session too, so that the setting holds for later queries.
func (c *changer) setSetting(r *request.Request, text string) error {
	name, value, ok := strings.Cut(text, "=")
	if !ok {
		return errors.New("write NAME=VALUE, such as work_mem=64MB")
	}
	name, value = strings.ToLower(strings.TrimSpace(name)), strings.TrimSpace(value)
	r.Settings = withSetting(r.Settings, name, value)
	if err := r.Check(); err != nil {
		return err
	}
	c.Session().Settings = withSetting(c.Session().Settings, name, value)
	return nil
}

// withSetting returns a copy of the settings with one changed. An empty value removes it.
func withSetting(settings map[string]string, name, value string) map[string]string {
	settings = request.Merge(settings, map[string]string{name: value})
	if value == "" {
		delete(settings, name)
	}
	return settings
}

func listSettings(r request.Request) string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(r.Settings)) {
		pairs = append(pairs, name+"="+r.Settings[name])
	}
	return strings.Join(pairs, " ")
}

func (c *changer) pickOptions() {
	all, r := c.options(), c.Session().Request
	choices := make([]lab.Choice, len(all))
	for i, o := range all {
		choices[i] = lab.Choice{Name: o.name, Description: fmt.Sprintf("%-5s %s", o.get(r), o.about)}
	}
	c.Open(widget.NewPicker("Options", choices, "", func(name string) error {
		o := all[slices.Index(lab.Names(choices), name)]
		if o.flip {
			return changing(c, o.set)("")
		}
		c.Open(widget.NewPrompt(o.name, fmt.Sprintf("%s. Now: %s", o.about, cmp.Or(o.get(r), "none")), "", changing(c, o.set)))
		return nil
	}))
}
