package table

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"cogpad/stdlib/internal/column"
)

// A Trimming is what is left of a table without its outliers, and an account of them.
// Charts and Save take it for its Kept rows.
type Trimming struct {
	// Kept and Removed are the rows, in their order. Those with a missing value are kept.
	Kept, Removed *Table
	// Cutoffs has a row for each participant in each condition: N, the lowest and highest
	// value allowed (Low, High), and how many were Below and Above them.
	Cutoffs *Table
	// Below and Above count the rows removed on each side, and Missing those that could not be judged.
	Below, Above, Missing int
	// Report is a sentence for a paper's method.
	Report string
}

// Summary is how a Trimming is shown.
func (t Trimming) Summary() (tables []any, lines []string) { return []any{t.Kept}, []string{t.Report} }

// TrimSD removes the rows that lie more than limit standard deviations from the
// participant's own mean, in each condition if by names any:
//
//	kept := Must(t.TrimSD("rt", 2.5, "participant", "congruency")).Kept
//
// It trims once, and does not repeat on what is left. For the participant, ""
// takes the column that plainly names them, or else all rows as one person's.
func (t *Table) TrimSD(name string, limit float64, participant string, by ...string) (Trimming, error) {
	return t.trim(name, participant, by, yardstick{limit, "SD", "mean", meanAndSD})
}

// TrimMAD is TrimSD by the median and the median absolute deviation, which the
// outliers themselves hardly move. The deviation is multiplied by 1.4826, as in
// R's mad, so that it equals the SD of normal data. Where it is zero, since most
// of a person's values are equal, nothing is removed and the report says so.
func (t *Table) TrimMAD(name string, limit float64, participant string, by ...string) (Trimming, error) {
	return t.trim(name, participant, by, yardstick{limit, "MAD", "median", medianAndMAD})
}

// A yardstick says how far from the centre of a person's values an outlier lies.
type yardstick struct {
	limit        float64
	unit, centre string
	measure      func(sorted []float64) (centre, spread float64)
}

func medianAndMAD(sorted []float64) (centre, spread float64) {
	centre = median(sorted)
	deviations := Map(sorted, func(x float64) float64 { return math.Abs(x - centre) })
	slices.Sort(deviations)
	return centre, 1.4826 * median(deviations)
}

func (t *Table) trim(name, who string, by []string, y yardstick) (Trimming, error) {
	if !(y.limit > 0) || math.IsInf(y.limit, 0) {
		return Trimming{}, fmt.Errorf("cannot trim at %v %s; expected a limit above 0, such as 2.5", y.limit, y.unit)
	}
	b, err := t.breakDown(name, who, by)
	if err != nil {
		return Trimming{}, err
	}
	result, outlying := Trimming{Missing: t.Len()}, make([]bool, t.Len())
	var firsts []int32
	var counts, lows, highs, belows, aboves []float64
	flat := 0
	for _, p := range slices.Concat(b.conditions...) {
		centre, spread := y.measure(b.sortedValuesOf(p.rows))
		if !(spread > 0) {
			spread, flat = math.NaN(), flat+1
		}
		reach := float64(y.limit * spread) // the conversion rules out a fused multiply-add
		low, high, below, above := centre-reach, centre+reach, 0, 0
		for _, row := range p.rows {
			if x := b.values[row]; x < low {
				outlying[row], below = true, below+1
			} else if x > high {
				outlying[row], above = true, above+1
			}
		}
		result.Below, result.Above, result.Missing = result.Below+below, result.Above+above, result.Missing-len(p.rows)
		firsts, counts = append(firsts, p.rows[0]), append(counts, float64(len(p.rows)))
		lows, highs = append(lows, low), append(highs, high)
		belows, aboves = append(belows, float64(below)), append(aboves, float64(above))
	}
	var kept, removed []int32
	for row, out := range outlying {
		if out {
			removed = append(removed, int32(row))
		} else {
			kept = append(kept, int32(row))
		}
	}
	result.Kept, result.Removed = t.keep(kept), t.keep(removed)
	result.Report = y.report(result, t.Len()-result.Missing, flat, b)
	conditions, _ := t.named(by) // breakDown found them
	result.Cutoffs, err = assemble(append(column.Take(slices.Concat(b.who, conditions), firsts),
		column.OfNumbers("N", counts), column.OfNumbers("Low", lows), column.OfNumbers("High", highs),
		column.OfNumbers("Below", belows), column.OfNumbers("Above", aboves)))
	return result, err
}

func (y yardstick) report(t Trimming, judged, flat int, b breakdown) string {
	from := "the " + y.centre
	if b.who != nil {
		from = "the participant's " + y.centre
	}
	if len(b.keys) > 0 {
		from += " for that " + strings.Join(Map(b.keys, func(c column.Column) string { return c.Name }), " and ")
	}
	removed := t.Below + t.Above
	text := fmt.Sprintf("Removed %d of %s (%.1f%%) that lay more than %v %s from %s: %d below and %d above.",
		removed, column.Counted(judged, "trial"), 100*float64(removed)/float64(max(judged, 1)), y.limit, y.unit, from,
		t.Below, t.Above)
	if t.Missing > 0 {
		text += fmt.Sprintf(" Kept %s with a missing value.", column.Counted(t.Missing, "other"))
	}
	if flat > 0 {
		text += fmt.Sprintf(" Left %s untrimmed, for having no %s above zero.", column.Counted(flat, "cell"), y.unit)
	}
	return text
}
