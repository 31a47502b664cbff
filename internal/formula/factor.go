package formula

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// Factor gives a column of numbers a level for each value, in rising order. A factor stays as it is.
func (c Column) Factor() Column {
	if c.IsFactor() {
		return c
	}
	return factorOf(c.Numbers, func(x float64) string { return strconv.FormatFloat(x+0, 'f', -1, 64) })
}

func factorOf[K cmp.Ordered](keys []K, name func(K) string) Column {
	codes := map[K]int32{}
	for _, key := range keys {
		codes[key] = 0
	}
	factor := Column{Levels: []string{}, Codes: make([]int32, len(keys))}
	for i, key := range slices.Sorted(maps.Keys(codes)) {
		codes[key], factor.Levels = int32(i), append(factor.Levels, name(key))
	}
	for row, key := range keys {
		factor.Codes[row] = codes[key]
	}
	return factor
}

// occurring lists the levels that some row has.
func (c Column) occurring() []string {
	occurs := make([]bool, len(c.Levels))
	for _, code := range c.Codes {
		occurs[code] = true
	}
	levels := []string{}
	for i, level := range c.Levels {
		if occurs[i] {
			levels = append(levels, level)
		}
	}
	return levels
}

// recoded is the same factor over other levels.
func (c Column) recoded(levels []string, name string) (Column, error) {
	if slices.Equal(levels, c.Levels) {
		return c, nil
	}
	places := make(map[string]int32, len(levels))
	for i, level := range levels {
		places[level] = int32(i)
	}
	codes := make([]int32, len(c.Codes))
	for row, code := range c.Codes {
		var known bool
		if codes[row], known = places[c.Levels[code]]; !known {
			return c, fmt.Errorf("%s is %q, a level that the fitted data did not have", name, c.Levels[code])
		}
	}
	c.Levels, c.Codes = levels, codes
	return c, nil
}

// Groups gives a factor with a level for each combination of the term's variables that occurs.
func (t Term) Groups(data Data) (Column, error) {
	var groups Column
	for i, v := range t {
		c, err := v.Values(data)
		if err != nil {
			return Column{}, err
		}
		if c = c.Factor(); i == 0 {
			groups = c
			continue
		}
		keys, width, outer := make([]int64, len(c.Codes)), int64(len(c.Levels)), groups.Levels
		for row, code := range c.Codes {
			keys[row] = int64(groups.Codes[row])*width + int64(code)
		}
		groups = factorOf(keys, func(key int64) string { return outer[key/width] + ":" + c.Levels[key%width] })
	}
	return groups, nil
}
