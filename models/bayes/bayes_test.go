package bayes_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"cogpad/internal/report"
	"cogpad/models/bayes"
	"cogpad/models/fit"
	"cogpad/models/trial"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A normalTime answers at a normal time. It is the model whose posteriors are known best.
type normalTime struct{ mean, sd float64 }

func (m normalTime) Respond(_ trial.Stimulus, rng *rand.Rand) trial.Response {
	return trial.Response{Choice: "go", RT: m.mean + m.sd*rng.NormFloat64()}
}

func (m normalTime) LogLikelihood(t trial.Trial) float64 {
	z := (t.RT - m.mean) / m.sd
	return -z*z/2 - math.Log(m.sd*math.Sqrt(2*math.Pi))
}

var normalModel = fit.Model{
	Params: []fit.Param{fit.Free("mean", 300, 2000), fit.Free("sd", 10, 90)},
	Make:   func(v fit.Values) (trial.Model, error) { return normalTime{v("mean"), v("sd")}, nil },
}

// study has people in two groups, each with 8 trials at each x. The old are slower by 100 ms, and have a slope of 30
// for 10.
func study(people int) (trials []trial.Trial) {
	rng := rand.New(rand.NewPCG(1, 2))
	for j := range people {
		old := float64(j % 2)
		intercept, slope := 800+100*old+40*rng.NormFloat64(), 10+20*old+5*rng.NormFloat64()
		for i := range 24 {
			x := float64(i%3 - 1)
			s := trial.Choose("go").With("x", x).With("age", []string{"a-young", "b-old"}[j%2])
			trials = append(trials, trial.Trial{
				Participant: fmt.Sprint("p", j), Stimulus: s,
				Response: normalTime{intercept + slope*x, 50}.Respond(s, rng),
			})
		}
	}
	return trials
}

var exact = bayes.Options{Contaminants: fit.NoContaminants, Workers: 2}

// In a balanced design with wide priors, the posterior means of the effects are the plain differences of the data.
func TestEffectsWithinAndBetweenPeople(t *testing.T) {
	trials := study(16)
	options := exact
	for _, term := range []string{"Intercept", "x", "age=b-old", "x:age=b-old"} {
		options.Priors = append(options.Priors, bayes.Normal("mean ("+term+")", 0, 5000, 100))
	}
	model := normalModel.With(fit.Formula("mean ~ x * age"), fit.Fixed("sd", 50)).Named("sloped")
	result := must(options.Run(t.Context(), model, trials))
	var intercepts, slopes [2]float64
	for group := range 2 {
		var xs, times []float64
		for i, t := range trials {
			if i/24%2 == group {
				xs, times = append(xs, t.Number("x")), append(times, t.RT)
			}
		}
		intercepts[group], slopes[group] = stat.LinearRegression(xs, times, nil, false)
	}
	for name, want := range map[string]float64{
		"mean (Intercept)": intercepts[0], "mean (x)": slopes[0],
		"mean (age=b-old)": intercepts[1] - intercepts[0], "mean (x:age=b-old)": slopes[1] - slopes[0],
	} {
		if e := result.Estimate(name); !(math.Abs(e.Mean-want) < 4*e.SD/math.Sqrt(e.ESS)) {
			t.Errorf("got %+v, want a mean of %.2f", e, want)
		}
	}
	if len(result.Group) != 6 || len(result.People) != 2*16 || !result.Converged {
		t.Errorf("only the intercept and x should vary between people: %+v", result.Group)
	}
	old := result.Contrast("old", func(d bayes.Draw) float64 {
		return d.Value("mean (x)") + d.Value("mean (x:age=b-old)")
	})
	if !(math.Abs(old.Mean-slopes[1]) < 4*old.SD/math.Sqrt(old.ESS)) {
		t.Errorf("got %+v, want a mean of %.2f", old, slopes[1])
	}

	flat := must(exact.Run(t.Context(), normalModel.With(fit.Fixed("sd", 50)).Named("flat"), trials))
	ranks := must(bayes.Compare(t.Context(), flat, result))
	if ranks[0].Model != "sloped" || ranks[1].Behind < 2*ranks[1].BehindSE || math.Abs(ranks[1].Effective-16) > 4 {
		t.Errorf("got %+v", ranks)
	}
	if _, err := bayes.Compare(t.Context(), flat, must(exact.Run(t.Context(), normalModel, trials[:72]))); err == nil {
		t.Error("fits of other trials were compared")
	}
	for _, p := range must(result.Predictions(t.Context(), "x", "age")) {
		if width := p.High - p.Low; !(p.Data >= p.Low-width/2 && p.Data <= p.High+width/2) {
			t.Errorf("the true model misses %+v", p)
		}
	}
}

