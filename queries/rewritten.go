package queries

// Rewritten returns the query with other text, whose parameters have the same names. It keeps its settings.
func (q Query) Rewritten(source string) (Query, error) {
	all, err := Parse(q.Name, source, q.Main.Params)
	if err != nil {
		return Query{}, err
	}
	rewritten, err := One(all)
	rewritten.Settings = q.Settings
	return rewritten, err
}
