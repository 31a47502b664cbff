package magnitude

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	_ "cogpad/internal/seeded"
)

func TestCodes(t *testing.T) {
	digit := Line{To: 3}.OneHot()
	for name, c := range map[string]struct{ got, want []float64 }{
		"thermometer":       {Thermometer(5)(3), []float64{1, 1, 1, 0, 0}},
		"empty thermometer": {Thermometer(3)(0), []float64{0, 0, 0}},
		"bar":               {Bar(5)(3), []float64{0, 0.5, 1, 0.5, 0}},
		"bar at an end":     {Bar(3)(1), []float64{1, 0.5, 0}},
		"one-hot":           {OneHot(3)(2), []float64{0, 1, 0}},
		"place":             {Place(3)(1), []float64{1, 0.36788, 0.13534}},
		"logarithmic":       {Logarithmic(4, math.Ln2)(2), []float64{0.60653, 1, 0.84274, 0.60653}},
		"scalar":            {Scalar(4, 0.5)(2), []float64{0.60653, 1, 0.60653, 0.13534}},
		"decimal steps":     {Line{From: 0.1, To: 0.4, Step: 0.1}.Thermometer()(0.3), []float64{1, 1, 1, 0}},
		"negative numbers":  {Line{From: -2, To: 1}.OneHot()(-1), []float64{0, 1, 0, 0}},
		"place value":       {PlaceValue(digit, Scaled(digit, 0.5))(30), []float64{0, 0, 0, 1, 0.5, 0, 0, 0}},
		"joined":            {Joined(OneHot(2), Thermometer(2))(2), []float64{0, 1, 1, 1}},
	} {
		if len(c.got) != len(c.want) || !floats.EqualApprox(c.got, c.want, 1e-5) {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
}

func TestEveryCodeRefusesWhatItCannotHold(t *testing.T) {
	codes := []Encoding{Thermometer(9), Bar(9), OneHot(9), Place(9), Logarithmic(9, 0.25), Scalar(9, 0.25),
		Scaled(Bar(9), 2), Joined(Bar(20), Bar(9))}
	for i, code := range codes {
		for _, n := range []float64{-1, 10, math.NaN(), math.Inf(1)} {
			if _, err := Encode(code, n); err == nil ||
				!strings.Contains(err.Error(), fmt.Sprint("cannot represent ", n)) {
				t.Errorf("code %d on %v: got %v", i, n, err)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	shared := make([]float64, 1)
	for want, call := range map[string]func(){
		"cannot represent 2.5":        func() { Thermometer(9)(2.5) },
		"whole numbers 0 to 99":       func() { PlaceValue(Thermometer(9), Thermometer(9))(100) },
		"digit 2 of 10":               func() { PlaceValue(OneHot(9), OneHot(9))(10) },
		"for each of 2 to 15 places":  func() { PlaceValue(OneHot(9)) },
		"cannot run from 1 to 0":      func() { Thermometer(0) },
		"the limit is 10000":          func() { Bar(1e9) },
		"do not land on 10":           func() { Line{From: 1, To: 10, Step: 2}.Bar() },
		"width of a logarithmic code": func() { Logarithmic(9, 0) },
		"cannot start at 0":           func() { Line{To: 9}.Scalar(0.2) },
		"sd of a noisy code":          func() { UnitNoise(Bar(9), -1) },
		"encoding is nil":             func() { mustEncode(nil) },
		"no units for 1":              func() { mustEncode(func(float64) []float64 { return nil }) },
		"NaN in unit 2 of": func() {
			mustEncode(func(float64) []float64 { return []float64{0, math.NaN()} })
		},
		"number 1, but 2 for 2": func() {
			mustEncode(func(n float64) []float64 { return make([]float64, int(n)) })
		},
		"NoisyEncoding":        func() { mustEncode(func(float64) []float64 { shared[0]++; return shared }) },
		"the code's own panic": func() { Encode(func(float64) []float64 { panic("the code's own panic") }, 1) },
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("got %s, want %q", got, want)
				}
			}()
			call()
		}()
	}
}

func mustEncode(code Encoding) [][]float64 {
	rows, err := Patterns(code, []float64{1, 2})
	if err != nil {
		panic(err)
	}
	return rows
}

func TestACodeMayReuseItsSlice(t *testing.T) {
	shared := make([]float64, 1)
	if rows := mustEncode(func(n float64) []float64 { shared[0] = n; return shared }); rows[0][0] != 1 ||
		rows[1][0] != 2 {
		t.Errorf("got %v", rows)
	}
}

func TestThermometersHaveCosineRootOfRatio(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		largest := rapid.IntRange(1, 200).Draw(t, "largest")
		a, b := float64(rapid.IntRange(1, largest).Draw(t, "a")), float64(rapid.IntRange(1, largest).Draw(t, "b"))
		cosines, err := Similarity(Thermometer(largest), []float64{a, b})
		if err != nil || math.Abs(cosines.At(0, 1)-math.Sqrt(min(a, b)/max(a, b))) > 1e-12 {
			t.Fatal(cosines, err)
		}
	})
	if rows, err := SimilarityTable(Thermometer(9), []float64{1, 4}); err != nil ||
		!slices.Equal(rows, []Likeness{{1, 1, 1}, {1, 4, 0.5}, {4, 1, 0.5}, {4, 4, 1}}) {
		t.Error(rows, err)
	}
	if _, err := Similarity(Thermometer(9), []float64{0, 1}); err == nil {
		t.Error("a code with no active unit has a cosine")
	}
}

func TestPlaceValueSpellsTheDigits(t *testing.T) {
	digit := Thermometer(9)
	code := PlaceValue(digit, digit, digit)
	rapid.Check(t, func(t *rapid.T) {
		n := float64(rapid.IntRange(0, 999).Draw(t, "n"))
		read := 0.0
		for place := range slices.Chunk(code(n), 9) {
			read = 10*read + floats.Sum(place)
		}
		if read != n {
			t.Fatalf("%v reads as %v", n, read)
		}
	})
}

func TestNoisyCodesHaveTheStatedSpread(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for name, code := range map[string]Noisy{"units": UnitNoise(Thermometer(25), 0.4),
		"level": NoisyThermometer(25, 0.2)} {
		totals := make([]float64, 10_000)
		for i := range totals {
			totals[i] = floats.Sum(code(10, rng))
		}
		if mean, sd := stat.MeanStdDev(totals, nil); math.Abs(mean-10) > 0.08 || math.Abs(sd-2) > 0.06 {
			t.Errorf("%s: total activity is %v ± %v, want 10 ± 2", name, mean, sd)
		}
	}
}
