package decision

import (
	"cmp"
	"math"
	"math/rand/v2"

	"cogpad/models/internal/portable"
	"cogpad/models/trial"
)

// LCA is the leaky competing accumulator. Each option has an accumulator, which starts at 0 and never falls below it.
// The first to reach the Threshold is chosen:
//
//	dxᵢ    = (inputᵢ − Leak·xᵢ − Inhibition·Σ other x)·dt + dWᵢ
//	inputᵢ = BaseDrift + Drift·(evidence for option i)
//
// With no Evidence the input is BaseDrift + Drift for the Target, and BaseDrift for the others. It has no likelihood.
// Simulation takes steps of 2 ms, and allows for what happens between them.
type LCA struct {
	Drift       float64 // per second, for each unit of evidence
	BaseDrift   float64 // per second, for every option
	Leak        float64 // per second, from −50 to 50; commonly 1 to 8
	Inhibition  float64 // per second, from 0 to 50; commonly 1 to 8
	Threshold   float64 // at least 0.2
	NonDecision float64 // in milliseconds
	MaxTime     float64 // a decision that takes more milliseconds than this is a time-out; 0 means 20,000

	Target   string   // the option that Drift favours; "" means the right answer
	Evidence Evidence // may be nil
}

const (
	lcaStep = 0.002 // seconds
	// A walk that is seen only at steps acts as a continuous one whose barriers are further out by this many of
	// a step's standard deviations, which is −ζ(½)/√(2π).
	overshoot = 0.5825971579390107
)

func (m *LCA) inputs(inputs []float64, s trial.Stimulus) ([]float64, error) {
	if err := check(
		limit{"Drift", m.Drift, -largest, largest}, limit{"BaseDrift", m.BaseDrift, -largest, largest},
		limit{"Leak", m.Leak, -50, 50}, limit{"Inhibition", m.Inhibition, 0, 50},
		limit{"Threshold", m.Threshold, 0.2, largest}, limit{"NonDecision", m.NonDecision, 0, longest},
		limit{"MaxTime", m.MaxTime, 0, 600_000},
	); err != nil {
		return nil, err
	}
	return m.Evidence.rates(inputs, s, m.Target, m.BaseDrift, m.Drift)
}

// Check reports why the model cannot answer a stimulus.
func (m LCA) Check(s trial.Stimulus) error {
	return errorOf(m.inputs(make([]float64, 0, usualOptions), s))
}

// Respond answers one trial.
func (m LCA) Respond(s trial.Stimulus, rng *rand.Rand) trial.Response {
	inputs := must(m.inputs(make([]float64, 0, usualOptions), s))
	noise := math.Sqrt(lcaStep)
	floor := float64(overshoot * noise)
	levels, total := make([]float64, 0, usualOptions), 0.0
	for range inputs {
		levels, total = append(levels, floor), total+floor
	}
	within, maxTime := portable.Uniform(rng), cmp.Or(m.MaxTime, 20_000)
	for step := 1.0; step*(1000*lcaStep) <= maxTime; step++ {
		leader, sum := 0, 0.0
		for i, x := range levels {
			rate := inputs[i] - float64(m.Leak*x) - float64(m.Inhibition*(total-x))
			x += float64(rate*lcaStep) + float64(noise*portable.Normal(rng))
			levels[i] = max(x, floor)
			if sum += levels[i]; levels[i] > levels[leader] {
				leader = i
			}
		}
		if total = sum; levels[leader] >= m.Threshold-floor {
			// Times are spread over the step, so that quantiles are smooth in the parameters.
			ms := float64((step + within - 0.5) * (1000 * lcaStep))
			return trial.Response{Choice: s.Options()[leader], RT: m.NonDecision + ms}
		}
	}
	return trial.Response{RT: m.NonDecision + maxTime}
}
