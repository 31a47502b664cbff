package fit

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"cogpad/models/compare"
	"cogpad/models/decision"
	"cogpad/models/trial"
)

// TestDigitsAreTheSameOnEveryProcessor holds a digest of every digit of some fits, the same on amd64 and arm64.
// A change to the search changes it; check the new one on both.
func TestDigitsAreTheSameOnEveryProcessor(t *testing.T) {
	people := cohort(2, 60, yesOrNo, func(int) trial.Model { return person })
	people[0].RT = 150
	pairs := must(compare.Simulate(t.Context(), logDiffusion,
		compare.Design{Pairs: few, Trials: 10, Participants: compare.Numbered(2)}))
	wald := Decision(decision.ShiftedWald{}).With(Fixed("errorrate", 0.1), Fixed("shift", 250))
	wald.Clock = Mapped
	for expected, individuals := range map[string][]Individual{
		"9a02e5ac": must(once.Each(t.Context(), plain, people)),
		"432e4151": must(once.Each(t.Context(), Diffusion(compare.Log), pairs)),
		"7f8169c5": must(Options{Target: MeanRT}.Each(t.Context(), Welford(), pairs)),
		"38943eb2": must(Options{Starts: 1, Trials: 100}.Each(t.Context(), wald.With(Fixed("threshold", 1)), people)),
	} {
		text := fmt.Sprint(individuals)
		if got := fmt.Sprintf("%.4x", sha256.Sum256([]byte(text))); got != expected {
			t.Errorf("got the digest %s, expected %s, of %s", got, expected, text)
		}
	}
}
