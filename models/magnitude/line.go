package magnitude

import (
	"fmt"
	"math"
)

const maxUnits = 10_000

// A Line is a row of units that stand for From, From+Step, and so on up to To.
// Its methods give the codes over that range, and panic if it is malformed.
type Line struct {
	From, To float64 // the numbers of the first and the last unit
	Step     float64 // the gap between neighbouring units; 0 means 1
}

func upTo(largest int) Line { return Line{From: 1, To: float64(largest)} }

// Thermometer is the numerosity code of Zorzi and Butterworth (1999): of
// largest units, the first n are 1. It represents 0 to largest.
func Thermometer(largest int) Encoding { return upTo(largest).Thermometer() }

// Bar is the code of McCloskey and Lindemann in Figure 1 of Zorzi and
// Butterworth (1999): unit n is 1 and its two neighbours are 0.5. The paper
// says only "lesser"; 0.5 is our reading. It represents 1 to largest.
func Bar(largest int) Encoding { return upTo(largest).Bar() }

// OneHot sets unit n to 1 and the rest to 0. It represents 1 to largest.
func OneHot(largest int) Encoding { return upTo(largest).OneHot() }

// Place sets unit i to exp(−|i − n|): a linear line with constant variability.
// It represents 1 to largest, fractions too.
func Place(largest int) Encoding { return upTo(largest).Place() }

// Logarithmic is a compressed number line: unit i is a Gaussian of
// ln i − ln n whose standard deviation is width, commonly 0.25.
// It represents 1 to largest, fractions too.
func Logarithmic(largest int, width float64) Encoding { return upTo(largest).Logarithmic(width) }

// Scalar is a linear line with scalar variability: unit i is a Gaussian of
// i − n whose standard deviation is weber·n, with weber commonly 0.25.
// It represents 1 to largest, fractions too.
func Scalar(largest int, weber float64) Encoding { return upTo(largest).Scalar(weber) }

// Numbers lists the number that each unit stands for.
func (l Line) Numbers() []float64 {
	gaps := (l.To - l.From) / l.step()
	switch {
	case !(gaps >= 0 && l.step() > 0) || math.IsInf(l.Step, 0):
		panic(fmt.Errorf("a code cannot run from %v to %v in steps of %v; "+
			"expected a rising range and a positive step", l.From, l.To, l.step()))
	case gaps >= maxUnits:
		panic(fmt.Errorf("a code from %v to %v would have %.0f units; the limit is %d, "+
			"so use a magnitude.Line with a larger Step", l.From, l.To, gaps+1, maxUnits))
	case !nearlyWhole(gaps):
		panic(fmt.Errorf("steps of %v from %v do not land on %v", l.step(), l.From, l.To))
	}
	numbers := make([]float64, int(math.Round(gaps))+1)
	for i := range numbers {
		numbers[i] = l.From + float64(float64(i)*l.step())
	}
	return numbers
}

func (l Line) step() float64 {
	if l.Step == 0 {
		return 1
	}
	return l.Step
}

// slack forgives the rounding of decimal steps such as 0.1.
const slack = 1e-9

func nearlyWhole(x float64) bool { return math.Abs(x-math.Round(x)) <= slack }

// Thermometer sets to 1 every unit whose number is at most n. One step below
// From is represented too, by no active unit.
func (l Line) Thermometer() Encoding {
	return l.discrete("thermometer", -1, func(distance int) float64 {
		if distance <= 0 {
			return 1
		}
		return 0
	})
}

// Bar sets n's unit to 1 and its two neighbours to 0.5.
func (l Line) Bar() Encoding {
	return l.discrete("bar", 0, func(distance int) float64 { return max(0, 1-math.Abs(float64(distance))/2) })
}

// OneHot sets n's unit to 1 and the rest to 0.
func (l Line) OneHot() Encoding {
	return l.discrete("one-hot", 0, func(distance int) float64 { return max(0, 1-math.Abs(float64(distance))) })
}

// Place sets each unit to exp(−d), where d is its distance from n in steps.
func (l Line) Place() Encoding {
	return l.tuned("place", func(unit, n float64) float64 { return math.Exp(-math.Abs(unit-n) / l.step()) })
}

// Logarithmic sets the unit for i to exp(−(ln i − ln n)² / (2·width²)).
// From must be above 0.
func (l Line) Logarithmic(width float64) Encoding {
	l.requirePositive("logarithmic", "width", width)
	return l.tuned("logarithmic", func(unit, n float64) float64 { return gaussian(math.Log(unit/n) / width) })
}

// Scalar sets the unit for i to exp(−(i − n)² / (2·(weber·n)²)).
// From must be above 0.
func (l Line) Scalar(weber float64) Encoding {
	l.requirePositive("scalar", "Weber fraction", weber)
	return l.tuned("scalar", func(unit, n float64) float64 { return gaussian((unit - n) / (weber * n)) })
}

func gaussian(z float64) float64 { return math.Exp(-z * z / 2) }

func (l Line) requirePositive(code, name string, value float64) {
	if !(value > 0) || math.IsInf(value, 0) {
		panic(fmt.Errorf("the %s of a %s code is %v; expected a number above 0, such as 0.25", name, code, value))
	}
	if !(l.From > 0) {
		panic(fmt.Errorf("a %s code cannot start at %v; expected a From above 0", code, l.From))
	}
}

// discrete makes a code for the numbers that fall on a unit, from the unit at
// index lowest. activity takes a unit's signed distance from n's.
func (l Line) discrete(name string, lowest int, activity func(distance int) float64) Encoding {
	size := len(l.Numbers())
	return func(n float64) []float64 {
		position := (n - l.From) / l.step()
		if !nearlyWhole(position) || position < float64(lowest)-slack || position > float64(size-1)+slack {
			refuse("this %s code cannot represent %v: it holds %.10g to %v in steps of %v", name, n,
				l.From+float64(lowest)*l.step(), l.To, l.step())
		}
		units := make([]float64, size)
		for i := range units {
			units[i] = activity(i - int(math.Round(position)))
		}
		return units
	}
}

// tuned makes a code for any number in the line's range.
func (l Line) tuned(name string, activity func(unit, n float64) float64) Encoding {
	numbers := l.Numbers()
	return func(n float64) []float64 {
		if margin := slack * l.step(); !(n >= l.From-margin && n <= l.To+margin) {
			refuse("this %s code cannot represent %v: it holds %v to %v", name, n, l.From, l.To)
		}
		units := make([]float64, len(numbers))
		for i, unit := range numbers {
			units[i] = activity(unit, n)
		}
		return units
	}
}
