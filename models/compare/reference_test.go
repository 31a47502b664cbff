package compare

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"cogpad/models/magnitude"
)

var readings = map[string]func() Params{"testdata/": Paper, "testdata/crossed/": PaperCrossed}

func TestReferenceWeights(t *testing.T) {
	for folder, params := range readings {
		got, rows := trained(params()).Weights(), readRows(folder + "weights.csv")[1:]
		if len(got) != len(rows) {
			t.Fatalf("%d weights, want %d", len(got), len(rows))
		}
		for i, row := range rows {
			if got[i].Field.String() != row[0] || float64(got[i].Unit) != number(row[1]) {
				t.Errorf("weight %d is %v, want %v", i, got[i], row)
			}
			near(t, fmt.Sprint(folder, row), got[i].ToLeft, number(row[2]), 1e-12)
			near(t, fmt.Sprint(folder, row), got[i].ToRight, number(row[3]), 1e-12)
		}
	}
}

func TestReferenceWithoutNoise(t *testing.T) {
	for folder, params := range readings {
		p := params()
		p.Noise = 0
		trials := must(Simulate(t.Context(), trained(p), Design{Pairs: digits, Trials: 1}))
		for i, row := range readRows(folder + "noise_free.csv")[1:] {
			if got := trials[i]; fmt.Sprint([]any{got.Left, got.Right, got.Choice, got.RT}) != fmt.Sprint(row) {
				t.Errorf("%s: got %v, want %v", folder, got, row)
			}
		}
	}
}

func TestReferenceWithNoise(t *testing.T) {
	for folder, params := range readings {
		rows := readRows(folder + "noisy.csv")[1:]
		for seed, trials := range []int{10_000, 2000, 2000, 2000} {
			margin := 4.5 * math.Sqrt(1/float64(trials)+1/1e5)
			for i, cell := range run(trained(params()), trials, seed) {
				what := fmt.Sprint(folder, seed, rows[i])
				sd, errors := number(rows[i][3]), number(rows[i][4])
				near(t, what+" mean", cell.MeanRT, number(rows[i][2]), margin*sd)
				// The times' kurtosis is below 17, so their sd is at most twice as uncertain.
				near(t, what+" sd", cell.SDRT, sd, 2*margin*sd)
				near(t, what+" errors", cell.ErrorRate, errors, margin*math.Sqrt(errors*(1-errors))+3/float64(trials))
			}
		}
	}
}

func TestReferenceTrace(t *testing.T) {
	trace := must(trained(changed(func(p *Params) { p.Noise = 0 })).Trace(t.Context(), Pair{3, 7}, 1))
	near(t, "left at cycle 1", trace[1].Left, 0.008710704683, 3e-9)
	near(t, "right at cycle 1", trace[1].Right, 0.009912285067, 3e-9)
	if last := trace[len(trace)-1]; trace[0] != (Cycle{}) || last.Cycle != 65 || last.Right-last.Left < 0.5 {
		t.Errorf("the trace runs from %v to %v, want rest to the right node at cycle 65", trace[0], last)
	}
}

func nearR2(t *testing.T, name string, cells []Cell, split, sum, welford, errors, tolerance float64) {
	t.Helper()
	e := must(Effects(cells))
	near(t, name+" split R²", 100*e.Split.R2, split, tolerance)
	near(t, name+" sum R²", 100*e.Sum.R2, sum, tolerance)
	near(t, name+" Welford R²", 100*e.Welford.R2, welford, tolerance)
	near(t, name+" errors", 100*e.ErrorRate, errors, 0.2)
}

func referenceCells(folder string) (cells []Cell) {
	for _, row := range readRows(folder + "noisy.csv")[1:] {
		cells = append(cells, Cell{Pair: Pair{number(row[0]), number(row[1])}, Trials: 100_000,
			MeanRT: number(row[2]), SDRT: number(row[3]), ErrorRate: number(row[4])})
	}
	return cells
}

func TestEffectsOfReferenceMeans(t *testing.T) {
	cells := referenceCells("testdata/")
	nearR2(t, "same-side", cells, 40.33, 56.62, 87.32, 4.6, 0.01)
	nearR2(t, "crossed", referenceCells("testdata/crossed/"), 41.83, 55.77, 85.77, 9.5, 0.01)
	near(t, "smaller R²", must(Effects(cells)).Smaller.R2, 0.94, 0.005)
	rows := BySplit(cells)
	for i, want := range []float64{107.1, 90.6, 78.1, 68.4, 60.9, 54.7, 49.3, 44.6} {
		near(t, fmt.Sprint("split ", rows[i].Split), rows[i].MeanRT, want, 0.051)
	}
}

// The figures are from a separate double-precision program in Python, with
// 30,000 trials for each unordered pair.
func TestRivalEncodingsAtMatchedGain(t *testing.T) {
	for _, c := range []struct {
		name                              string
		code                              magnitude.Encoding
		rate, split, sum, welford, errors float64
	}{
		{"bar", magnitude.Bar(9), 0.0583, 39.43, 40.23, 72.69, 9.52},
		{"logarithmic", magnitude.Logarithmic(9, 0.25), 0.0195, 28.91, 1.28, 23.29, 11.52},
		{"scalar", magnitude.Scalar(9, 0.25), 0.0187, 33.03, 4.59, 32.29, 9.81},
		{"one-hot", magnitude.OneHot(9), 0.1875, 55.70, 30.09, 88.53, 1.80},
	} {
		p := must(MatchGain(changed(func(p *Params) { p.Encoding = c.code }), Paper(), digits))
		near(t, c.name+" rate", p.Rate, c.rate, 0.00005)
		near(t, c.name+" peak", trained(p).PeakDrive(), 1.5, 1e-12)
		nearR2(t, c.name, run(trained(p), 4000, 1), c.split, c.sum, c.welford, c.errors, 0.7)
	}
}

func TestCompressedThermometer(t *testing.T) {
	p := Paper()
	p.Noise, p.Encoding = 0, func(n float64) []float64 {
		code := make([]float64, 9)
		for i := range code {
			code[i] = min(1, max(0, 9*math.Log10(n+1)-float64(i)))
		}
		return code
	}
	net := trained(must(MatchGain(p, Paper(), digits)))
	if got := net.Respond(Pair{3, 7}, rand.New(new(rand.PCG))); got != (Response{Right, 91}) {
		t.Errorf("got %v, want right at 91", got)
	}
}
