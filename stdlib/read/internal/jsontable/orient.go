package jsontable

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"cogpad/internal/participant"
)

// A line is the values under one key of an object of objects: a row of the table, or a column.
type line = []member

// orientOf says whether the outer keys name the rows ("index") or the "columns", or gives "" if either may be so.
func orientOf(parts []member, inner []line) string {
	across := make([]line, len(inner[0]))
	for _, values := range inner {
		for j, m := range values {
			across[j] = append(across[j], m)
		}
	}
	outerKeys, innerKeys := names(parts), names(inner[0])
	symmetric := slices.Equal(outerKeys, innerKeys) && slices.EqualFunc(inner, across, func(a, b line) bool {
		return slices.Equal(cells(a), cells(b))
	})
	// The signs, the surest first. Each is positive if the outer keys name rows.
	sign := cmp.Or(
		rather(areMixed(inner, broadKind), areMixed(across, broadKind)),
		rather(arePeople(outerKeys), arePeople(innerKeys)),
		rather(isCount(outerKeys), isCount(innerKeys)),
		rather(areMixed(inner, narrowKind), areMixed(across, narrowKind)),
		rather(slices.ContainsFunc(innerKeys, isMeasure), slices.ContainsFunc(outerKeys, isMeasure)),
		rather(differInScale(across), differInScale(inner)),
		rather(areSerialNumbers(parts), areSerialNumbers(inner[0])),
		rather(len(innerKeys) == 1, len(outerKeys) == 1),
	)
	// Digits, and the 50% of pandas's describe, may name columns too, so they count only in favour of its default.
	byDefault := symmetric || len(innerKeys) == 0 || digitsIn(inner[0]) > digitsIn(parts) ||
		slices.Contains(innerKeys, "50%")
	switch {
	case sign > 0:
		return "index"
	case sign < 0 || byDefault:
		return "columns"
	}
	return ""
}

// rather is 1 or -1 if only the first or only the second is true, and otherwise 0.
func rather(first, second bool) int {
	switch {
	case first == second:
		return 0
	case first:
		return 1
	}
	return -1
}

// areMixed reports whether some line has values of two kinds, as a row may and a column does not.
func areMixed(lines []line, kind func(member) byte) bool {
	return slices.ContainsFunc(lines, func(values line) bool {
		var first byte
		return slices.ContainsFunc(values, func(m member) bool {
			k := kind(m)
			first = cmp.Or(first, k)
			return k != 0 && k != first
		})
	})
}

// broadKind is 0 for null, and otherwise tells numbers, truth values, text, lists and objects apart.
func broadKind(m member) byte {
	switch c := m.value[0]; c {
	case 'n':
		return 0
	case 'f':
		return 't'
	case 't', '"', '[', '{':
		return c
	}
	return '1'
}

// narrowKind also tells 7 from 7.0, as pandas does.
func narrowKind(m member) byte {
	if broadKind(m) == '1' && strings.ContainsAny(m.value, ".eE") {
		return '.'
	}
	return broadKind(m)
}

// arePeople reports whether keys are all like p01, S3 or sub-12.
func arePeople(keys []string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool {
		word := strings.TrimRight(key, "0123456789")
		short := strings.ToLower(strings.TrimRight(word, "_- "))
		return word == key || short != "p" && short != "s" && !participant.Named(word)
	})
}

var measures = []string{"rt", "time", "latency", "duration", "acc", "accuracy", "correct", "error", "errors", "score",
	"rating", "age", "mean", "median", "sd", "std", "se", "count", "n", "slope", "intercept", "threshold", "dprime"}

// isMeasure reports whether a key, such as mean_rt, has a word that names what a column holds.
func isMeasure(key string) bool {
	words := strings.FieldsFunc(strings.ToLower(key), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(measures, word) })
}

// differInScale reports whether all of one line's numbers are over ten times all of another's, as columns' may be.
func differInScale(lines []line) bool {
	highestFloor, lowestCeiling := 0.0, math.Inf(1)
	for _, values := range lines {
		var sizes []float64
		for _, m := range values {
			if x, err := strconv.ParseFloat(m.value, 64); err == nil {
				sizes = append(sizes, math.Abs(x))
			}
		}
		if len(sizes) > 1 && slices.Max(sizes) > 0 {
			highestFloor, lowestCeiling = max(highestFloor, slices.Min(sizes)), min(lowestCeiling, slices.Max(sizes))
		}
	}
	return highestFloor > 10*lowestCeiling
}

// areSerialNumbers reports whether keys are numbers such as 101 and 102, or more than a condition would have levels.
func areSerialNumbers(parts []member) bool {
	const mostLevels = 10
	return all(parts, hasNumberForName) && (len(parts) > mostLevels || slices.ContainsFunc(parts, func(m member) bool {
		n, _ := strconv.Atoi(m.name)
		return n > 100 && n%5 != 0
	}))
}

// digitsIn is 3 for the keys 1, 2, 3 and so on, 2 for other numbers, 1 for keys that all have digits, and else 0.
func digitsIn(parts []member) int {
	switch {
	case isCount(append([]string{"0"}, names(parts)...)):
		return 3
	case all(parts, hasNumberForName):
		return 2
	case all(parts, func(m member) bool { return isIdentifier(m.name) }):
		return 1
	}
	return 0
}
