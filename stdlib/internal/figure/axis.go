package figure

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// An Axis maps values to positions. One with Levels puts level i at the value i.
type Axis struct {
	Label    string
	Min, Max float64 // at the left or bottom, and at the right or top
	Log      bool
	Whole    bool      // whether ticks must be whole numbers
	Values   []float64 // if set, the few values that the data take, which make the best ticks
	Levels   []string
}

// Share is how far along the axis a value lies, from 0 to 1 if it is within it.
func (a Axis) Share(x float64) float64 {
	if !a.Log {
		return (x - a.Min) / (a.Max - a.Min)
	}
	if x <= 0 {
		return -1
	}
	return (math.Log(x) - math.Log(a.Min)) / (math.Log(a.Max) - math.Log(a.Min))
}

// Holds reports whether a value lies within the axis.
func (a Axis) Holds(x float64) bool {
	const slack = 1e-9
	share := a.Share(x)
	return share >= -slack && share <= 1+slack
}

// A Tick is a labelled value.
type Tick struct {
	Value float64
	Label string
}

// Ticks returns every level, or else round values, at most so many where that is possible.
func (a Axis) Ticks(most int) []Tick {
	if a.Levels != nil {
		ticks := make([]Tick, len(a.Levels))
		for i, level := range a.Levels {
			ticks[i] = Tick{float64(i), level}
		}
		return ticks
	}
	most = max(most, 2)
	low, high := min(a.Min, a.Max), max(a.Min, a.Max)
	var values []float64
	switch {
	case len(a.Values) > 0 && len(a.Values) <= most+3:
		values = a.Values
	case a.Log && high/low >= 8:
		values = logValues(low, high, most)
	default:
		values = roundValues(low, high, most, a.Whole)
	}
	labels := Spell(values, !a.Log)
	var ticks []Tick
	for i, value := range values {
		if a.Holds(value) {
			ticks = append(ticks, Tick{value, labels[i]})
		}
	}
	return ticks
}

// RoundStep is the least of 1, 2 and 5 times a power of ten that is at least x.
func RoundStep(x float64) float64 {
	exponent := int(math.Floor(math.Log10(x)))
	for _, m := range []float64{1, 2, 5} {
		if step := m * math.Pow10(exponent); step >= x*(1-1e-9) {
			return step
		}
	}
	return math.Pow10(exponent + 1)
}

// Tidy removes the last digits of x, which arithmetic on decimals leaves behind.
func Tidy(x float64) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'e', 13, 64), 64)
	if x == 0 {
		return 0 // and not -0
	}
	return x
}

func roundValues(low, high float64, most int, whole bool) []float64 {
	var finer []float64
	step := RoundStep((high - low) / float64(most+1))
	if whole {
		step = max(step, 1)
	}
	for ; ; step = RoundStep(step * 1.5) {
		var values []float64
		first := math.Ceil(low/step - 1e-9)
		for i := 0.0; i <= math.Floor(high/step+1e-9)-first; i++ {
			values = append(values, Tidy((first+i)*step))
		}
		if len(values) < 2 && finer != nil {
			return finer
		}
		if len(values) <= most {
			return values
		}
		finer = values
	}
}

func logValues(low, high float64, most int) []float64 {
	first, last := int(math.Floor(math.Log10(low))), int(math.Ceil(math.Log10(high)))
	within := func(every int, multiples ...float64) (values []float64) {
		for exponent := first; exponent <= last; exponent++ {
			for _, m := range multiples {
				if x := Tidy(m * math.Pow10(exponent)); exponent%every == 0 && x >= low*(1-1e-9) && x <= high*(1+1e-9) {
					values = append(values, x)
				}
			}
		}
		return values
	}
	for _, multiples := range [][]float64{{1, 2, 5}, {1, 3}} {
		if values := within(1, multiples...); len(values) <= most || len(multiples) == 2 && len(within(1, 1)) < 2 {
			return values
		}
	}
	for every := 1; ; every++ {
		if values := within(every, 1); len(values) <= most {
			return values
		}
	}
}

// Spell writes numbers exactly, with a true minus sign, and if aligned with the same decimal places.
func Spell(values []float64, aligned bool) []string {
	places, largest := 0, 0.0
	for _, x := range values {
		_, fraction, _ := strings.Cut(strconv.FormatFloat(x, 'f', -1, 64), ".")
		places, largest = max(places, len(fraction)), max(largest, math.Abs(x))
	}
	extreme := func(x float64) bool { return x != 0 && math.Abs(x) < 1e-4 || math.Abs(x) >= 1e7 }
	exponents := extreme(largest)
	if !aligned {
		places, exponents = -1, slices.ContainsFunc(values, extreme)
	}
	labels := make([]string, len(values))
	for i, x := range values {
		switch {
		case exponents && x == 0:
			labels[i] = "0"
		case exponents:
			mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(x, 'e', -1, 64), "e")
			power, _ := strconv.Atoi(exponent)
			labels[i] = mantissa + "e" + strconv.Itoa(power)
		default:
			labels[i] = strconv.FormatFloat(x, 'f', places, 64)
		}
		labels[i] = strings.ReplaceAll(labels[i], "-", "−")
	}
	return labels
}

// Round writes about three digits of x, with the decimal places that suit numbers as large as largest.
func Round(x, largest float64, whole bool) string {
	if largest != 0 && (largest < 1e-3 || largest >= 1e7) {
		return strings.ReplaceAll(strconv.FormatFloat(x, 'g', 3, 64), "-", "−")
	}
	places := 0
	if !whole && largest != 0 {
		places = max(2-int(math.Floor(math.Log10(largest))), 0)
		if largest >= 0.1 {
			places = min(places, 2)
		}
	}
	text := strconv.FormatFloat(Tidy(x), 'f', places, 64)
	if strings.Trim(text, "-0.") == "" {
		text = strings.TrimPrefix(text, "-")
	}
	return strings.ReplaceAll(text, "-", "−")
}
