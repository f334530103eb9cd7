package cursor

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
)

const (
	tokenVersion = 2
	// Only the time of a token is used, so one that hotleaf makes names no row.
	noID = "00000000-0000-0000-0000-000000000000"
	// tokenExpiry is the year 2100. Being fixed, it makes one position always the same token.
	tokenExpiry = 4102444800000
)

// token is a position to share. Its times are Unix milliseconds.
type token struct {
	ID      json.RawMessage `json:"id"`
	Time    *int64          `json:"ts"`
	Version int             `json:"v"`
	Expiry  *int64          `json:"exp"`
}

// Token returns the token for a point in time, to the millisecond.
func Token(at time.Time) string {
	return base64.RawURLEncoding.EncodeToString(
		fmt.Appendf(nil, `{"id":%q,"ts":%d,"v":%d,"exp":%d}`, noID, at.UnixMilli(), tokenVersion, int64(tokenExpiry)))
}

// parseToken returns a token's time, and a notice if it had expired.
func parseToken(text string, now time.Time) (at time.Time, notice string, err error) {
	// Some tools pad base64, or use its standard alphabet.
	data, err := base64.RawURLEncoding.DecodeString(strings.NewReplacer("+", "-", "/", "_", "=", "").Replace(strings.TrimSpace(text)))
	if err != nil {
		return at, "", errors.New("the token is malformed: it is not base64url. Copy the whole token again")
	}
	var t token
	const lastYear = 253402300800000 // 10000
	err = json.Unmarshal(data, &t)
	switch {
	case t.Version != tokenVersion && t.Version != 0:
		return at, "", fmt.Errorf("the token is of version %d, and hotleaf knows version %d", t.Version, tokenVersion)
	case err != nil:
		return at, "", errors.New("the token is malformed: it does not contain a JSON object with whole numbers for ts, v and exp. Copy the whole token again")
	case t.Version == 0 || t.Time == nil || t.Expiry == nil:
		return at, "", fmt.Errorf("the token is malformed: it needs ts, exp and the version v = %d", tokenVersion)
	case *t.Time < 0 || *t.Time >= lastYear:
		return at, "", errors.New("the token is malformed: its ts is not a time in Unix milliseconds")
	}
	at = time.UnixMilli(*t.Time)
	if expiry := time.UnixMilli(*t.Expiry); expiry.Before(now) {
		notice = fmt.Sprintf("The token expired on %s, so a new one was made from its timestamp: token:%s", expiry.UTC().Format(time.DateOnly), Token(at))
	}
	return at, notice, nil
}
