package queries

import (
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/sqltext"
)

var (
	pgtypedHead = lazyregexp.New(`/\*(?:[^*]|\*+[^*/])*?@name\s`)
	// expansion matches "@param ids -> (...)", "@param user -> (name, age)" and "@param users -> ((name, age)...)".
	expansion = lazyregexp.New(`@param\s+(\w+)\s*->\s*\(\s*\(?([^()]*)\)`)
	// pgtypedParameter matches :name, with the ! of one that is required. It also matches a cast, so as to pass over it.
	pgtypedParameter = lazyregexp.New(`::\w+|:([A-Za-z_]\w*)(!=?)?`)
)

// fromPgtyped makes plain :name parameters of those in a pgtyped file. A list gets one member, and an object a parameter for each field.
// Lines keep their numbers.
func fromPgtyped(text string) string {
	if !strings.Contains(text, "@name") {
		return text
	}
	heads := pgtypedHead().FindAllStringIndex(text, -1)
	if heads == nil {
		return text
	}
	var out strings.Builder
	out.WriteString(text[:heads[0][0]])
	for i, head := range heads {
		end := len(text)
		if i+1 < len(heads) {
			end = heads[i+1][0]
		}
		out.WriteString(withPlainParameters(text[head[0]:end]))
	}
	return out.String()
}

func withPlainParameters(query string) string {
	expanded := map[string]string{}
	for _, declared := range expansion().FindAllStringSubmatch(query, -1) {
		name, members := declared[1], []string{}
		for field := range strings.SplitSeq(declared[2], ",") {
			members = append(members, strings.TrimSuffix(":"+name+"_"+strings.Trim(field, "!. \t\r\n"), "_"))
		}
		expanded[name] = "(" + strings.Join(members, ", ") + ")"
	}
	var out strings.Builder
	copied := 0
	for _, at := range pgtypedParameter().FindAllStringSubmatchIndex(sqltext.Blanked(query), -1) {
		if at[2] < 0 {
			continue
		}
		plain, end := query[at[0]:at[3]], at[3]
		if list, expands := expanded[query[at[2]:at[3]]]; expands {
			plain = list
		}
		if query[at[3]:at[1]] == "!" {
			plain, end = plain+" ", at[1]
		}
		out.WriteString(query[copied:at[0]] + plain)
		copied = end
	}
	return out.String() + query[copied:]
}