func TestSeedRepeatsOnAnyNumberOfCores(t *testing.T) {
	one, other := exact, exact
	one.Workers, other.Seed = 1, 1
	var groups [][]bayes.Estimate
	for _, options := range []bayes.Options{exact, one, other} {
		groups = append(groups, must(options.Run(t.Context(), normalModel, study(3))).Group)
	}
	if !reflect.DeepEqual(groups[0], groups[1]) || reflect.DeepEqual(groups[0], groups[2]) {
		t.Errorf("got %v", groups)
	}
}

// A listener keeps warnings, and may interrupt once sampling has been checked.
type listener struct {
	warnings  []string
	interrupt func()
}

func (l *listener) Warn(message string) { l.warnings = append(l.warnings, message) }

func (l *listener) Progress(task string, _, _ int) {
	if strings.Contains(task, "R-hat") && l.interrupt != nil {
		l.interrupt()
	}
}

func TestShortChainsGiveNoEstimates(t *testing.T) {
	short, demanding := exact, exact
	short.MaxSteps, demanding.ESS = 40, 4000
	for advice, options := range map[string]bayes.Options{"mean": short, "interrupted": demanding} {
		ctx, cancel := context.WithCancel(t.Context())
		l := &listener{}
		if advice == "interrupted" {
			l.interrupt = cancel
		}
		result := must(options.Run(report.With(ctx, l), normalModel, study(3)))
		cancel()
		shown := slices.ContainsFunc(result.Group, func(e bayes.Estimate) bool { return !math.IsNaN(e.Mean) })
		if result.Converged || shown || len(result.Draws()) != 4*result.Steps ||
			!strings.Contains(fmt.Sprint(l.warnings), advice) {
			t.Errorf("got %+v and %q", result.Group, l.warnings)
		}
		if _, err := result.LOO(t.Context()); err == nil {
			t.Error("chains that have not converged judged the model")
		}
	}
}

func TestPriorCheckFollowsThePriors(t *testing.T) {
	options := exact
	options.Priors = []bayes.Prior{bayes.Normal("mean", 1000, 100, 0.01)}
	rows := must(options.PriorCheck(t.Context(), normalModel.With(fit.Fixed("sd", 10)), study(2), "age"))
	median := rows[slices.IndexFunc(rows, func(p bayes.Prediction) bool { return p.Measure == "0.5" })]
	if math.Abs(median.Model-1000) > 30 || math.Abs(median.High-median.Low-2*196) > 80 {
		t.Errorf("got %+v, want 1000 ± 196", median)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	sloped := normalModel.With(fit.Formula("mean ~ x"))
	for want, prior := range map[string]bayes.Prior{
		`did you mean "sd"`:                bayes.Apart("sdd"),
		"mean (Intercept), mean (x), sd":   bayes.Normal("mean", 0, 1, 1),
		"terms add up":                     bayes.LogNormal("mean (x)", 0, 1, 1),
		"an SD above 0":                    bayes.Normal("sd", 50, 0, 1),
		`participant "p0" has no likeliho`: bayes.Normal("sd", -500, 1, 1),
	} {
		_, err := bayes.Options{Priors: []bayes.Prior{prior}}.Run(t.Context(), sloped, study(2))
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := bayes.Run(t.Context(), normalModel, study(1)); !strings.Contains(fmt.Sprint(err), "no group") {
		t.Errorf("one participant: got %v", err)
	}
}

func Example() {
	model := normalModel.With(fit.Formula("mean ~ x + age"))
	result, err := bayes.Options{Contaminants: fit.NoContaminants}.Run(context.Background(), model, study(10))
	if err != nil {
		panic(err)
	}
	fmt.Println("converged:", result.Converged)
	fmt.Println("the old are slower:", result.Estimate("mean (age=b-old)").Low > 0)
	// Output:
	// converged: true
	// the old are slower: true
}
