package fit

import (
	"encoding/json"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"cogpad/models/decision"
	"cogpad/models/trial"
)

// referenceTrials are one person's, as rtdists was given them: from 250 to 2,000 ms, with no record of that trimming.
func referenceTrials(t testing.TB, participant string) (trials []trial.Trial) {
	text, err := os.ReadFile("../../../shared/data/human/against_five.txt")
	if err != nil {
		t.Skip("the human data are absent")
	}
	var stimuli []trial.Stimulus
	for _, x := range []float64{1, 0, -1, -1, 0, 1} {
		stimuli = append(stimuli, trial.Choose("correct", "error").WithAnswer("correct").With("x", x))
	}
	for line := range strings.Lines(string(text)) {
		var row []int
		for field := range strings.FieldsSeq(line) {
			row = append(row, must(strconv.Atoi(field)))
		}
		if len(row) == 7 && row[0] == must(strconv.Atoi(participant)) && row[4] <= 1 && row[5] >= 250 &&
			row[5] <= 2000 {
			response := trial.Response{Choice: []string{"correct", "error"}[row[6]], RT: float64(row[5])}
			trials = append(trials, trial.Trial{Stimulus: stimuli[row[3]], Response: response})
		}
	}
	return trials
}

var (
	slopedDiffusion = Decision(decision.Diffusion{}).With(Formula("drift ~ x"))
	// slopedLBA has rtdists' parameters, in which the correct rate does not rest on the wrong one.
	slopedLBA = Model{
		Params: Decision(decision.LBA{}).With(Formula("drift ~ x"), Free("gap", 0.2, 10)).Params,
		Make: func(v Values) (trial.Model, error) {
			return decision.LBA{
				Drift: v("drift") - v("basedrift"), BaseDrift: v("basedrift"),
				StartRange: v("startrange"), Gap: v("gap"), NonDecision: v("nondecision"),
			}, nil
		},
	}
)

func TestMaximumLikelihoodsAreThoseOfRtdists(t *testing.T) {
	text, err := os.ReadFile("../../../shared/reference/fitting/likelihood_fits.json")
	if err != nil {
		t.Skip("the reference fits are absent")
	}
	type reference struct {
		LogLikelihood float64 `json:"log_likelihood"`
		Estimate, SE  map[string]float64
	}
	var people map[string]struct {
		Trials         int
		Diffusion, LBA reference
	}
	if err := json.Unmarshal(text, &people); err != nil || len(people) != 3 {
		t.Fatal(err, people)
	}
	ours := map[string][]string{
		"a": {"separation"}, "v0": {"drift", "Intercept"}, "v1": {"drift", "x"}, "t0": {"nondecision"},
		"A": {"startrange"}, "B": {"gap"}, "verror": {"basedrift"},
	}
	for name, person := range people {
		trials := referenceTrials(t, name)
		near(t, name+" trials", float64(len(trials)), float64(person.Trials), 0)
		for i, expected := range []reference{person.Diffusion, person.LBA} {
			r := must(Options{Contaminants: NoContaminants}.Run(t.Context(), []Model{slopedDiffusion, slopedLBA}[i],
				trials))
			near(t, name+" log likelihood", -r.Loss/2+float64(len(trials))*math.Log(1000), expected.LogLikelihood, 0.01)
			for theirs, value := range expected.Estimate {
				e, unit := r.Estimate(ours[theirs][0], ours[theirs][1:]...), 1.0
				if theirs == "t0" {
					unit = 1000
				}
				near(t, name+" "+theirs, e.Value/unit, value, 0.05*expected.SE[theirs])
				near(t, name+" SE of "+theirs, e.SE/unit, expected.SE[theirs], 0.03*expected.SE[theirs])
			}
			if !r.Converged || len(r.Notes) > 0 {
				t.Errorf("%v, with the notes %q", r, r.Notes)
			}
		}
	}
}

// With rtdists' own bounds, one person's reference LBA is only a local maximum, which is why slopedLBA keeps
// the gap from 0. rtdists' dLBA gives 128.1665 at the point that our search finds, against the reference's 111.61.
func TestTheSearchFindsAMaximumThatFiveStartsOfNlminbMiss(t *testing.T) {
	trials, model := referenceTrials(t, "003"), slopedLBA.With(Free("gap", 0.001, 10), Formula("drift ~ x"))
	r := must(Options{Contaminants: NoContaminants}.Run(t.Context(), model, trials))
	near(t, "log likelihood", -r.Loss/2+float64(len(trials))*math.Log(1000), 128.1665, 0.01)
	says(t, r.Notes, "gap is at its lower bound")
}

// BenchmarkDiffusion is the fit that tools/speed/rtdists.R times in R, with the default four starts and the intervals.
func BenchmarkDiffusion(b *testing.B) {
	people := [][]trial.Trial{referenceTrials(b, "003"), referenceTrials(b, "016"), referenceTrials(b, "029")}
	for name, share := range map[string]float64{"plain": NoContaminants, "default": 0} {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				r := must(Options{Contaminants: share, Workers: 1}.Run(b.Context(), slopedDiffusion, people[i%3]))
				b.ReportMetric(float64(r.Evaluations), "evaluations")
			}
		})
	}
}
