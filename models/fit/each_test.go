package fit

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"cogpad/internal/report"
	"cogpad/models/trial"

	"gonum.org/v1/gonum/stat"
)

func cohort(people, trials int, stimulus trial.Stimulus, model func(place int) trial.Model) []trial.Trial {
	names := trial.Numbered(people)
	return must(trial.Simulate(context.Background(), nil, trial.Design{
		Stimuli: []trial.Stimulus{stimulus}, Trials: trials, Participants: names,
		Person: func(name string, _ *rand.Rand) (trial.Model, error) { return model(slices.Index(names, name)), nil },
	}))
}

func risingAccuracy(place int) trial.Model { return chooser{0.35 + 0.06*float64(place)} }

func TestAPooledIntervalIsOverPeopleWhenTheyDiffer(t *testing.T) {
	trials := cohort(10, 200, oneOfFour, risingAccuracy)
	var shares []float64
	for own := range slices.Chunk(trials, 200) {
		shares = append(shares, float64(len(trial.Correct(own)))/200)
	}
	r, se := must(Run(t.Context(), choosing, trials)), stat.StdDev(shares, nil)/math.Sqrt(10)
	e := r.Estimate("accuracy")
	near(t, "SE", e.SE, se, 0.01*se)
	near(t, "width", e.High-e.Low, 2*2.262*se, 0.05*se)
	says(t, r, "differences between the 10 participants")
}

type heard struct {
	sync.Mutex
	steps, warnings []string
}

func (h *heard) Progress(task string, done, total int) {
	h.Lock()
	defer h.Unlock()
	h.steps = append(h.steps, fmt.Sprint(task, done, total))
}

func (h *heard) Warn(message string) { h.warnings = append(h.warnings, message) }

func TestEachSurvivesBadParticipantsAndNamesThem(t *testing.T) {
	trials := cohort(4, 80, yesOrNo, func(int) trial.Model { return person })
	for i := range trials {
		switch t := &trials[i]; t.Participant {
		case "2":
			t.Response = trial.Response{}
		case "3":
			t.Choice = map[string]string{"yes": "no", "no": "yes"}[t.Choice]
		}
	}
	h, model := new(heard), plain.With(Free("drift", 0, 10))
	people := must(Options{Starts: 1}.Each(report.With(t.Context(), h), model, trials))
	says(t, people[1].Notes, "no responses")
	says(t, people[2].Notes, "keys were swapped")
	says(t, h.warnings, `participant "3" was not fitted`)
	says(t, h.steps, "participants0 4 participants1 4 participants2 4 participants3 4 participants4 4")
	if !math.IsNaN(people[2].Values["drift"]) || !people[3].Converged || !(people[3].SE["drift"] > 0) {
		t.Errorf("%+v", people)
	}
	if alone := must(Options{Starts: 1, Workers: 1}.Each(t.Context(), model,
		trials)); fmt.Sprint(alone) != fmt.Sprint(people) {
		t.Errorf("one core gave %v, and all %v", alone, people)
	}
}

func TestEachSurvivesAPanic(t *testing.T) {
	trials := cohort(3, 20, oneOfFour, risingAccuracy)
	trials[59].Stimulus = oneOfFour.With("odd", 1)
	model := choosing
	model.Make = func(v Values) (trial.Model, error) { return touchy{knownChooser{chooser{v("accuracy")}}}, nil }
	people := must(Options{Workers: 2}.Each(t.Context(), model, trials))
	says(t, people[2].Notes, "panicked: too odd")
	near(t, "the first's accuracy", people[0].Values["accuracy"], float64(len(trial.Correct(trials[:20])))/20, 1e-3)
}

type touchy struct{ knownChooser }

func (touchy) Check(s trial.Stimulus) error {
	if s.Has("odd") {
		panic("too odd")
	}
	return nil
}

func TestRecoveryOfAShareIsTheBinomials(t *testing.T) {
	trials := cohort(10, 100, oneOfFour, risingAccuracy)
	given := must(Options{Truth: map[string]float64{"accuracy": 0.5}, Replications: 300}.Recover(t.Context(), choosing,
		trials))
	p := given.Parameters[0]
	near(t, "bias", p.Bias, 0, 0.01)
	near(t, "spread", p.Spread, 0.05, 0.006)
	near(t, "SE", p.SE, 0.05, 0.001)
	near(t, "coverage", p.Coverage, 0.945, 0.035)
	if own := must(Options{Replications: 30}.Recover(t.Context(), choosing,
		trials)); !(own.Parameters[0].Correlation > 0.9) ||
		len(own.Fits) != 30 || !math.IsNaN(p.Correlation) {
		t.Errorf("%+v", own.Parameters)
	}
	says(t, errorOf(Options{Truth: map[string]float64{"acuracy": 0.5}}.Recover(t.Context(), choosing, trials)),
		`each of ["accuracy"]`)
}

func TestConfusionOfNestedModelsIsTheAICs(t *testing.T) {
	trials := run(chooser{0.6}, 100, 1, oneOfFour)
	guessing := choosing.With(Fixed("accuracy", 0.25)).Named("guessing")
	rows := must(Options{Replications: 200, Starts: 1}.Confusion(t.Context(), trials, guessing,
		choosing.Named("knowing")))
	near(t, "guessing kept", rows[0].Chosen["guessing"], 0.843, 0.07) // P(χ² with 1 degree of freedom < 2)
	near(t, "knowing found", rows[1].Chosen["knowing"], 1, 0)
}
