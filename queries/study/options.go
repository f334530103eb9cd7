package study

import (
	"errors"
	"math"

	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/study/cursor"
)

// Options say which page of which subscription a query asks for. A request carries them as its Workload.
type Options struct {
	Cursor cursor.Distribution
	Topics cursor.Subscription
	Seed   uint64 // for cursors that are placed at random
	cursor.Page
	Omit   []int32 // originators to leave out of the cursors
	NoFill bool    // do not fill those originators in at sequence 0
}

// UsualOptions returns the defaults.
func UsualOptions() Options {
	twenty, _ := cursor.ParseDistribution("20") // a percentage always parses
	return Options{Cursor: twenty, Seed: 1, Page: cursor.Page{Limit: 500, RowsPerEntry: 50}}
}

// OptionsOf returns the options that a request carries, or else the defaults.
func OptionsOf(r request.Request) Options {
	if o, carried := r.Workload.(Options); carried {
		return o
	}
	return UsualOptions()
}

// Check says which number is out of range.
func (o Options) Check() error {
	switch {
	case o.Limit < 0 || o.Limit > math.MaxInt32/3:
		return errors.New("--limit must be from 0 to 715,827,882")
	case o.RowsPerEntry < 0 || o.RowsPerEntry > math.MaxInt32:
		return errors.New("--rows-per-entry must be from 0 to 2,147,483,647")
	}
	return nil
}

// ForOtherData drops the topics and the omitted originators, which belong to the dataset that they were chosen for.
func (o Options) ForOtherData() request.WorkloadOptions {
	o.Topics, o.Omit = cursor.Subscription{}, nil
	return o
}
