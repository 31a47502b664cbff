package table

import (
	"fmt"
	"math"
)

const longestSeq = 100_000_000

// Seq counts from one number to another, inclusive, in decimal steps:
// Seq(0.1, 0.3, 0.1) is exactly 0.1, 0.2 and 0.3. It panics if the step leads
// away from the end, or would give more than 100 million numbers.
func Seq(from, to, step float64) []float64 {
	steps := (to - from) / step
	if !(steps >= 0 && steps < longestSeq) || math.IsInf(step, 0) {
		panic(fmt.Errorf("cannot count from %v to %v in steps of %v; expected a step that gets there, "+
			"within %d million numbers", from, to, step, longestSeq/1_000_000))
	}
	scale, decimal := decimalScale(from, to, step)
	if decimal {
		from, to, step = math.Round(from*scale), math.Round(to*scale), math.Round(step*scale)
		steps = (to - from) / step
	} else {
		steps += 1e-10 // rounding must not lose the last number
	}
	values := make([]float64, int(steps)+1)
	for i := range values {
		values[i] = (from + float64(float64(i)*step)) / scale // the conversion rules out a fused multiply-add
	}
	return values
}

// decimalScale is the power of ten that makes all the numbers whole, or 1 and false.
func decimalScale(numbers ...float64) (float64, bool) {
	for scale := 1.0; scale <= 1e22; scale *= 10 {
		whole := true
		for _, x := range numbers {
			whole = whole && math.Abs(x*scale) < 1e15 && math.Round(x*scale)/scale == x
		}
		if whole {
			return scale, true
		}
	}
	return 1, false
}
