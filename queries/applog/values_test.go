package applog

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func jsonText(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// logsWith returns a log of each framework that binds a text and the number 7.
func logsWith(text string) []string {
	const numbered, marked = "SELECT * FROM t WHERE a = $1 AND b = $2", "SELECT * FROM t WHERE a = ? AND b = ?"
	quoted := strconv.Quote(text)
	return []string{
		"  T Load (0.3ms)  " + numbered + `  [["a", ` + quoted + `], ["b", 7]]`,
		"[debug] QUERY OK db=0.3ms\n" + numbered + " [" + quoted + ", 7]",
		"Query: " + numbered + "\nParams: [" + jsonText(text) + ",7]",
		"INFO sqlalchemy.engine.Engine " + numbered + "\nINFO sqlalchemy.engine.Engine [generated in 0.1s] (" + quoted + ", 7)",
		"Hibernate: " + marked + "\nTRACE bind : binding parameter (1:VARCHAR) <- [" + text + "]\nTRACE bind : binding parameter (2:INTEGER) <- [7]",
		"==>  Preparing: " + marked + "\n==> Parameters: " + text + "(String), 7(Integer)",
		"Executed DbCommand (1ms) [Parameters=[@a='" + text + "', @b='7'], CommandType='Text', CommandTimeout='30']\nSELECT * FROM t WHERE a = @a AND b = @b",
	}
}

func TestAnyTextIsReadBack(t *testing.T) {
	pieces := []string{"a", "é", "漢", "😀", " ", "'", `"`, `\`, ",", ", ", "[", "]", "(", ")", "{", "}", "<", ">", "$1", "%s", "--", "/*", ";", "=", "(UK)", "\t"}
	rapid.Check(t, func(r *rapid.T) {
		text := "x" + strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 6).Draw(r, "pieces"), "")
		for _, log := range logsWith(text) {
			read := mustRead(t, log)
			if len(read.Queries) != 1 || read.Queries[0].Values["1"] != text || read.Queries[0].Values["2"] != "7" {
				r.Fatalf("%s\ngives\n%s", log, describe(read))
			}
		}
	})
}
