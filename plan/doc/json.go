package doc

import (
	"fmt"
	"io"
	"strconv"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/go-faster/jx"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/units"
)

// jsonVersion is the "format" field of all JSON that hotleaf prints.
const jsonVersion = 1

// An Object is a JSON object that is being written. Members go out as they are added, so a
// plan of any size needs no second copy in memory.
type Object struct{ e *jx.Encoder }

// WriteJSON prints one object with the format version and the members that fill adds.
func WriteJSON(out io.Writer, fill func(Object)) error {
	e := jx.NewStreamingEncoder(out, 64<<10)
	e.SetIdent(2)
	e.Obj(func(*jx.Encoder) {
		o := Object{e}
		o.Int("format", jsonVersion)
		fill(o)
	})
	if err := e.Close(); err != nil {
		return err
	}
	_, err := io.WriteString(out, "\n")
	return err
}

// Text adds a string, or null if it is empty.
func (o Object) Text(key, value string) {
	o.e.FieldStart(key)
	if value == "" {
		o.e.Null()
		return
	}
	o.text(value)
}

// text escapes more than JSON demands, since the output may go to a terminal.
func (o Object) text(value string) {
	quoted := append(make([]byte, 0, len(value)+2), '"')
	for _, r := range value {
		switch {
		case r == '"' || r == '\\':
			quoted = append(quoted, '\\', byte(r))
		case r >= ' ' && r < 0x7f:
			quoted = append(quoted, byte(r))
		case r == '\n':
			quoted = append(quoted, `\n`...)
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control):
			quoted = fmt.Appendf(quoted, `\u%04x`, r)
		default:
			quoted = utf8.AppendRune(quoted, r)
		}
	}
	o.e.Raw(append(quoted, '"'))
}

// Time adds a point in time as RFC 3339 writes it, or null if it is zero.
func (o Object) Time(key string, at time.Time) {
	if at.IsZero() {
		o.Text(key, "")
	} else {
		o.Text(key, at.UTC().Format(time.RFC3339))
	}
}

// Texts adds a list of strings.
func (o Object) Texts(key string, values []string) {
	o.array(key, len(values), func(i int) { o.text(values[i]) })
}

// Ints adds a list of whole numbers.
func (o Object) Ints(key string, values []int64) {
	o.array(key, len(values), func(i int) { o.e.Int64(values[i]) })
}

// Figure adds a number, or null if it was not measured.
func (o Object) Figure(key string, f plan.Figure) {
	number, _ := f.MarshalJSON() // it cannot fail
	o.e.FieldStart(key)
	o.e.Raw(number)
}

// Int adds a whole number.
func (o Object) Int(key string, value int64) {
	o.e.FieldStart(key)
	o.e.RawStr(strconv.FormatInt(value, 10))
}

// Bool adds true or false.
func (o Object) Bool(key string, value bool) {
	o.e.FieldStart(key)
	o.e.Bool(value)
}

// Flag adds true or false, or null if it is not known.
func (o Object) Flag(key string, value, known bool) {
	if known {
		o.Bool(key, value)
	} else {
		o.Object(key, nil)
	}
}

// Object adds an object that fill writes, or null if fill is nil.
func (o Object) Object(key string, fill func(Object)) {
	o.e.FieldStart(key)
	if fill == nil {
		o.e.Null()
		return
	}
	o.e.Obj(func(*jx.Encoder) { fill(o) })
}

func (o Object) array(key string, length int, write func(i int)) {
	o.e.FieldStart(key)
	if length == 0 {
		o.e.ArrEmpty()
		return
	}
	o.e.Arr(func(*jx.Encoder) {
		for i := range length {
			write(i)
		}
	})
}

// List adds a list with one object for each item.
func List[T any](o Object, key string, items []T, fill func(Object, T)) {
	o.array(key, len(items), func(i int) { o.e.Obj(func(*jx.Encoder) { fill(o, items[i]) }) })
}

// Fields adds fields as the plan has them, so that a script can reach those that hotleaf does not know.
// Their values are strings, since only one of the four formats tells numbers from text.
func (o Object) Fields(key string, fields plan.Fields) {
	o.e.FieldStart(key)
	o.fieldValue(plan.Field{Items: append(plan.Fields{}, fields...)}, true)
}

func (o Object) fieldValue(f plan.Field, object bool) {
	switch {
	case f.Items == nil:
		o.text(f.Value)
	case len(f.Items) == 0 && object:
		o.e.ObjEmpty()
	case len(f.Items) == 0:
		o.e.ArrEmpty()
	case f.Items[0].Key == "" && !object:
		o.e.ArrStart()
		for _, item := range f.Items {
			o.fieldValue(item, false)
		}
		o.e.ArrEnd()
	default:
		o.e.ObjStart()
		for _, item := range f.Items {
			o.e.FieldStart(units.Printable(item.Key))
			o.fieldValue(item, false)
		}
		o.e.ObjEnd()
	}
}
