package main

import (
	"runtime/debug"
	"testing"
)

func TestTheVersionNamesTheCommit(t *testing.T) {
	t.Parallel()
	revision := debug.BuildSetting{Key: "vcs.revision", Value: "0123456789abcdef0123456789abcdef01234567"}
	for want, settings := range map[string][]debug.BuildSetting{
		"":                       {{Key: "GOOS", Value: "linux"}},
		" (commit 0123456789ab)": {revision, {Key: "vcs.modified", Value: "false"}},
		" (commit 0123456789ab, with local changes)": {revision, {Key: "vcs.modified", Value: "true"}},
	} {
		if got := describeCommit(settings); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
