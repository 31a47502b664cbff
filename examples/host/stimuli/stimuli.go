// Package stimuli stands for a laboratory's own compiled code, which its scripts should reach.
package stimuli

import "cogpad/models/compare"

// A Rule decides which pairs belong in an experiment. A script's own type can be one.
type Rule interface {
	Keep(pair compare.Pair) bool
}

// Digits returns the pairs of the digits 1 to 9 that rule keeps.
func Digits(rule Rule) []compare.Pair {
	var kept []compare.Pair
	for _, pair := range compare.Pairs(1, 9) {
		if rule.Keep(pair) {
			kept = append(kept, pair)
		}
	}
	return kept
}
