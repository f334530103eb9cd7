package cursor

import (
	"encoding/base64"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/hotleaf/plan/plantest"
)

var testNow = time.Date(2026, 1, 15, 14, 30, 0, 0, time.UTC)

func TestSpellingsOfOneTime(t *testing.T) {
	want := testNow.Add(-2 * time.Hour)
	for _, text := range []string{
		"2026-01-15T12:30:00Z", "2026-01-15 12:30", "2026-01-15t12:30:00.000", "2026-01-15 14:30:00+02", "2026-01-15 07:30 -0500",
		"2026/1/15 12:30 UTC", "20260115T123000Z", "15 Jan 2026 12:30", "January 15, 2026 12:30 pm", "Thu, 15 Jan 2026 12:30:00 GMT",
		"15/01/2026 12:30", "1/15/2026 12:30", "15.01.2026 12:30", "1768480200", "1768480200000", "-2h", "-1h60m", "2h ago", "-0d2h",
	} {
		if got, err := parseTime(text, testNow); err != nil || !got.Equal(want) {
			t.Errorf("%q is %v, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"01/02/2026": "ambiguous", "15/01/26": "ambiguous", "2026-02-30": "not a time", "2026-01-15 12:30 CST": "as an offset", "": "not a time",
	} {
		if _, err := parseTime(text, testNow); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: error %v, want %q", text, err, want)
		}
	}
	if list, err := ParseDistributions("20,at:Jan 15, 2026,mixed"); err != nil || len(list) != 3 {
		t.Errorf("list %v, error %v", list, err)
	}
}

func TestATokenGivesItsTimeBack(t *testing.T) {
	plantest.Check(t, func(t *rapid.T) {
		at := time.UnixMilli(rapid.Int64Range(0, 4e12).Draw(t, "ms"))
		fromToken, notice, err := parseToken(Token(at), testNow)
		fromText, _ := parseTime(FormatTime(at), testNow)
		if err != nil || notice != "" || !fromToken.Equal(at) || !fromText.Equal(at) {
			t.Fatalf("%v and %v, notice %q, error %v", fromToken, fromText, notice, err)
		}
	})
}

func TestFaultyAndExpiredTokens(t *testing.T) {
	encode := func(json string) string { return base64.URLEncoding.EncodeToString([]byte(json)) }
	for token, want := range map[string]string{
		"no token!": "not base64url", encode("[1]"): "JSON object", encode(`{"v":2,"exp":1}`): "needs ts",
		encode(`{"v":3,"ts":"soon"}`): "version 3", encode(`{"v":2,"ts":-5,"exp":1}`): "Unix milliseconds",
	} {
		if _, _, err := parseToken(token, testNow); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want %q", token, err, want)
		}
	}
	at, notice, err := parseToken(encode(`{"id":"x","ts":1768480200000,"v":2,"exp":1000}`), testNow)
	if err != nil || at.UnixMilli() != 1768480200000 || !strings.Contains(notice, "made from its timestamp: token:"+Token(at)) {
		t.Errorf("time %v, notice %q, error %v", at, notice, err)
	}
}
