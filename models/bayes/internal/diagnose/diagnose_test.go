package diagnose

import (
	"encoding/csv"
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	_ "cogpad/internal/seeded"
)

const reference = "../../../../../shared/reference/fitting/"

func columnsOf(t *testing.T, name string) (names []string, columns [][]float64) {
	file, err := os.Open(reference + name)
	if err != nil {
		t.Skip("../shared is absent")
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	columns = make([][]float64, len(rows[0]))
	for _, row := range rows[1:] {
		for i, cell := range row {
			x, _ := strconv.ParseFloat(cell, 64)
			columns[i] = append(columns[i], x)
		}
	}
	return rows[0], columns
}

func expected(t *testing.T) (want struct {
	Draws map[string]map[string]float64
	LOO   struct {
		ELPD    []float64                  `json:"pointwise_elpd"`
		K       []float64                  `json:"pareto_k"`
		Penalty struct{ Estimate float64 } `json:"p_loo"`
	}
}) {
	text, _ := os.ReadFile(reference + "diagnostics.json")
	if err := json.Unmarshal(text, &want); err != nil {
		t.Fatal(err)
	}
	return want
}

func TestAgreesWithPosterior(t *testing.T) {
	names, columns := columnsOf(t, "draws.csv")
	for name, want := range expected(t).Draws {
		got := Summarize(slices.Collect(slices.Chunk(columns[slices.Index(names, name)], 250)))
		if !(math.Abs(got.RHat-want["rhat"]) < 1e-6 && math.Abs(got.SD/want["sd"]-1) < 1e-6 &&
			math.Abs(got.BulkESS/want["ess_bulk"]-1) < 0.01 && math.Abs(got.TailESS/want["ess_tail"]-1) < 0.01) {
			t.Errorf("%s: got %+v, want %v", name, got, want)
		}
	}
}

func TestAgreesWithLoo(t *testing.T) {
	_, columns := columnsOf(t, "log_likelihood.csv")
	want, penalties := expected(t).LOO, 0.0
	for i, column := range columns {
		elpd, penalty, k := LeftOut(column)
		if penalties += penalty; !(math.Abs(elpd-want.ELPD[i]) < 1e-4 && math.Abs(k-want.K[i]) < 0.01) {
			t.Errorf("observation %d: got %v and k %v, want %v and %v", i, elpd, k, want.ELPD[i], want.K[i])
		}
	}
	if !(math.Abs(penalties-want.Penalty.Estimate) < 1e-3) {
		t.Errorf("the penalty is %v, want %v", penalties, want.Penalty.Estimate)
	}
}

// An autoregression with the coefficient φ has an effective size of S·(1 − φ)/(1 + φ), on any monotonic scale.
func TestEffectiveSizeOfAnAutoregression(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		phi, rng := rapid.Float64Range(0, 0.7).Draw(t, "phi"), rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		draws, x := make([]float64, 4000), 0.0
		for i := range draws {
			x = phi*x + rng.NormFloat64()
			draws[i] = math.Exp(x)
		}
		got := Summarize(slices.Collect(slices.Chunk(draws, 1000)))
		if want := 4000 * (1 - phi) / (1 + phi); !(math.Abs(math.Log(got.BulkESS/want)) < 0.6 && got.RHat < 1.03) {
			t.Fatalf("got %+v, want an effective size of %.0f", got, want)
		}
	})
}
