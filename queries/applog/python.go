package applog

import (
	"fmt"
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
)

var (
	// SQLAlchemy leaves out the middle of a long list of values, and of a long list of such lists.
	valuesLeftOut = lazyregexp.New(` \.\.\. (\d+) parameters truncated \.\.\. `)
	pythonBatch   = lazyregexp.New(`^[\[(][(\[{]`)
	// pythonCall is how repr writes most objects: Decimal('1.5'), datetime.date(2026, 12, 30).
	pythonCall = lazyregexp.New(`(?s)^(?:\w+\.)*(\w+)(\(.*\))$`)
	utcZone    = lazyregexp.New(`^tzinfo=(?:(?:datetime\.)?(?:timezone\.utc|UTC)|<UTC>|tzutc\(\)|TzInfo\((?:UTC|0)\)|(?:zoneinfo\.)?ZoneInfo\(key='UTC'\))$`)
	namedZone  = lazyregexp.New(`^tzinfo=(?:zoneinfo\.)?ZoneInfo\(key='([\w/+-]+)'\)$`)
	offsetZone = lazyregexp.New(`^tzinfo=datetime\.timezone\(datetime\.timedelta\((?:days=(-1), )?seconds=(\d+)\)`)
	deltaPart  = lazyregexp.New(`^(days|seconds|microseconds)=(-?\d+)$`)
)

// pythonParameters reads the tuple or the dictionary that a text starts with. Of a batch of them, it reads the first.
func pythonParameters(text string) (listed []value, named map[string]value) {
	isBatch := pythonBatch().MatchString(text) && (text[0] == '[' && text[1] != '[' || text[1] == '{')
	if isBatch {
		text = text[1:]
	}
	text = valuesLeftOut().ReplaceAllStringFunc(text, func(gap string) string {
		return strings.Repeat(", ...", min(mostParameters, int(number(valuesLeftOut().FindStringSubmatch(gap)[1])))) + ", "
	})
	items, _ := splitList(text)
	if !strings.HasPrefix(text, "{") {
		return valuesOf(items, pythonValue), nil
	}
	named = map[string]value{}
	for _, item := range items {
		name, rest, _ := strings.Cut(item, ": ")
		named[strings.Trim(strings.TrimPrefix(name, "u"), `'"`)] = pythonValue(rest)
	}
	return nil, named
}

func pythonValue(text string) value {
	isBytes := strings.HasPrefix(text, "b'") || strings.HasPrefix(text, `b"`)
	if isBytes || strings.HasPrefix(text, "u'") {
		text = text[1:]
	}
	if strings.HasPrefix(text, "'") || strings.HasPrefix(text, `"`) {
		content, ok := unquote(text, !isBytes)
		switch {
		case !ok || masked().MatchString(content):
			return value{}
		case isBytes:
			return bytesValue([]byte(content))
		default:
			return textValue(content)
		}
	}
	object := pythonCall().FindStringSubmatch(text)
	if object == nil {
		return literal(text, pythonValue)
	}
	arguments, _ := splitList(object[2])
	switch object[1] {
	case "Decimal", "UUID", "IPv4Address", "IPv6Address", "IPv4Network", "IPv6Network", "Int2", "Int4", "Int8":
		if len(arguments) == 1 {
			return pythonValue(arguments[0])
		}
	case "datetime", "date", "time":
		return pythonTime(object[1], arguments)
	case "timedelta":
		return pythonInterval(arguments)
	}
	return value{}
}

// pythonTime reads the arguments of a datetime, a date or a time. repr leaves out the zeros at their end.
func pythonTime(kind string, arguments []string) value {
	var fields []any
	zone := ""
	for _, argument := range arguments {
		named, offset := namedZone().FindStringSubmatch(argument), offsetZone().FindStringSubmatch(argument)
		switch {
		case numeral().MatchString(argument):
			fields = append(fields, int(number(argument)))
		case utcZone().MatchString(argument):
			zone = "+00"
		case named != nil:
			zone = " " + named[1]
		case offset != nil:
			minutes, sign := int(number(offset[1])*24*60+number(offset[2])/60), "+"
			if minutes < 0 {
				minutes, sign = -minutes, "-"
			}
			zone = fmt.Sprintf("%s%02d:%02d", sign, minutes/60, minutes%60)
		default:
			return value{}
		}
	}
	const date, time = "%04d-%02d-%02d", "%02d:%02d:%02d.%06d"
	layout := map[string]string{"date": date, "time": time, "datetime": date + " " + time}[kind]
	fields = append(fields, 0, 0, 0, 0, 0, 0, 0)[:strings.Count(layout, "%")]
	return textValue(strings.TrimSuffix(fmt.Sprintf(layout, fields...), ".000000") + zone)
}

func pythonInterval(arguments []string) value {
	var parts []string
	for _, argument := range arguments {
		part := deltaPart().FindStringSubmatch(argument)
		if part == nil {
			return value{}
		}
		parts = append(parts, part[2]+" "+part[1])
	}
	return textValue(strings.Join(parts, " "))
}
