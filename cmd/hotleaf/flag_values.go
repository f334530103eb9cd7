package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/hotleaf/plan/lazyregexp"
)

// durationFlag shows how to write a duration when it refuses one.
type durationFlag time.Duration

func (d *durationFlag) String() string { return time.Duration(*d).String() }
func (*durationFlag) Type() string     { return "duration" }

func (d *durationFlag) Set(text string) error {
	value, err := time.ParseDuration(text)
	if err != nil {
		return errors.New("write a number and a unit, such as 500ms, 30s or 5m")
	}
	*d = durationFlag(value)
	return nil
}

// sizeFlag is a number of bytes, in units that step by 1,024 as PostgreSQL's do.
type sizeFlag int64

var sizePattern = lazyregexp.New(`^(\d+(?:\.\d+)?) ?(?:([kmgt])i?)?b?$`)

func (s *sizeFlag) String() string { return strconv.FormatInt(int64(*s), 10) }
func (*sizeFlag) Type() string     { return "size" }

func (s *sizeFlag) Set(text string) error {
	parts := sizePattern().FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if parts == nil {
		return errors.New("write a number and a unit, such as 500MB or 20GB")
	}
	number, _ := strconv.ParseFloat(parts[1], 64) // one that is too large is infinite
	steps := slices.Index([]string{"", "k", "m", "g", "t"}, parts[2])
	*s = sizeFlag(min(math.Ldexp(number, 10*steps), 1<<62))
	return nil
}

// choiceFlag refuses an unknown value as the flags are read, before any work is done.
type choiceFlag struct {
	value   *string
	noun    string
	choices []string
}

func (f choiceFlag) String() string { return *f.value }
func (f choiceFlag) Type() string   { return f.noun }

func (f choiceFlag) Set(text string) error {
	*f.value = strings.ToLower(text)
	if !slices.Contains(f.choices, *f.value) {
		return fmt.Errorf("the %ss are %s", f.noun, strings.Join(f.choices, ", "))
	}
	return nil
}

// textsFlag keeps every value that it is given, commas and all.
type textsFlag []string

func (*textsFlag) String() string { return "" }
func (*textsFlag) Type() string   { return "string" }

func (f *textsFlag) Set(text string) error {
	*f = append(*f, text)
	return nil
}
