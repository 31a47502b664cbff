package decision

import (
	"encoding/csv"
	"math"
	"os"
	"strconv"
	"testing"

	"cogpad/models/trial"
)

var twoSided = trial.Choose("upper", "lower")

type record map[string]string

func (r record) number(name string) float64 { return must(strconv.ParseFloat(r[name], 64)) }

func records(name string) (list []record) {
	file := must(os.Open("testdata/" + name))
	defer file.Close()
	rows := must(csv.NewReader(file).ReadAll())
	for _, row := range rows[1:] {
		r := record{}
		for i, column := range rows[0] {
			r[column] = row[i]
		}
		list = append(list, r)
	}
	return list
}

func (r record) agrees(t *testing.T, column string, got, absolute, relative float64) {
	t.Helper()
	if expected := r.number(column); !(math.Abs(got-expected) <= absolute+relative*math.Abs(expected)) {
		t.Errorf("%s is %.12g in %v", column, got, r)
	}
}

func done(s trial.Stimulus, choice string, ms float64) trial.Trial {
	return trial.Trial{Stimulus: s, Response: trial.Response{Choice: choice, RT: ms}}
}

func TestDiffusionMeetsTheReference(t *testing.T) {
	for _, r := range records("diffusion_density.csv") {
		a, ms := r.number("a"), 1000*r.number("rt")
		d := Diffusion{
			Drift: r.number("v"), Separation: a, NonDecision: 1000 * r.number("t0"), Start: r.number("z") / a,
			DriftSD: r.number("sv"), StartRange: r.number("sz") / a, NonDecisionRange: 1000 * r.number("st0"),
		}
		// These are tighter than the reference asks of the cases that need quadrature.
		r.agrees(t, "density_series", 1000*math.Exp(d.LogLikelihood(done(twoSided, r["response"], ms))), 1e-9, 1e-6)
		r.agrees(t, "cdf_series", d.CDF(twoSided, r["response"], ms), 1e-9, 1e-6)
	}
}

func TestLBAMeetsTheReference(t *testing.T) {
	s := trial.Choose("1", "2").WithAnswer("1")
	for _, r := range records("lba_density.csv") {
		m := LBA{
			Drift: r.number("v1") - r.number("v2"), BaseDrift: r.number("v2"), NonDecision: 1000 * r.number("t0"),
			StartRange: r.number("A"), Gap: r.number("b") - r.number("A"),
			DriftSD: r.number("s1"), OtherSD: r.number("s2"), NegativeRates: r["positive"] == "FALSE",
		}
		r.agrees(t, "density", 1000*math.Exp(m.LogLikelihood(done(s, r["response"], 1000*r.number("rt")))), 1e-12, 1e-8)
	}
}

func TestModelsOfTimesMeetTheReference(t *testing.T) {
	s := trial.Choose("go")
	for _, r := range records("shifted_wald_density.csv") {
		m := ShiftedWald{Drift: r.number("drift"), Threshold: r.number("threshold"), Shift: 1000 * r.number("shift")}
		r.agrees(t, "log_density", m.LogLikelihood(done(s, "go", 1000*r.number("rt")))+math.Log(1000), 0, 1e-8)
		r.agrees(t, "cdf", m.CDF(s, "go", 1000*r.number("rt")), 1e-12, 1e-8)
	}
	for _, r := range records("exgaussian_density.csv") {
		m := ExGaussian{Mu: r.number("mu"), Sigma: r.number("sigma"), Tau: r.number("tau")}
		r.agrees(t, "log_density", m.LogLikelihood(done(s, "go", r.number("rt"))), 0, 1e-8)
		r.agrees(t, "cdf", m.CDF(s, "go", r.number("rt")), 1e-12, 1e-8)
	}
}
