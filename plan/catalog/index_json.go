package catalog

import (
	"slices"
	"strings"

	json "github.com/go-json-experiment/json/v1"
)

// indexJSON is an Index as saved runs hold it, and as the server describes it: with a list for each part of the keys.
// The second release also stored proposed indexes, under their Go names and with whole Keys. Those decode into indexFields.
type indexJSON struct {
	indexFields
	Ordered    []string `json:"keys"` // each key's expression, followed by its order
	Classes    []string `json:"classes,omitempty"`
	Collations []string `json:"collations,omitempty"`
}

// indexFields is an Index without the two methods below, which would otherwise call themselves.
type indexFields Index

// MarshalJSON writes the format of saved runs.
func (i Index) MarshalJSON() ([]byte, error) {
	stored := indexJSON{indexFields: indexFields(i)}
	stored.Keys = nil
	allDefault := !slices.ContainsFunc(i.Keys, func(key Key) bool { return key.Class != "" || key.Collation != "" })
	for _, key := range i.Keys {
		stored.Ordered = append(stored.Ordered, Key{Expression: key.Expression, Order: key.Order}.String())
		if !allDefault {
			stored.Classes, stored.Collations = append(stored.Classes, key.Class), append(stored.Collations, key.Collation)
		}
	}
	return json.Marshal(stored)
}

// UnmarshalJSON reads the format of saved runs.
func (i *Index) UnmarshalJSON(data []byte) error {
	var stored indexJSON
	if err := json.Unmarshal(data, &stored); err != nil {
		return err
	}
	*i = Index(stored.indexFields)
	for at, text := range stored.Ordered {
		key := parseKey(text)
		if at < min(len(stored.Classes), len(stored.Collations)) {
			key.Class, key.Collation = stored.Classes[at], stored.Collations[at]
		}
		i.Keys = append(i.Keys, key)
	}
	return nil
}

// parseKey splits off the order. An expression cannot end in those words, as it is one name or ends with a bracket.
func parseKey(text string) Key {
	for _, order := range [...]string{" DESC", " NULLS FIRST", " DESC NULLS LAST"} {
		if expression, found := strings.CutSuffix(text, order); found {
			return Key{Expression: expression, Order: order[1:]}
		}
	}
	return Key{Expression: text}
}
