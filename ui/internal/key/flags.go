package key

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
)

// flagKeys has the key that does in the explorer what a flag does on the command line.
var flagKeys = map[string]Key{
	"--no-analyze": Options, "--generic": Options, "--set": Options, "--timeout": Options,
	"--param": Params, "--topics": Topics, "--workers": Workers,
}

var flagPattern = lazyregexp.New(`--[a-z][a-z-]*`)

// ForFlags adds the keys to a message that names flags, as the commands share their messages with the explorer.
func ForFlags(message string) string {
	var ways []string
	for _, flag := range flagPattern().FindAllString(message, -1) {
		way := flagKeys[flag].Shown() + " for " + flag
		if flagKeys[flag] != "" && !slices.Contains(ways, way) {
			ways = append(ways, way)
		}
	}
	// A message of several lines quotes the user's SQL, in which two dashes start a comment.
	if len(ways) == 0 || strings.Contains(message, "\n") {
		return message
	}
	return strings.TrimSuffix(message, ".") + ". Here, press " + strings.Join(ways, " and ") + "."
}
