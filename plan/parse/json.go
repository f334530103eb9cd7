package parse

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"github.com/go-faster/jx"

	"example.com/hotleaf/plan"
)

// JSON reads the output of EXPLAIN (FORMAT JSON), exactly as a server sends it.
func JSON(data []byte) ([]*plan.Plan, error) {
	plans, _, err := readJSON(data)
	if err == nil && len(plans) == 0 {
		err = &Error{Line: 1, Problem: `this JSON contains no "Plan". Give the output of EXPLAIN (FORMAT JSON)`}
	}
	return plans, err
}

// readJSON reads one value. Line ends mean nothing in JSON, so if the value is broken it is
// tried again without them, which joins whatever a terminal's wrapping split.
func readJSON(data []byte) ([]*plan.Plan, int, error) {
	plans, size, err := decodeJSON(data)
	if _, explained := errors.AsType[*Error](err); err == nil || explained {
		return plans, size, err
	}
	joined := bytes.ReplaceAll(data, []byte{'\n'}, nil)
	plans, size, err = decodeJSON(joined)
	if _, explained := errors.AsType[*Error](err); err == nil || explained {
		return plans, offsetWithLineEnds(data, size), err
	}
	offset, problem := explainJSONError(joined)
	return nil, 0, &Error{Line: lineAt(data, offsetWithLineEnds(data, offset)-1), Problem: problem}
}

func decodeJSON(data []byte) ([]*plan.Plan, int, error) {
	r := jsonReader{in: jx.DecodeBytes(data)}
	if err := r.document(0); err != nil {
		return nil, 0, err
	}
	if err := r.in.Skip(); errors.Is(err, io.EOF) {
		return r.plans, len(data), nil
	}
	// The decoder does not tell its position, so a value that something follows is measured again.
	value := bytes.TrimLeft(data, " \t\r\n")
	raw, err := jx.DecodeBytes(value).Raw()
	return r.plans, len(data) - len(value) + len(raw), err
}

// offsetWithLineEnds returns the offset in data that comes after count bytes other than line ends.
func offsetWithLineEnds(data []byte, count int) int {
	offset := 0
	for ; offset < len(data) && count > 0; offset++ {
		if data[offset] != '\n' {
			count--
		}
	}
	return offset
}

// explainJSONError finds the place of a syntax error, which the fast decoder does not report.
func explainJSONError(data []byte) (offset int, problem string) {
	err := json.NewDecoder(bytes.NewReader(data)).Decode(new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return int(syntax.Offset), "the JSON is broken: " + syntax.Error() + ". If it was edited or cut off, copy it again"
	}
	if err != nil {
		return len(bytes.TrimRight(data, " \t")), "the JSON ends before its brackets close. " + cutOff
	}
	return 0, `this JSON is not shaped like a plan: "Plans" must be a list of nodes`
}
