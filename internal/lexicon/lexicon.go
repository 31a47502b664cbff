// Package lexicon knows the few relations whose names have a fixed meaning:
// those that deny, join, suppose or compare their arguments. Letter case is
// ignored, since papers print them in capitals.
package lexicon

import "strings"

type words map[string]bool

func list(text string) words {
	w := words{}
	for word := range strings.FieldsSeq(text) {
		w[word] = true
	}
	return w
}

func (w words) has(name string) bool { return w[strings.ToLower(name)] }

var (
	logical   = list("and or not implies")
	unordered = list("and or set equal-to")
	supposing = list(`not or xor implies if iff unless prevent prevents believe believes think thinks doubt doubts
		deny denies want wants desire desires hope hopes wish wishes fear fears intend intends promise promises`)
	joining = list(`and cause causes because enable enables leads-to results-in follow follows then before after
		while during same-time but although`)
	comparing = list(`greater greater-than less less-than more higher lower larger smaller bigger exceeds equal
		equals equal-to same differs proportional qprop qprop+ qprop- > < = >= <= ≥ ≤`)
)

// Spelling gives and, or, not and implies in lower case, and any other name as it is.
func Spelling(name string) string {
	if logical.has(name) {
		return strings.ToLower(name)
	}
	return name
}

// Denies reports whether a relation says that its argument is false.
func Denies(name string) bool { return strings.EqualFold(name, "not") }

// Unordered reports whether the order of a relation's arguments means nothing.
func Unordered(name string) bool { return unordered.has(name) }

// Supposes reports whether a relation can be true while the facts within it are false.
func Supposes(name string) bool { return supposing.has(name) }

// Joins reports whether a relation's nested arguments are statements, and so not quantities.
func Joins(name string) bool { return joining.has(name) || supposing.has(name) }

// Compares reports whether a relation's arguments are quantities.
func Compares(name string) bool { return comparing.has(name) }
