package fit_test

import (
	"context"
	"fmt"

	"cogpad/models/decision"
	"cogpad/models/fit"
	"cogpad/models/trial"
)

// A cue speeds the gathering of evidence, and the fit finds by how much.
func Example() {
	ctx, task := context.Background(), trial.Choose("present", "absent").WithAnswer("present")
	trials, err := trial.Simulate(ctx, nil, trial.Design{
		Stimuli: []trial.Stimulus{task}, Trials: 200,
		Conditions: []trial.Condition{
			{Name: "neutral", Model: decision.Diffusion{Drift: 1, Separation: 1.4, NonDecision: 300}},
			{Name: "valid", Model: decision.Diffusion{Drift: 2, Separation: 1.4, NonDecision: 300}},
		},
	})
	if err != nil {
		panic(err)
	}
	result, err := fit.Run(ctx, fit.Decision(decision.Diffusion{}).With(fit.Formula("drift ~ Condition")), trials)
	if err != nil {
		panic(err)
	}
	gain := result.Estimate("drift", "Condition=valid")
	fmt.Printf("%.1f [%.1f, %.1f], by %v\n", gain.Value, gain.Low, gain.High, result.Target)
	// Output: 1.2 [0.8, 1.5], by likelihood
}
