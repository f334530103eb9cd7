package ui

import (
	"slices"
	"strconv"

	"example.com/hotleaf/queries/lab"
)

// newMenu lists every screen and command with its key, to be found by typing.
func newMenu(m *model) *picker {
	var choices []lab.Choice
	var commands []func()
	for _, group := range keyGroups {
		for _, b := range group.bindings {
			if group.inMenu && (m.lab != nil || slices.Contains(withoutDatabase, b.action)) {
				choices = append(choices, lab.Choice{Name: b.keys[0], Description: b.help})
				commands = append(commands, func() { m.act(b.action) })
			}
		}
	}
	for i, id := range tabs {
		choices = append(choices, lab.Choice{Name: strconv.Itoa(i + 1), Description: kindOf(id).title + ": " + kindOf(id).about})
		commands = append(commands, func() { m.switchTo(id) })
	}
	return newPicker("Menu", choices, "", func(key string) error {
		commands[slices.IndexFunc(choices, func(c lab.Choice) bool { return c.Name == key })]()
		return nil
	})
}
