package show

import (
	"math"
	"strconv"
	"strings"

	"cogpad/stdlib/internal/digest"
)

const (
	loneDigits   = 6 // significant digits of a number by itself
	columnDigits = 4 // and of each number in a column
	// trustedDigits are those on which processors agree. The rest are dropped
	// before anything else is decided, so that 0.1+0.2 counts as exactly 0.3.
	trustedDigits = 12
	leastFixed    = 1e-4
	mostFixed     = 1e15
)

// A decimal is a number cut to its trusted digits.
type decimal struct {
	value    float64
	exponent int // of its first digit
	digits   int // without trailing zeros
}

func decimalOf(x float64) decimal {
	precision := trustedDigits - 1
	if size := math.Abs(x); size >= 1e11 && size < mostFixed {
		precision = 14
	}
	text := strconv.FormatFloat(x, 'e', precision, 64)
	mantissa, exponent, finite := strings.Cut(text, "e")
	if !finite {
		return decimal{value: x}
	}
	var d decimal
	d.value, _ = strconv.ParseFloat(text, 64)
	d.exponent, _ = strconv.Atoi(exponent)
	d.digits = len(strings.TrimRight(strings.TrimPrefix(mantissa, "-"), "0")) - 1
	if x == 0 {
		d.value = 0 // not -0, whose sign is an accident of rounding
	}
	return d
}

func (d decimal) finite() bool { return d.digits > 0 }

// exactPlaces is the number of decimal places that shows d in full.
func (d decimal) exactPlaces() int { return max(d.digits-1-d.exponent, 0) }

// places is the number of decimal places that shows so many digits of d. Only
// a whole number gets none.
func (d decimal) places(digits int) int { return min(d.exactPlaces(), max(digits-1-d.exponent, 1)) }

func (d decimal) fixed(places int) string { return strconv.FormatFloat(d.value, 'f', places, 64) }

func (d decimal) scientific(digits int) string {
	return strconv.FormatFloat(d.value, 'e', min(digits, d.digits)-1, 64)
}

// lone writes a number by itself. A rounded one keeps its trailing zeros, so
// that 0.9999999 reads 1.000000 and never 1.
func lone(x float64) string {
	d := decimalOf(x)
	if size := math.Abs(d.value); d.finite() && size != 0 && (size < leastFixed || size >= mostFixed) {
		return d.scientific(loneDigits)
	}
	return d.fixed(d.places(loneDigits))
}

// widen gives a float32 the value that its shortest spelling has.
func widen(x float64) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', -1, 32), 64)
	return x
}

func largestOf(xs []float64) (largest float64) {
	for _, x := range xs {
		if size := math.Abs(x); size > largest && !math.IsInf(x, 0) {
			largest = size
		}
	}
	return largest
}

// nearZero stands for a number that is negligible beside its neighbours. Saved
// files hold a plain zero, since another processor may get exactly that.
func (p *printer) nearZero(zero string) string {
	if p.canonical {
		return zero
	}
	return "≈0"
}

// among writes one number of a list.
func (p *printer) among(x, largest float64) string {
	if x != 0 && digest.Negligible(x, largest) {
		return p.nearZero("0")
	}
	return lone(x)
}

// aligned writes numbers with the same decimal places. Probabilities are
// meaningful however small, so none of those counts as a rounding error.
func (p *printer) aligned(xs []float64, probabilities bool) []string {
	largest := largestOf(xs)
	if probabilities {
		largest = 0
	}
	ds := make([]decimal, len(xs))
	for i, x := range xs {
		if digest.Negligible(x, largest) {
			x = 0
		}
		ds[i] = decimalOf(x)
	}
	places, fixed := commonPlaces(ds)
	texts := make([]string, len(xs))
	for i, d := range ds {
		switch size := math.Abs(d.value); {
		case size == 0 && xs[i] != 0:
			texts[i] = p.nearZero(d.fixed(places))
		case size == 0 || !d.finite():
			texts[i] = d.fixed(places)
		case !fixed || size >= mostFixed || d.exponent < -places:
			texts[i] = d.scientific(columnDigits)
		default:
			texts[i] = d.fixed(places)
		}
	}
	return texts
}

// commonPlaces chooses a column's decimal places: enough for four digits of
// each number, but at most six of the largest, and enough to tell the largest
// from the smallest. It reports false if no number suits fixed notation.
func commonPlaces(ds []decimal) (places int, fixed bool) {
	var exact, wanted int
	top, low, high := math.MinInt, math.Inf(1), math.Inf(-1)
	for _, d := range ds {
		if size := math.Abs(d.value); d.finite() && size >= leastFixed && size < mostFixed {
			exact, wanted = max(exact, d.exactPlaces()), max(wanted, d.places(columnDigits))
			top, low, high = max(top, d.exponent), min(low, d.value), max(high, d.value)
		}
	}
	if top == math.MinInt {
		return 0, false
	}
	most := max(loneDigits-1-top, 1)
	if exact <= most {
		return exact, true
	}
	places = min(wanted, most)
	if high > low {
		places = max(places, min(exact, 1-decimalOf(float64(float32(high-low))).exponent))
	}
	return places, true
}
