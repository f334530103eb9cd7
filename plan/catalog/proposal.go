package catalog

// A Proposal is an index that does not exist yet.
type Proposal struct {
	Name        string
	Table       Name
	Partitioned bool
	Method      string
	Keys        []Key
	Equal       int      // how many of the first keys are tested for equality, and so may come in any order
	Include     []string // as SQL
	Options     string   // what WITH holds
	Predicate   string
	Omitted     float64 // the share of the rows that the Predicate is expected to leave out
	MostBytes   int     // that its columns of limited length can take in one entry
	Extension   string  // that has to be created first, if any
}

// A Key is one key of a Proposal.
type Key struct {
	Expression string // as CREATE INDEX takes it: a column, a call, or anything else in brackets
	Class      string // the operator class, unless it is the default
	Order      string // such as "DESC NULLS LAST", unless it is the default
}

// String returns the key as SQL.
func (k Key) String() string {
	text := k.Expression
	for _, word := range [...]string{k.Class, k.Order} {
		if word != "" {
			text += " " + word
		}
	}
	return text
}

// Definition returns what follows the table's name in CREATE INDEX.
func (p Proposal) Definition() string {
	index := Index{Method: p.Method, Include: p.Include}
	for _, key := range p.Keys {
		index.Keys = append(index.Keys, key.String())
	}
	definition := index.Definition()
	if p.Options != "" {
		definition += " WITH (" + p.Options + ")"
	}
	if p.Predicate != "" {
		definition += " WHERE " + p.Predicate
	}
	return definition
}
