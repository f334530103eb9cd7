package sqltext

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
)

// mostInterpolated bounds the text that variables add to a file, as each \set can double a value.
const mostInterpolated = 16 << 20

var errTooMuchInterpolated = errors.New(`the variables defined with \set add more than 16 MiB to the SQL. Make their values shorter`)

var (
	variableCommand = lazyregexp.New(`\\(set|unset|if|endif)\b`)
	// commandWord is one piece of a psql command's arguments. Pieces with no space between them make one argument.
	commandWord   = lazyregexp.New(`^(?:'(?:[^'\\\n]|\\.|'')*'|"[^"\n]*"|` + "`[^`\n]*`" + `|:'[\pL\w]+'|:"[\pL\w]+"|:[\pL\w]+|[^\s\\])`)
	commandEscape = lazyregexp.New(`''|\\(?:[0-7]{1,3}|x[0-9a-fA-F]{1,2}|.)`)
	// pgbenchDraw is a value that pgbench works out afresh for each call, which is what a parameter is for.
	pgbenchDraw = lazyregexp.New(`\b(?:random\w*|permute)\([^)]`)
)

// variables are those that a file has set so far.
type variables struct {
	values   map[string]string
	declared []string
	depth    int // of \if
	added    int
}

// Interpolate puts the values of a file's \set commands in place of :name, :'name' and :"name", as psql does.
// A name stays, to be read as a parameter, if it is declared or only running the file could tell its value:
// one that is set by a shell command, under \if, or by pgbench.
func Interpolate(sql string, declared []string) (string, error) {
	if !strings.Contains(sql, `\set`) {
		return sql, nil
	}
	v := variables{values: map[string]string{}, declared: declared}
	var out strings.Builder
	copied := 0
	for _, at := range variableCommand().FindAllStringSubmatchIndex(sql, -1) {
		if at[0] < copied {
			continue
		}
		// The backslash is a token of its own unless it stands in a constant or a comment.
		before := sql[copied : at[0]+1]
		tokens, err := Tokens(before)
		if err != nil || len(tokens) == 0 {
			continue
		}
		if last := len(tokens) - 1; tokens[last].Kind == Comment {
			out.WriteString(v.interpolate(before[:tokens[last].Start], tokens[:last])) // so that no text is scanned twice
			copied += tokens[last].Start
			continue
		}
		// The command's name stays, since it ends a statement. Its arguments go, since they need not scan as SQL.
		out.WriteString(v.interpolate(before, tokens) + sql[at[2]:at[3]])
		copied = at[1] + v.obey(sql[at[2]:at[3]], sql[at[1]:])
	}
	tokens, _ := Tokens(sql[copied:]) // what does not scan stays as it is, and is reported later
	out.WriteString(v.interpolate(sql[copied:], tokens))
	if v.added > mostInterpolated {
		return "", errTooMuchInterpolated
	}
	return out.String(), nil
}

func (v *variables) interpolate(sql string, tokens []Token) string {
	var out strings.Builder
	copied := 0
	for i, t := range tokens {
		if t.ID != colon || !(wordList{sql, tokens}).touchesNext(i) {
			continue
		}
		reference := commandWord().FindString(sql[t.Start:])
		if value, known := v.lookUp(reference); known {
			out.WriteString(sql[copied:t.Start] + value)
			copied = t.Start + len(reference)
		}
	}
	return out.String() + sql[copied:]
}

// lookUp returns the text for :name, :'name' or :"name".
func (v *variables) lookUp(reference string) (string, bool) {
	name := strings.Trim(reference, `:'"`)
	value, known := v.values[name]
	v.added += len(value)
	switch {
	case !known || name == "" || v.added > mostInterpolated:
		return "", false
	case reference[1] == '\'' && strings.Contains(value, `\`):
		return " " + Quote(value), true // the space parts its E from a word before it
	case reference[1] == '\'':
		return Quote(value), true
	case reference[1] == '"':
		return quoteName(value), true
	default:
		return value, true
	}
}

// obey carries out a command, and returns the length of its arguments at the start of the rest of the file.
func (v *variables) obey(command, rest string) (length int) {
	args, length, known := v.arguments(rest)
	switch {
	case command == "if":
		v.depth++
	case command == "endif":
		v.depth = max(0, v.depth-1)
	case len(args) > 0:
		name, value := args[0], strings.Join(args[1:], "")
		delete(v.values, name)
		isFixed := known && v.depth == 0 && !pgbenchDraw().MatchString(value)
		if command == "set" && isFixed && !slices.Contains(v.declared, name) {
			v.values[name] = value
		}
	}
	return length
}

// arguments reads up to the end of the line, or the next command.
func (v *variables) arguments(text string) (args []string, length int, known bool) {
	rest, known := text, true
	var arg strings.Builder
	for {
		word := commandWord().FindString(rest)
		rest = rest[len(word):]
		switch {
		case word == "":
			if arg.Len() > 0 {
				args = append(args, arg.String())
				arg.Reset()
			}
			if rest == "" || rest[0] != ' ' && rest[0] != '\t' {
				return args, len(text) - len(rest), known
			}
			rest = rest[1:]
		case len(word) > 1 && word[0] == '\'':
			arg.WriteString(commandEscape().ReplaceAllStringFunc(word[1:len(word)-1], unescape))
		case len(word) > 1 && word[0] == ':':
			value, found := v.lookUp(word)
			// After another colon or a digit it is rather a cast or a time, which psql leaves as it is.
			if earlier := arg.String(); !found && earlier != "" && strings.ContainsAny(earlier[len(earlier)-1:], ":0123456789") {
				value, found = word, true
			}
			known = known && found
			arg.WriteString(value)
		default:
			known = known && word[0] != '`' && word != "'"
			arg.WriteString(word)
		}
	}
}

func unescape(escape string) string {
	digits, base := escape[1:], 8
	if hex, ok := strings.CutPrefix(digits, "x"); ok {
		digits, base = hex, 16
	}
	if code, err := strconv.ParseUint(digits, base, 8); err == nil {
		return string([]byte{byte(code)})
	}
	if at := strings.Index("ntbrf", escape[1:]); at >= 0 {
		return "\n\t\b\r\f"[at : at+1]
	}
	return escape[1:]
}
