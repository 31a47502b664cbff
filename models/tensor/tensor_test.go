package tensor

import (
	"context"
	"errors"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	_ "cogpad/internal/seeded"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errorOf[T any](_ T, err error) error { return err }

func randomVector(rng *rand.Rand, length int) []float64 {
	vector := make([]float64, length)
	for i := range vector {
		vector[i] = rng.NormFloat64()
	}
	return vector
}

func TestSmallCasesWorkedByHand(t *testing.T) {
	outer := must(Outer([]float64{1, 2}, []float64{3, 4, 5}))
	square := must(New([]int{2, 2}, []float64{1, 2, 3, 4}))
	for name, c := range map[string]struct {
		got      *Tensor
		shape    []int
		expected []float64
	}{
		"outer":     {outer, []int{2, 3}, []float64{3, 4, 5, 6, 8, 10}},
		"sum":       {must(Sum(square, square.Scale(2))), []int{2, 2}, []float64{3, 6, 9, 12}},
		"transpose": {must(outer.Permute(1, 0)), []int{3, 2}, []float64{3, 6, 4, 8, 5, 10}},
		"rows":      {must(square.Contract(nil, []float64{1, 10})), []int{2}, []float64{21, 43}},
		"matrices": {must(Product(t.Context(), square, outer, []int{1}, []int{0})), []int{2, 3},
			[]float64{15, 20, 25, 33, 44, 55}},
		"trace": {must(Product(t.Context(), square, square, []int{0, 1}, []int{1, 0})), nil, []float64{29}},
	} {
		if !slices.Equal(c.got.Shape(), c.shape) || !slices.Equal(c.got.Values(), c.expected) {
			t.Errorf("%s: got %v, expected %v %v", name, c.got, c.shape, c.expected)
		}
	}
	if got := must(outer.At(1, 2)); got != 10 || outer.Matrix().At(1, 0) != 6 {
		t.Errorf("At(1, 2) = %v in %v", got, outer.Matrix())
	}
}

func TestContractingABindingScalesWhatIsLeft(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		var vectors, probes, left [][]float64
		factor := 1.0
		for _, side := range rapid.SliceOfN(rapid.IntRange(1, 5), 0, 5).Draw(t, "shape") {
			vector, probe := randomVector(rng, side), []float64(nil)
			if rng.IntN(2) == 0 {
				probe = randomVector(rng, side)
				factor *= floats.Dot(vector, probe)
			} else {
				left = append(left, vector)
			}
			vectors, probes = append(vectors, vector), append(probes, probe)
		}
		got, expected := must(must(Outer(vectors...)).Contract(probes...)), must(Outer(left...)).Scale(factor)
		if !slices.Equal(got.Shape(), expected.Shape()) || !floats.EqualApprox(got.Values(), expected.Values(), 1e-9) {
			t.Fatalf("got %v, expected %v", got, expected)
		}
	})
}

func TestWalshHadamardIsTheHadamardMatrix(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for power := range 21 {
		size := 1 << power
		values := randomVector(rng, size)
		clear(values[:size/3])
		got := must(must(New([]int{size}, values)).WalshHadamard(t.Context())).Values()
		for range 4 {
			i, expected := rng.IntN(size), 0.0
			for j, x := range values {
				expected += x * float64(1-2*(bits.OnesCount(uint(i&j))%2))
			}
			if expected /= math.Sqrt(float64(size)); math.Abs(got[i]-expected) > 1e-9 {
				t.Fatalf("size %d, row %d: got %v, expected %v", size, i, got[i], expected)
			}
		}
	}
}

func TestCodes(t *testing.T) {
	for _, code := range []Code{{}, Hadamard(8), OneHot(0), OneHot(5), Orthonormal(0, 1), Orthonormal(40, 2)} {
		v := must(code.Vectors("a", "b", "c"))
		if math.Abs(floats.Dot(v["c"], v["c"])-1)+math.Abs(floats.Dot(v["a"], v["c"]))+math.Abs(floats.Dot(v["b"],
			v["c"])) > 1e-12 {
			t.Errorf("%v are not orthonormal", code)
		}
	}
	if got := must(Hadamard(0).Vectors("a", "b", "c"))["c"]; !slices.Equal(got, []float64{0.5, 0.5, -0.5, -0.5}) {
		t.Errorf("the third Hadamard vector is %v", got)
	}
	if a, b := must(Random(9, 1).Vectors("x", "y")), must(Random(9, 1).Vectors("y")); !slices.Equal(a["y"], b["y"]) ||
		slices.Equal(a["x"], a["y"]) {
		t.Error("a random vector should depend on its symbol and seed alone")
	}
	v := must(Features(map[string][]string{"mare": {"horse", "adult"}, "foal": {"horse", "young"}}).Vectors("mare",
		"foal"))
	if got := must(v.Cosine("mare", "foal")); math.Abs(got-0.5) > 1e-12 {
		t.Errorf("sharing one of two features gives a cosine of %v", got)
	}
}

func TestRefusals(t *testing.T) {
	square, long := must(New([]int{2, 2}, nil)), make([]float64, 1000)
	for expected, err := range map[string]error{
		"1000×1000×1000 tensor has 1e+09 units and would take 7.451 GB": errorOf(Outer(long, long, long)),
		"axis 1 is empty":             errorOf(Outer(long, nil)),
		"NaN at index 0":              errorOf(Outer([]float64{math.NaN()})),
		"has length 1000; expected 2": errorOf(square.Contract(nil, long)),
		"got 1 probes":                errorOf(square.Contract(nil)),
		"tensor 2 is 1000":            errorOf(Sum(square, must(Outer(long)))),
		"different axes":              errorOf(square.Permute(0, 0)),
		"no unit [2 0]":               errorOf(square.At(2, 0)),
		"power of two, such as 16":    errorOf(Hadamard(12).Vectors("a")),
		"room for only 2":             errorOf(OneHot(2).Vectors("a", "b", "c")),
		`did you mean "John"`:         errorOf(Lookup(Vectors{"John": {1}}).Vectors("Jhon")),
		"has length 2; expected 1":    errorOf(Lookup(Vectors{"a": {1}, "b": {1, 2}}).Vectors("a", "b")),
		"all zeros":                   errorOf(Func(func(string) []float64 { return long }).Vectors("a")),
	} {
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v, expected an error with %q", err, expected)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Product(ctx, square, square, nil, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled product gave %v", err)
	}
}
