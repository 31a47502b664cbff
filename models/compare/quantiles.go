package compare

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"cogpad/models/internal/bulk"
	"cogpad/models/internal/tally"
)

// A Grouping says how Quantiles divides the trials of each condition.
type Grouping int

// The groupings.
const (
	Overall        Grouping = iota // one group
	PerSplit                       // a group for each distance between the numbers
	PerPair                        // a group for each unordered pair
	PerParticipant                 // a group for each participant
)

// String gives "overall", "per split", "per pair" or "per participant".
func (g Grouping) String() string {
	return nameOf(g, "overall", "per split", "per pair", "per participant")
}

// A Quantile is the time by which a share of a group's responses were made.
type Quantile struct {
	Condition string  // may be empty
	Group     string  // the split, the pair or the participant; empty for Overall
	P         float64 // the share
	RT        float64 // NaN if every trial timed out
	Responses int     // how many times it rests on, errors included
	Timeouts  int     // trials that have no time, and are left out
}

// Quantiles returns quantiles of the response times in each condition and
// group, interpolated as R and NumPy do by default. With no shares it gives
// those at 0.1, 0.3, 0.5, 0.7 and 0.9. Pass Correct(trials) to leave errors out.
func Quantiles(trials []Trial, by Grouping, shares ...float64) ([]Quantile, error) {
	if by < Overall || by > PerParticipant {
		return nil, fmt.Errorf("the grouping is %d; expected compare.Overall, PerSplit, PerPair or PerParticipant",
			int(by))
	}
	if len(trials) == 0 {
		return nil, errors.New("there are no trials to take quantiles of")
	}
	if len(shares) == 0 {
		shares = []float64{0.1, 0.3, 0.5, 0.7, 0.9}
	}
	for _, p := range shares {
		if !(p >= 0 && p <= 1) {
			return nil, fmt.Errorf("a quantile's share is %v; expected 0 to 1, such as 0.5 for the median", p)
		}
	}
	type sample struct {
		times    []float64
		timeouts int
	}
	var g tally.Groups[label, sample]
	conditions, participants := tally.Ranks{}, tally.Ranks{}
	for i, t := range trials {
		if err := t.check(); err != nil {
			return nil, fmt.Errorf("trials[%d]: %w", i, err)
		}
		if err := bulk.Interrupted(i); err != nil {
			return nil, err
		}
		key := by.key(t)
		conditions.Of(key.condition)
		participants.Of(key.participant)
		if s := g.Of(key); t.Choice == None {
			s.timeouts++
		} else {
			s.times = append(s.times, t.RT)
		}
	}
	var rows []Quantile
	for _, key := range slices.SortedFunc(slices.Values(g.Keys), func(a, b label) int {
		return cmp.Or(conditions[a.condition]-conditions[b.condition],
			participants[a.participant]-participants[b.participant], a.pair.compare(b.pair))
	}) {
		s := g.Of(key)
		if err := bulk.Sort(s.times); err != nil {
			return nil, err
		}
		for _, p := range shares {
			rows = append(rows, Quantile{key.condition, by.name(key), p, quantile(s.times, p), len(s.times),
				s.timeouts})
		}
	}
	return rows, nil
}

func (g Grouping) key(t Trial) label {
	key := label{condition: t.Condition}
	switch g {
	case PerSplit:
		key.pair.Right = roundedLevel(t.larger() - t.smaller())
	case PerPair:
		key.pair = t.ascending()
	case PerParticipant:
		key.participant = t.Participant
	}
	return key
}

func (g Grouping) name(key label) string {
	switch g {
	case PerSplit:
		return fmt.Sprint(key.pair.Right)
	case PerPair:
		return key.pair.words()
	}
	return key.participant
}

// quantile is R's type 7, which gonum lacks.
func quantile(sorted []float64, p float64) float64 {
	if len(sorted) == 0 {
		return math.NaN()
	}
	whole, fraction := math.Modf(p * float64(len(sorted)-1))
	below, above := sorted[int(whole)], sorted[min(int(whole)+1, len(sorted)-1)]
	return below + fraction*(above-below)
}
