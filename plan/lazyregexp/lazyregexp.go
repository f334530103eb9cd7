// Package lazyregexp compiles a pattern when it is first used, so that a command does not start by compiling those of every other.
package lazyregexp

import (
	"regexp"
	"sync"
)

// New returns a function that gives the compiled pattern.
func New(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
