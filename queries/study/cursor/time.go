package cursor

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"example.com/hotleaf/plan/lazyregexp"
)

var (
	relativeTime = lazyregexp.New(`^(?:-\s*((?:[\d.]+[a-z]+)+)|((?:[\d.]+[a-z]+)+) ago)$`)
	wholeDays    = lazyregexp.New(`^([\d.]+)([dw])`)
	numericDate  = lazyregexp.New(`^(\d{1,2})[/.-](\d{1,2})[/.-](\d+)\b`)
	isoSeparator = lazyregexp.New(`(\d)[Tt](\d)`)
	namedUTC     = lazyregexp.New(`(?i)\s*(UTC|GMT|Z)$`)

	dateLayouts = []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "20060102",
		"2 Jan 2006", "2 January 2006", "2-Jan-2006", "Jan 2 2006", "January 2 2006", "Mon 2 Jan 2006",
	}
	clockLayouts = []string{"", " 15:04", " 15:04:05", " 150405", " 3:04 PM", " 3:04:05 PM"}
	zoneLayouts  = []string{"", "-07:00", "-0700", "-07", " -07:00", " -0700", " -07"}
)

// parseTime reads a point in time. One without a zone is in UTC, as gateway_time is.
func parseTime(text string, now time.Time) (time.Time, error) {
	text = strings.TrimSpace(text)
	if strings.EqualFold(text, "now") {
		return now, nil
	}
	if match := relativeTime().FindStringSubmatch(strings.ToLower(text)); match != nil {
		if ago, ok := parseSpan(match[1] + match[2]); ok {
			return now.Add(-ago), nil
		}
	}
	if epoch, err := strconv.ParseInt(text, 10, 64); err == nil && (len(text) == 10 || len(text) == 13) {
		if len(text) == 10 {
			return time.Unix(epoch, 0), nil
		}
		return time.UnixMilli(epoch), nil
	}
	plain := namedUTC().ReplaceAllString(isoSeparator().ReplaceAllString(text, "$1 $2"), "")
	plain, err := yearFirst(strings.ToUpper(strings.Join(strings.Fields(strings.ReplaceAll(plain, ", ", " ")), " ")))
	if err != nil {
		return time.Time{}, err
	}
	for _, date := range dateLayouts {
		for _, clock := range clockLayouts {
			for _, zone := range zoneLayouts {
				if t, err := time.Parse(date+clock+zone, plain); err == nil && (clock != "" || zone == "") {
					return t, nil
				}
			}
		}
	}
	return time.Time{}, fmt.Errorf("%q is not a time that hotleaf can read. Write 2026-01-15, 2026-01-15T12:30:00+02:00, "+
		"15 Jan 2026 12:30, Unix seconds, or -2h for two hours ago. Give a zone as an offset; the default is UTC", text)
}

// parseSpan is time.ParseDuration with days and weeks in front.
func parseSpan(text string) (time.Duration, bool) {
	var days time.Duration
	if match := wholeDays().FindStringSubmatch(text); match != nil {
		count, err := strconv.ParseFloat(match[1], 64)
		if match[2] == "w" {
			count *= 7
		}
		if err != nil || count > 50_000 {
			return 0, false
		}
		days, text = time.Duration(count*float64(24*time.Hour)), "0s"+text[len(match[0]):]
	}
	rest, err := time.ParseDuration(text)
	return days + rest, err == nil
}

// yearFirst rewrites a date such as 15/01/2026, if it can be read in only one way.
func yearFirst(text string) (string, error) {
	match := numericDate().FindStringSubmatch(text)
	if match == nil {
		return text, nil
	}
	day, _ := strconv.Atoi(match[1]) // both are digits
	month, _ := strconv.Atoi(match[2])
	canBeSwapped := day <= 12 && month <= 12 && day != month
	if len(match[3]) != 4 || canBeSwapped {
		return "", fmt.Errorf("the date %s is ambiguous: its day, month and year can be read in more than one order. Write it as YYYY-MM-DD", match[0])
	}
	return fmt.Sprintf("%s-%d-%d%s", match[3], min(day, month), max(day, month), text[len(match[0]):]), nil
}

// FormatTime writes a time as --cursor at: takes it.
func FormatTime(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.999Z") }
