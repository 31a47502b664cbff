package bayes_test

import (
	"bufio"
	"encoding/csv"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"cogpad/models/bayes"
	"cogpad/models/decision"
	"cogpad/models/fit"
	"cogpad/models/trial"
)

var studies = flag.Int("studies", 12, "simulated studies for the test of calibration")

// If the truth is drawn from the prior and the sampler is right, its rank among the posterior's draws is uniform.
func TestCalibration(t *testing.T) {
	const people, trialsEach, bins = 4, 5, 4
	options := exact
	options.ESS, options.Priors = 100,
		[]bayes.Prior{bayes.Normal("mean", 1000, 50, 30), bayes.LogNormal("sd", 3.5, 0.2, 0.15)}
	model := normalModel.With(fit.Free("sd", 1, 900))
	counts := map[string]*[bins]float64{}
	for i := range *studies {
		rng := rand.New(rand.NewPCG(uint64(i), 7))
		truth := map[string]float64{
			"mean": 1000 + 50*rng.NormFloat64(), "sd(mean)": 30 * math.Abs(rng.NormFloat64()),
			"log(sd)": 3.5 + 0.2*rng.NormFloat64(), "sd(log(sd))": 0.15 * math.Abs(rng.NormFloat64()),
		}
		var trials []trial.Trial
		for j := range people {
			person := normalTime{truth["mean"] + truth["sd(mean)"]*rng.NormFloat64(),
				math.Exp(truth["log(sd)"] + truth["sd(log(sd))"]*rng.NormFloat64())}
			if j == 0 {
				truth["mean[0]"], truth["sd[0]"] = person.mean, person.sd
			}
			for range trialsEach {
				s := trial.Choose("go")
				trials = append(trials, trial.Trial{
					Participant: fmt.Sprint(j), Stimulus: s, Response: person.Respond(s, rng),
				})
			}
		}
		options.Seed = i
		draws := must(options.Run(t.Context(), model, trials)).Draws()
		for name, value := range truth {
			below := 0
			for _, d := range draws {
				if d.Value(name) < value {
					below++
				}
			}
			if counts[name] == nil {
				counts[name] = new([bins]float64)
			}
			counts[name][below*bins/(len(draws)+1)]++
		}
	}
	for name, ranks := range counts {
		var chi2 float64
		for _, count := range ranks {
			chi2 += math.Pow(count-float64(*studies)/bins, 2) / (float64(*studies) / bins)
		}
		p := distuv.ChiSquared{K: bins - 1}.Survival(chi2)
		if t.Logf("%s: ranks by quarter %v, p = %.3f", name, *ranks, p); p < 0.001 {
			t.Errorf("the ranks of %s are not uniform", name)
		}
	}
}

// againstFive returns the trials of 250 to 2,000 ms of the first so many people, with x = |digit − 5| − 2.
func againstFive(t testing.TB, people int) (trials []trial.Trial) {
	file, err := os.Open("../../../shared/data/human/against_five.txt")
	if err != nil {
		t.Skip("../shared is absent")
	}
	defer file.Close()
	var stimuli []trial.Stimulus
	for _, x := range []float64{1, 0, -1, -1, 0, 1} {
		stimuli = append(stimuli, trial.Choose("correct", "error").WithAnswer("correct").With("x", x))
	}
	for lines := bufio.NewScanner(file); lines.Scan(); {
		var id, block, number, stimulus, response, rt, wrong float64
		fmt.Sscan(lines.Text(), &id, &block, &number, &stimulus, &response, &rt, &wrong)
		if int(id) < people && rt >= 250 && rt <= 2000 && (response == 0 || response == 1) {
			trials = append(trials, trial.Trial{
				Participant: fmt.Sprint(id + 1), Stimulus: stimuli[int(stimulus)],
				Response: trial.Response{Choice: []string{"correct", "error"}[int(wrong)], RT: rt},
			})
		}
	}
	return trials
}

type lognormal struct{ a, b, sigma, shift, logHeight float64 }

func (m lognormal) Respond(s trial.Stimulus, rng *rand.Rand) trial.Response {
	return trial.Response{
		Choice: "correct", RT: 1000 * (m.shift + math.Exp(m.a+m.b*s.Number("x")+m.sigma*rng.NormFloat64())),
	}
}

func (m lognormal) LogLikelihood(t trial.Trial) float64 {
	if t.RT <= 1000*m.shift {
		return math.Inf(-1)
	}
	y := math.Log(t.RT/1000 - m.shift)
	z := (y - m.a - m.b*t.Number("x")) / m.sigma
	return m.logHeight - y - z*z/2
}

