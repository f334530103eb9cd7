package main

import (
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// warnOfRepeats warns about each flag whose value was replaced by a later one. It quotes no value, since that may be a secret.
func warnOfRepeats(cmd *cobra.Command) {
	again := pflag.NewFlagSet(cmd.Name(), pflag.ContinueOnError)
	again.SetOutput(io.Discard)
	again.AddFlagSet(cmd.Flags())
	last, told := map[string]string{}, map[string]bool{}
	_ = again.ParseAll(os.Args[1:], func(flag *pflag.Flag, text string) error { // cobra has accepted them
		name, value, single := settingOf(flag, text)
		earlier, repeated := last[name]
		replaces := repeated && earlier != value
		if single && replaces && !told[name] {
			told[name] = true
			warnOfRepeat(name)
		}
		last[name] = value
		return nil
	})
}

func warnOfRepeat(name string) {
	warn(name + " was given more than once, and only its last value is used")
}

// settingOf names what one use of a flag sets, and says whether that holds a single value.
func settingOf(flag *pflag.Flag, text string) (name, value string, single bool) {
	name = "--" + flag.Name
	key, value, _ := cutPair(text)
	switch flag.Name {
	case "param":
		return name + " " + key, value, !takesRounds(flag)
	case "set":
		return name + " " + strings.ToLower(key), value, true
	}
	_, isList := flag.Value.(pflag.SliceValue)
	_, isTexts := flag.Value.(*textsFlag)
	_, isGate := flag.Value.(gateFlag) // it warns about its own repeats
	return name, text, !isList && !isTexts && !isGate
}
