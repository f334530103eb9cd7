package cursor

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// readJSON reads {"11": 109000000}, or that under each hex topic. It goes by tokens, to see a repeated key and know the line.
func (f *cursorFile) readJSON(path, text string) error {
	in := json.NewDecoder(strings.NewReader(text))
	in.UseNumber()
	_, err := in.Token() // the brace that made this JSON
	if err == nil {
		err = f.readMembers(in, "")
	}
	if err == nil && strings.TrimSpace(text[in.InputOffset():]) != "" {
		err = errors.New("something follows the JSON object. Put all the cursors in one object")
	}
	if err != nil {
		return record{line: 1 + strings.Count(text[:in.InputOffset()], "\n")}.fault(path, err)
	}
	return nil
}

// readMembers reads up to and including an object's closing brace.
func (f *cursorFile) readMembers(in *json.Decoder, topic string) error {
	for {
		token, err := in.Token()
		if err != nil {
			return brokenJSON(err)
		}
		key, isKey := token.(string)
		if !isKey {
			return nil
		}
		value, err := in.Token()
		if err != nil {
			return brokenJSON(err)
		}
		switch value.(type) {
		case json.Number, string:
			err = f.add(topic, key, fmt.Sprint(value))
		default:
			opensTopic := value == json.Delim('{') && topic == "" && key != ""
			if !opensTopic || !in.More() {
				return fmt.Errorf(`%.40q has no sequence number. Write an object such as {"11": 109000000}, or one such object for each topic, with the topic in hex as its key`, key)
			}
			err = f.readMembers(in, key)
		}
		if err != nil {
			return err
		}
	}
}

func brokenJSON(err error) error { return fmt.Errorf("the JSON is broken: %w", err) }