func TestAgreesWithJAGS(t *testing.T) {
	trials := slices.DeleteFunc(againstFive(t, 12), func(t trial.Trial) bool { return !t.Correct() })
	model := fit.Model{
		Params: []fit.Param{fit.Free("a", -20, 20), fit.Free("b", -20, 20), fit.Free("sigma", 1e-4, 100),
			fit.Free("shift", 0, 2)},
		Make: func(v fit.Values) (trial.Model, error) {
			return lognormal{v("a"), v("b"), v("sigma"), v("shift"),
				-math.Log(1000 * v("sigma") * math.Sqrt(2*math.Pi))}, nil
		},
	}
	options := exact
	options.Priors = []bayes.Prior{
		bayes.Normal("a", -1, 1, 0.5), bayes.Normal("b", 0, 0.5, 0.1), bayes.LogNormal("sigma", -1, 1, 0.5),
		bayes.Apart("shift"),
	}
	result := must(options.Run(t.Context(), model, trials))
	file := must(os.Open("../../../shared/reference/fitting/hierarchical_lognormal.csv"))
	defer file.Close()
	ours := map[string]string{"mu_a": "a", "mu_b": "b", "mu_s": "log(sigma)", "sd_a": "sd(a)", "sd_b": "sd(b)",
		"sd_s": "sd(log(sigma))"}
	for _, row := range must(csv.NewReader(file).ReadAll())[1:] {
		name, tolerance := row[0], 0.15
		if name[:2] == "sd" || name[:2] == "sh" {
			tolerance = 0.3
		}
		if ours[name] != "" {
			name = ours[name]
		}
		mean, sd := must(strconv.ParseFloat(row[1], 64)), must(strconv.ParseFloat(row[2], 64))
		if e := result.Estimate(name); !(math.Abs(e.Mean-mean) < 0.2*sd && math.Abs(e.SD/sd-1) < tolerance) {
			t.Errorf("got %+v, want %v with an SD of %v", e, mean, sd)
		}
	}
	t.Logf("%d trials, %d steps", len(trials), result.Steps)
}

// BenchmarkDiffusion fits all 54 people with the default options.
func BenchmarkDiffusion(b *testing.B) {
	trials := must(trial.Trim(againstFive(b, 54), trial.Window{MinRT: 250, MaxRT: 2000}))
	for b.Loop() {
		result := must(bayes.Run(b.Context(),
			fit.Decision(decision.Diffusion{}).With(fit.Formula("drift ~ x")), trials))
		if b.ReportMetric(float64(result.Steps), "steps"); !result.Converged {
			b.Error(result.Notes)
		}
		b.Logf("%d trials: %+v", len(trials), result.Group)
	}
}

// BenchmarkAgainstEach reports, for 40 people of 60 trials, the root mean squared error of each person's hierarchical
// estimate over that of their own fit. Each iteration is another study.
func BenchmarkAgainstEach(b *testing.B) {
	model := fit.Decision(decision.Diffusion{})
	together, apart := map[string]float64{}, map[string]float64{}
	for seed := 0; b.Loop(); seed++ {
		truth := map[string]map[string]float64{}
		trials := must(trial.Simulate(b.Context(), nil, trial.Design{
			Stimuli: []trial.Stimulus{trial.Choose("yes", "no").WithAnswer("yes")}, Trials: 60, Seed: seed,
			Participants: trial.Numbered(40), Workers: 1,
			Person: func(name string, rng *rand.Rand) (trial.Model, error) {
				m := decision.Diffusion{
					Drift: 1.8 + 0.5*rng.NormFloat64(), Separation: 1.4 * math.Exp(0.2*rng.NormFloat64()),
					NonDecision: 330 + 40*rng.NormFloat64(),
				}
				truth[name] = map[string]float64{"drift": m.Drift, "separation": m.Separation,
					"nondecision": m.NonDecision}
				return m, nil
			},
		}))
		for _, e := range must(bayes.Run(b.Context(), model, trials)).People {
			together[e.Name] += math.Pow(e.Mean-truth[e.Participant][e.Name], 2)
		}
		for _, person := range must(fit.Each(b.Context(), model, trials)) {
			for name, value := range truth[person.Participant] {
				apart[name] += math.Pow(person.Values[name]-value, 2)
			}
		}
	}
	for name := range together {
		ratio := math.Sqrt(together[name] / apart[name])
		if b.ReportMetric(ratio, name+"-error-ratio"); !(ratio < 1) {
			b.Errorf("the hierarchical estimates of %s are no better", name)
		}
	}
}
