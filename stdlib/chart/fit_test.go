package chart

import (
	"slices"
	"testing"

	"cogpad/models/decision"
	"cogpad/models/fit"
	tasks "cogpad/models/trial"
)

func TestAFitHasAPanelOfSharesAndOneOfTimesForEachResponseAndGroup(t *testing.T) {
	task := tasks.Choose("yes", "no").WithAnswer("yes")
	stimuli := tasks.Cross(task, tasks.Levels("ease", 1, 2, 3), tasks.Levels("cue", "valid", "none"))
	person := decision.Diffusion{Drift: 0.8, Separation: 1.2, NonDecision: 300}
	trials, err := tasks.Simulate(t.Context(), person, tasks.Design{Stimuli: stimuli, Trials: 20})
	if err != nil {
		t.Fatal(err)
	}
	result, err := fit.Options{Starts: 1}.Run(t.Context(), fit.Decision(person), trials)
	if err != nil {
		t.Fatal(err)
	}
	c := Fit(result, "ease", "cue")
	var titles []string
	for _, part := range c.parts {
		titles = append(titles, part.title)
	}
	expected := []string{"", "correct, none", "correct, valid", "error, none", "error, valid"}
	if err := c.Err(); err != nil || !slices.Equal(titles, expected) {
		t.Errorf("got the panels %q and %v, expected %q", titles, err, expected)
	}
	if Fit(result, "eaze").Err() == nil || Fit(fit.Result{}).Err() == nil {
		t.Error("an unknown covariate, or an empty result, was drawn")
	}
}
