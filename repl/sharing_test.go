package repl_test

import (
	"fmt"
	"reflect"
	"testing"

	"cogpad/internal/sharing"
)

// Each body is that of a model's Respond. The model's fields, and all else that is declared here, are shared.
const sharingPreamble = `
count, table, byName := 0, []float64{1, 2, 3}, map[string]float64{"a": 1}
type unit interface{ step(x float64) float64 }
type leaky struct{ rate float64 }
func (u leaky) step(x float64) float64 { return u.rate * x }
type counting struct{ n int }
func (u *counting) step(x float64) float64 { u.n++; return x }
type loud int
func (loud) String() string { count++; return "loud" }
type pair struct{ in, out []float64 }
type embeds struct{ *counting }
func scale(dst, src []float64) { for i := range dst { dst[i] = 2 * src[i] } }
func each(f func(int)) { for i := range 3 { f(i) } }
func same[T any](x T) T { return x }
type model struct {
	weights []float64
	squash  func(float64) float64
	tally   func(int) int
	inner   unit
	matrix  *mat.Dense
	rng     *rand.Rand
}
m := model{
	table, math.Tanh, func(n int) int { count += n; return n }, leaky{0.5},
	mat.NewDense(1, 1, nil), rand.New(rand.NewPCG(1, 2)),
}
`

var (
	writesNothing = []string{
		`x = m.weights[1] * rng.NormFloat64() * s.Number("x") * byName["a"] * float64(count)`,
		`own := make([]float64, 3); scale(own, m.weights); x = floats.Sum(own)`,
		`own := slices.Clone(table); own[0]++; slices.Sort(own); sort.Float64s(own); floats.Scale(2, own)`,
		`p := pair{in: table, out: make([]float64, 3)}; p.out[0] = p.in[0]`,
		`var own []float64; own = append(own, table...); own[0] = 1`,
		`seen := map[string]int{}; seen["a"]++; for _, v := range byName { x += v }`,
		`each(func(i int) { x += table[i] }); for _, v := range slices.All(table) { x += v }`,
		`x = m.squash(1) + m.inner.step(2) + m.matrix.At(0, 0)`,
		`var u unit = &counting{}; x = u.step(1)`,
		`m.weights = nil; defer func() { _ = recover() }(); panic(fmt.Sprintf("%v %v", x, table))`,
		`x = distuv.Normal{Mu: 0, Sigma: 1, Src: rng}.Rand() + distuv.UnitNormal.CDF(1)`,
		`order := rng.Perm(3); rng.Shuffle(3, func(i, j int) { order[i], order[j] = order[j], order[i] })`,
		`x = rand.New(rand.NewPCG(1, 2)).Float64(); s.Memory("value", 1)[0]++`,
		`own := mat.NewDense(1, 1, nil); own.Set(0, 0, 1)`,
		`return decision.Diffusion{}.Respond(s, rng)`,
	}
	writesSomething = []string{
		`count++`, `m.weights[0] = 1`, `byName["a"] = 2`, `delete(byName, "a")`, `clear(table)`,
		`copy(table, []float64{1})`,
		`_ = append(table[:1], 5)`, `scale(m.weights, table)`, `same(table)[0] = 1`, `s.Options()[0] = "x"`,
		`p := pair{out: make([]float64, 3)}; if x > 0 { p.out = table }; p.out[0] = 1`,
		`rows := [][]float64{nil}; copy(rows, [][]float64{table}); rows[0][0] = 1`,
		`rows := map[int][]float64{1: table}; for _, row := range rows { row[0] = 1 }`,
		`var held any = &count; *held.(*int) = 1`,
		`each(func(int) { count++ })`, `m.tally(1)`, `defer m.tally(1)`,
		`sort.Search(3, func(i int) bool { count++; return true })`,
		`defer func() { *recover().(*int) = 1 }(); panic(&count)`,
		`var u unit = embeds{sharedUnit.(*counting)}; u.step(1)`, `sharedUnit.step(1)`, `f := sharedUnit.step; f(1)`,
		`x = rand.Float64()`, `x = m.rng.Float64()`, `x = rand.New(m.rng).Float64()`, `x = distuv.UnitNormal.Rand()`,
		`d := distuv.Normal{Sigma: 1}; if x > 0 { d.Src = rng }; x = d.Rand()`,
		`return decision.Diffusion{}.Respond(s, m.rng)`,
		`fmt.Println(x)`, `println(x)`, `_ = fmt.Sprint(loud(1))`, `_ = time.Now()`, `go func() {}()`,
		`slices.Sort(table)`, `sort.Slice(table, func(i, j int) bool { return i < j })`, `floats.Add(table, table)`,
		`m.matrix.Set(0, 0, 1)`, `mat.NewDense(1, 3, table).Set(0, 0, 1)`,
		`order := map[*float64]bool{&table[0]: true}; _ = order`,
	}
)

func TestModelsThatWriteNothingSharedAreToldFromTheRest(t *testing.T) {
	b := newBench(t)
	b.must(sharingPreamble)
	for expected, bodies := range map[bool][]string{true: writesNothing, false: writesSomething} {
		for _, body := range bodies {
			b.must(`var sharedUnit unit = leaky{}`)
			if !expected {
				b.must(`sharedUnit = &counting{}`)
			}
			b.must(fmt.Sprintf(`func (m model) Respond(s trial.Stimulus, rng *rand.Rand) trial.Response {
				var x float64
				%s
				return trial.Response{RT: x}
			}
			var asModel trial.Model = m
			asFunc := m.Respond`, body))
			if got := sharing.MethodWritesNothing(b.Value("asModel"), "Respond"); got != expected {
				t.Errorf("%s: a method writes nothing: %v", body, got)
			}
			if got := sharing.FuncWritesNothing(b.Value("asFunc")); got != expected {
				t.Errorf("%s: a method value writes nothing: %v", body, got)
			}
		}
	}
}

func TestSharingLooksAtWhatValuesHoldNow(t *testing.T) {
	inEachEngine(t, func(t *testing.T, b *bench) {
		writesNothing := func(entries string, owned ...int) bool {
			b.must(entries)
			return sharing.FuncWritesNothing(b.Value("f"), owned...)
		}
		got := []bool{
			writesNothing(`calls := 0
				func helper() int { return 1 }
				func wrap(inner func() int) func([]int) int { return func([]int) int { return inner() + helper() } }
				f := wrap(func() int { return calls })`),
			writesNothing(`f = wrap(func() int { calls++; return calls })`),
			writesNothing(`f = wrap(helper)`),
			writesNothing(`func helper() int { calls++; return 1 }`),
			writesNothing(`f = func(state []int) int { state[0]++; return 0 }`),
			writesNothing(``, 0),
		}
		if expected := []bool{true, false, true, false, false, true}; !reflect.DeepEqual(got, expected) {
			t.Errorf("got %v; expected %v", got, expected)
		}
	})
	if sharing.FuncWritesNothing(t.Name) || sharing.MethodWritesNothing(t, "Name") || sharing.FuncWritesNothing(nil) {
		t.Error("compiled code was taken for a script's")
	}
}
