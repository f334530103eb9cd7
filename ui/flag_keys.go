package ui

import (
	"regexp"
	"slices"
	"strings"
)

// flagActions has the key that does in the explorer what a flag does on the command line.
var flagActions = map[string]action{
	"--no-analyze": pickOptions, "--generic": pickOptions, "--set": pickOptions, "--timeout": pickOptions,
	"--param": pickParams, "--topics": pickTopics, "--workers": pickWorkers,
}

var flagPattern = regexp.MustCompile(`--[a-z][a-z-]*`)

// withKeys adds the keys to a message that names flags, as the commands share their messages with the explorer.
func withKeys(message string) string {
	var ways []string
	for _, flag := range flagPattern.FindAllString(message, -1) {
		if a, ok := flagActions[flag]; ok {
			if way := bindingOf(a).keysShown() + " for " + flag; !slices.Contains(ways, way) {
				ways = append(ways, way)
			}
		}
	}
	// A message of several lines quotes the user's SQL, in which two dashes start a comment.
	if len(ways) == 0 || strings.Contains(message, "\n") {
		return message
	}
	return strings.TrimSuffix(message, ".") + ". Here, press " + strings.Join(ways, " and ") + "."
}
