package table

// Map returns f of each value: table.Map(cells, func(c compare.Cell) float64 { return c.MeanRT }).
func Map[T, U any](values []T, f func(T) U) []U {
	results := make([]U, len(values))
	for i, value := range values {
		results[i] = f(value)
	}
	return results
}

// Filter returns, in a new slice, the values for which keep is true.
func Filter[T any](values []T, keep func(T) bool) []T {
	var kept []T
	for _, value := range values {
		if keep(value) {
			kept = append(kept, value)
		}
	}
	return kept
}
