// Package suggest finds the name that a misspelling was meant to be.
package suggest

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/hbollon/go-edlib"
)

// longestName bounds the quadratic cost of comparing two spellings.
const longestName = 200

// Nearest returns the candidate closest to name, or "" if none is close.
// Letter case is ignored, a swap of neighbours is one edit, and ties go to
// the first in alphabetical order.
func Nearest(name string, candidates []string) string {
	length := utf8.RuneCountInString(name)
	if length > longestName {
		return ""
	}
	best, limit := "", min((length+1)/3, 3)
	for _, candidate := range candidates {
		if gap := utf8.RuneCountInString(candidate) - length; candidate == name || max(gap, -gap) > limit {
			continue
		}
		edits := Distance(name, candidate)
		if edits < limit || edits == limit && (best == "" || candidate < best) {
			best, limit = candidate, edits
		}
	}
	return best
}

// Distance counts the edits between two spellings, as Nearest does.
func Distance(a, b string) int {
	return edlib.OSADamerauLevenshteinDistance(strings.ToLower(a), strings.ToLower(b))
}

// Clause returns `; did you mean "John"?` to end a message with, or "".
func Clause(name string, candidates []string) string {
	if nearest := Nearest(name, candidates); nearest != "" {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return ""
}
