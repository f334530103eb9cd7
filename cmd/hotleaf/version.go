package main

import (
	"cmp"
	"fmt"
	"runtime/debug"
)

// release is set by the release script.
var release string

func version() string {
	var settings []debug.BuildSetting
	if info, ok := debug.ReadBuildInfo(); ok {
		settings = info.Settings
	}
	return cmp.Or(release, "devel") + describeCommit(settings)
}

// describeCommit names the commit that go build or go install recorded. go run records none.
func describeCommit(settings []debug.BuildSetting) string {
	var commit, changes string
	for _, setting := range settings {
		switch {
		case setting.Key == "vcs.revision":
			commit = setting.Value
		case setting.Key == "vcs.modified" && setting.Value == "true":
			changes = ", with local changes"
		}
	}
	if commit == "" {
		return ""
	}
	return fmt.Sprintf(" (commit %.12s%s)", commit, changes)
}
