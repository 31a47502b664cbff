package rdata

import (
	"math"
	"strconv"
	"strings"

	"cogpad/stdlib/internal/column"
)

// expand gives the vector that one of R's alternative representations (ALTREP) stands for.
// One of a class that only its own package can read becomes an object that no table takes.
func (p *parser) expand(class, state, attributes *object) *object {
	o := &object{kind: altrepKind}
	if len(class.items) == 0 {
		return o
	}
	switch name := class.items[0].name; {
	case (name == "compact_intseq" || name == "compact_realseq") && state.isNumeric() && state.length == 3:
		length, first, step := state.at(0), state.at(1), state.at(2)
		if !(length >= 0 && length <= math.MaxInt32) {
			p.damaged("a sequence has the length %v", length)
			return null
		}
		o.kind, o.length, o.number = realKind, int(length), func(i int) float64 { return first + float64(i)*step }
		if name == "compact_intseq" {
			o.kind = integerKind
		}
	case strings.HasPrefix(name, "wrap_") && len(state.items) > 0:
		*o = *state.items[0]
	case name == "deferred_string" && len(state.items) > 0 && state.items[0].isNumeric():
		numbers := state.items[0]
		o.kind, o.length = stringKind, numbers.length
		o.text = func(i int) string { return asCharacter(numbers.at(i), numbers.kind) }
	}
	o.attributes = attributes
	return o
}

// asCharacter spells a number as R does by default: to 15 digits, and with an exponent where that is shorter.
func asCharacter(x float64, k kind) string {
	if math.IsNaN(x) {
		return ""
	} else if math.IsInf(x, 0) {
		return column.Format(x)
	}
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'e', 14, 64), 64)
	fixed, scientific := strconv.FormatFloat(x, 'f', -1, 64), strconv.FormatFloat(x, 'e', -1, 64)
	if k == realKind && len(scientific) < len(fixed) {
		return scientific
	}
	return fixed
}
