package applog

import (
	"encoding/hex"
	"strconv"
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
)

// ecto reads a heading, and below it a statement with the list of its values:
//
//	[debug] QUERY OK source="parcels" db=41.3ms idle=912.0ms
//	SELECT p0."id" FROM "parcels" AS p0 WHERE (p0."courier_id" = $1) LIMIT $2 [77, 25]
type ecto struct{}

var (
	ectoLine = lazyregexp.New(`\bQUERY (?:OK|ERROR)(?:$| +(?:source|db|decode|queue|idle)=)`)
	ectoHead = lazyregexp.New(`^QUERY \w+(?: +\w+=\S+)*`)
	ectoTime = lazyregexp.New(` db=([\d.]+)ms`)
	// ectoBare is the second line, copied without the first. Ecto's aliases tell it from SQL that ends in a subscript.
	ectoBare = lazyregexp.New(`^(?:SELECT|UPDATE|DELETE) .*" AS [a-z]0\b.*[^Yy] \[.*\]\s*$`)
	listOpen = lazyregexp.New(`\s\[`)

	// elixirText is a date, a time or a decimal, each of which has its text between marks.
	elixirText = lazyregexp.New(`^(?:~[UNDT]\[(.+)\]|#(?:Decimal|Ecto\.\w+)<(.+)>|#DateTime<(\S+ \S+).*>|Decimal\.new\("(.+)"\)|:(\w+))$`)
)

func (ecto) begins(line string) int {
	return max(startOf(line, "QUERY ", ectoLine), ectoBareAt(line))
}

func ectoBareAt(line string) int {
	if !strings.HasSuffix(line, "]") {
		return -1
	}
	return startOf(line, `" AS `, ectoBare)
}

func (ecto) read(m message, s *stream) {
	key := "ecto"
	head := ectoHead().FindString(m.text)
	c := &call{message: m, placeholders: dollars}
	if time := ectoTime().FindStringSubmatch(head); time != nil {
		c.ms = number(time[1])
	}
	if heading := s.held[key]; heading != nil && head == "" {
		c.place, c.ms = heading.place, heading.ms
		delete(s.held, key)
	}
	text := strings.TrimSpace(m.text[len(head):])
	if text == "" {
		s.hold(key, c) // its statement is a message of its own, if it reads as one that was copied alone
		return
	}
	sql, items, found := cutList(text, listOpen())
	if !found {
		s.skip(m.place) // Logger has cut it short
		return
	}
	c.sql, c.listed = sql, valuesOf(items, elixirValue)
	if len(items) > 0 && items[len(items)-1] == "..." { // inspect stops after 50 values
		c.listed, c.named = nil, byNumber(c.listed)
	}
	s.send(c)
}

func (ecto) eagerLoading() string { return "in Ecto, with preload" }

func elixirValue(text string) value {
	if parts := elixirText().FindStringSubmatch(text); parts != nil {
		return textValue(strings.Join(parts[1:], ""))
	}
	list, isBinary := strings.CutPrefix(text, "<<")
	if !isBinary {
		return literal(text, elixirValue)
	}
	var data []byte
	for item := range strings.SplitSeq(strings.TrimSuffix(list, ">>"), ",") {
		n, err := strconv.ParseUint(strings.TrimSpace(item), 10, 8)
		if err != nil {
			return value{}
		}
		data = append(data, byte(n))
	}
	// Older versions of Ecto log a UUID as its 16 bytes.
	if digits := hex.EncodeToString(data); len(data) == 16 {
		return textValue(strings.Join([]string{digits[:8], digits[8:12], digits[12:16], digits[16:20], digits[20:]}, "-"))
	}
	return bytesValue(data)
}
