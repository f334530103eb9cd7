package main

import (
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const roundsAnnotation = "rounds"

// takeRounds lets a command take several values of a parameter.
func takeRounds(cmd *cobra.Command) {
	param := cmd.Flags().Lookup("param")
	param.Usage += "; repeat it for several values"
	param.Annotations = map[string][]string{roundsAnnotation: {"yes"}}
}

func takesRounds(flag *pflag.Flag) bool {
	return flag != nil && flag.Annotations[roundsAnnotation] != nil
}

// parseRounds gathers the parameters that have several values. Round N has the Nth value of each.
func parseRounds(pairs []string) (rounds []map[string]string, err error) {
	values := map[string][]string{}
	for _, pair := range pairs {
		name, value, _ := cutPair(pair) // parsePairs refuses what is no pair
		values[name] = append(values[name], value)
	}
	maps.DeleteFunc(values, func(_ string, given []string) bool { return len(slices.Compact(slices.Clone(given))) == 1 })
	names := slices.Sorted(maps.Keys(values))
	for _, name := range names {
		if count, first := len(values[name]), len(values[names[0]]); count != first {
			return nil, fmt.Errorf("--param %s has %d values and --param %s has %d. The values are paired in order, so give each parameter the same number of values, or only one",
				names[0], first, name, count)
		}
		for i, value := range values[name] {
			if i == len(rounds) {
				rounds = append(rounds, map[string]string{})
			}
			rounds[i][name] = value
		}
	}
	return rounds, nil
}
