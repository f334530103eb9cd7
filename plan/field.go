package plan

import (
	"strconv"
	"strings"
)

// A Field is one property of a plan or node, under its name in EXPLAIN's JSON.
// It holds a Value, or Items. The items of a list have no Key.
type Field struct {
	Key   string
	Value string
	Items Fields
}

// Fields keeps the order, and the repeated keys, that the server printed.
type Fields []Field

// Get returns the first field with the key.
func (fs Fields) Get(key string) (Field, bool) {
	for i := range fs {
		if fs[i].Key == key {
			return fs[i], true
		}
	}
	return Field{}, false
}

// Text returns the field as one line, or "" when it is absent.
func (fs Fields) Text(key string) string {
	f, _ := fs.Get(key)
	return f.String()
}

// Items returns the members of a list or group.
func (fs Fields) Items(key string) Fields {
	f, _ := fs.Get(key)
	return f.Items
}

// Number returns the field's value, unknown when it is absent or not a number.
func (fs Fields) Number(key string) Figure {
	f, ok := fs.Get(key)
	if !ok {
		return Figure{}
	}
	value, ok := parseNumber(f.Value)
	return Figure{Value: value, Known: ok}
}

// String returns the value, or the items joined by commas.
func (f Field) String() string {
	if f.Items == nil {
		return f.Value
	}
	parts := make([]string, len(f.Items))
	for i, item := range f.Items {
		parts[i] = item.String()
		if len(item.Items) > 0 && len(f.Items) > 1 {
			parts[i] = "(" + parts[i] + ")"
		}
		if item.Key != "" {
			parts[i] = item.Key + ": " + parts[i]
		}
	}
	return strings.Join(parts, ", ")
}

// maxFigure keeps products of figures finite. Planner costs can be far above any count.
const maxFigure = 1e100

func parseNumber(text string) (float64, bool) {
	if value, ok := parseShortDecimal(text); ok {
		return value, true
	}
	value, err := strconv.ParseFloat(text, 64)
	if inRange := value >= 0 && value <= maxFigure; err != nil || !inRange {
		return 0, false
	}
	return value, true
}

// parseShortDecimal is a quick path for nearly all of a plan's numbers. With at most 15 digits
// both terms of the division are exact, so it rounds as strconv.ParseFloat does.
func parseShortDecimal(text string) (float64, bool) {
	if text == "" || len(text) > 15 {
		return 0, false
	}
	var digits, scale int64
	for i := range len(text) {
		switch c := text[i]; {
		case '0' <= c && c <= '9':
			digits, scale = digits*10+int64(c-'0'), scale*10
		case c == '.' && i > 0 && scale == 0:
			scale = 1
		default:
			return 0, false
		}
	}
	return float64(digits) / float64(max(scale, 1)), true
}
