package tally

// Groups holds a value for each key, in the order that the keys first appear.
type Groups[K comparable, V any] struct {
	Keys   []K
	Values []V
	index  map[K]int
}

// Place returns the key's index, and adds it if it is new.
func (g *Groups[K, V]) Place(key K) int {
	i, ok := g.index[key]
	if !ok {
		if g.index == nil {
			g.index = map[K]int{}
		}
		i = len(g.Keys)
		g.index[key] = i
		g.Keys, g.Values = append(g.Keys, key), append(g.Values, *new(V))
	}
	return i
}

// Of returns the key's value, which is valid until the next call.
func (g *Groups[K, V]) Of(key K) *V {
	i := g.Place(key)
	return &g.Values[i]
}

// Ranks numbers names in the order that they first appear.
type Ranks map[string]int

// Of returns the name's rank, and adds it if it is new.
func (r Ranks) Of(name string) int {
	rank, ok := r[name]
	if !ok {
		rank = len(r)
		r[name] = rank
	}
	return rank
}

// Names lists the names by rank.
func (r Ranks) Names() []string {
	names := make([]string, len(r))
	for name, rank := range r {
		names[rank] = name
	}
	return names
}
