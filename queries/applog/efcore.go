package applog

import (
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
)

// efCore reads the category Microsoft.EntityFrameworkCore.Database.Command:
//
//	Executed DbCommand (52ms) [Parameters=[@__courierId_0='77'], CommandType='Text', CommandTimeout='30']
//	SELECT p.id FROM parcels AS p WHERE p.courier_id = @__courierId_0
//
// Without EnableSensitiveDataLogging, each value is '?'.
type efCore struct{}

var (
	efLine = lazyregexp.New(`\b(?:Executed|Executing|Failed executing) DbCommand [(\[]`)
	// efCommand allows the quotes that Serilog puts around each part.
	efCommand = lazyregexp.New(`(?s)^[\w ]+ (?:\("?([\d,.]+)"?ms\) )?\[Parameters=\[("?)(.*?)"?\], CommandType='\w+', CommandTimeout='\d+'\](.*)`)
	// Nothing escapes a quote in a value, so a value ends only where the next parameter begins.
	efParameter = lazyregexp.New(`(?:^|(?:['})]|NULL)(, ))@?([\pL\w]+)=(['{]|NULL)`)
	efFacets    = lazyregexp.New(`(?: \((?:Nullable|Size|Precision|Scale|Direction|DbType) = \w+\))*$`)

	efBytes    = lazyregexp.New(`^0x(?:[0-9A-F]{2})*$`)
	efDate     = lazyregexp.New(`^(\d\d)/(\d\d)/(\d{4})$`)
	efTimeSpan = lazyregexp.New(`^(\d+)\.(\d\d:\d\d:\d\d(?:\.\d+)?)$`)
	// efName is the name of a .NET type or of an enum's member. The database knows the member by another.
	efName = lazyregexp.New(`^(?:[A-Z][A-Za-z\d]*$|(?:System|Npgsql\w*|NetTopologySuite)\.)`)
)

func (efCore) begins(line string) int { return startOf(line, "DbCommand ", efLine) }

func (efCore) read(m message, s *stream) {
	text := m.text
	if strings.TrimSpace(m.prefix) == "" { // the console indents every line
		text = strings.ReplaceAll(text, "\n"+m.prefix, "\n")
	}
	parts := efCommand().FindStringSubmatch(text)
	if parts == nil {
		s.skip(m.place)
		return
	}
	c := &call{message: m, sql: parts[4], placeholders: atSigns, named: efValues(parts[3]), ms: number(strings.ReplaceAll(parts[1], ",", ""))}
	if quoted := strings.TrimLeft(c.sql, "\"\n"); parts[2] != "" {
		content, _ := unquote(`"`+quoted[:min(len(quoted), closingQuote(`"`+quoted, 0))], false)
		c.sql = content
	}
	c.sql = s.statementIn(c)
	// At the level Debug, a command is logged both before and after it runs.
	key := "efcore " + parts[3] + c.sql
	if strings.HasPrefix(text, "Executing") {
		s.hold(key, c)
		return
	}
	delete(s.held, key)
	s.send(c)
}

func (efCore) eagerLoading() string { return "in EF Core, with Include or a projection" }

func efValues(text string) map[string]value {
	values := map[string]value{}
	name := ""
	for {
		at := efParameter().FindStringSubmatchIndex(text)
		if at == nil || name != "" && at[2] < 0 {
			values[name] = efValue(text)
			return values
		}
		values[name] = efValue(text[:max(0, at[2])])
		name, text = text[at[4]:at[5]], text[at[6]:]
	}
}

func efValue(text string) value {
	facets := efFacets().FindString(text)
	text = strings.TrimSuffix(text, facets)
	if list, isList := strings.CutPrefix(text, "{"); isList {
		list = strings.TrimSpace(strings.TrimSuffix(list, "}"))
		if list == "" {
			return arrayValue(nil)
		}
		return arrayValue(valuesOf(strings.Split(list, ", "), efValue))
	}
	if text == "NULL" {
		return null
	}
	if len(text) < 2 || text[0] != '\'' || text[len(text)-1] != '\'' {
		return value{}
	}
	content, isObject := text[1:len(text)-1], strings.Contains(facets, "DbType = Object")
	switch {
	case content == "?", strings.HasSuffix(content, "..."), isObject && efName().MatchString(content):
		return value{}
	case efBytes().MatchString(content):
		return textValue(`\x` + content[len("0x"):])
	case isObject:
		return textValue(efTimeSpan().ReplaceAllString(content, "$1 days $2"))
	case strings.Contains(facets, "DbType = Date"):
		return textValue(efDate().ReplaceAllString(content, "$3-$1-$2"))
	default:
		return textValue(content)
	}
}
