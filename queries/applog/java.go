package applog

import (
	"encoding/json"
	"slices"
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
)

var (
	// javaObject is what toString gives for an object that has none of its own, which says nothing of the value.
	javaObject = lazyregexp.New(`^(?:\[+[A-Z]|\[+L[\w.$]+;|(?:\w+\.)+[A-Z][\w$]*)@[0-9a-f]{1,8}$`)
	zoneName   = lazyregexp.New(`^(\d{4}-\d\d-\d\dT\S+)\[[\w/+-]+\]$`)

	// These have both the names of JDBC's types, which Hibernate logs, and those of Java's classes, which MyBatis logs.
	wholeTypes  = strings.Fields("tinyint smallint integer bigint byte short long biginteger float real")
	binaryTypes = strings.Fields("binary varbinary longvarbinary long32varbinary blob clob nclob byte[] struct")
	// exactTypes are compared with a column of integers only after that is converted, so its index is not used.
	exactTypes = map[string]string{"numeric": "numeric", "decimal": "numeric", "bigdecimal": "numeric", "double": "float8"}
)

// javaValue reads what toString has made of a value of a type.
func javaValue(text, kind string) value {
	kind = strings.ToLower(kind)
	isNumeric := slices.Contains(wholeTypes, kind) || exactTypes[kind] != ""
	switch {
	case uuid().MatchString(text):
		return textValue(text)
	case javaObject().MatchString(text), slices.Contains(binaryTypes, kind):
		return value{}
	case isNumeric && !numeral().MatchString(text), kind == "json" && !json.Valid([]byte(text)):
		return value{} // an enum's name or an object, which was converted after it was logged
	case strings.Contains(kind, "array") || strings.HasSuffix(kind, "[]"):
		// Nothing quotes the elements, so only those that can hold no comma are sure.
		return literal(text, func(element string) value { return literal(element, func(string) value { return value{} }) })
	case strings.Contains(kind, "time"):
		return textValue(zoneName().ReplaceAllString(text, "$1"))
	}
	v := textValue(text)
	v.boundAs = exactTypes[kind]
	return v
}
