package doc

// Ints adds a list of whole numbers.
func (o Object) Ints(key string, values []int64) {
	o.array(key, len(values), func(i int) { o.e.Int64(values[i]) })
}
