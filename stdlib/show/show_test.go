package show

import (
	"errors"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"cogpad/internal/escape"
	_ "cogpad/internal/seeded"
	"cogpad/stdlib/table"
)

type Pair struct{ Left, Right int }

func (p Pair) String() string { return strconv.Itoa(p.Left) + " vs " + strconv.Itoa(p.Right) }

type cell struct {
	Pair
	RT float64
}

type line struct{ Slope, P float64 }

type node struct {
	Value int
	Next  *node
}

type opaque struct{ hidden *int }

type broken struct{}

func (broken) String() string { panic("no") }

func TestLayouts(t *testing.T) {
	ring := &node{Value: 1}
	ring.Next = ring
	loop := []any{1, nil}
	loop[1] = loop
	people, _ := table.New([]string{"id", "rt"}, []string{"NA", ""}, []float64{math.NaN(), 512.25})
	for _, test := range []struct {
		value    any
		expected string
	}{
		{nil, "nil"},
		{"plain words", "plain words"},
		{"12", `"12"`},
		{"", `""`},
		{"red\x1b[31m", `"red\x1b[31m"`},
		{"two\nlines\u202e", "two\nlines\\u202e"},
		{[]string{"a", "b c", ""}, `[a "b c" ""]`},
		{[]Pair{{1, 2}, {3, 4}}, "[1 vs 2, 3 vs 4]"},
		{[]float64{3, 2e-16, 0.5}, "[3 ≈0 0.5]"},
		{[]float64{3e-15, 2e-16}, "[3e-15 2e-16]"},
		{[]any{time.Second, errors.New("oops"), *big.NewInt(7), float32(0.1), 1 - 2i}, "[1s oops 7 0.1 (1-2i)]"},
		{&opaque{new(int)}, "show.opaque"},
		{math.Sqrt, "func(float64) float64"},
		{ring, "Value  1\nNext   <cycle>"},
		{loop, "[0]  1\n[1]  <cycle>"},
		{map[string]float64{"b": 10.5, "a": 2}, "a   2.0\nb  10.5"},
		{mat.NewDense(2, 2, []float64{1, -0.5, 0, 10}), "      0     1\n0   1.0  -0.5\n1   0.0  10.0"},
		{[]cell{{Pair{1, 2}, 612.3456}, {Pair{3, 4}, 80}}, `
   Left  Right     RT
   ────  ─────  ─────
0     1      2  612.3
1     3      4   80.0`},
		{struct {
			N          int
			Split, Sum line
		}{72, line{-18.3051, 1e-40}, line{2, 0.031}}, `
N  72

          Slope      P
       ────────  ─────
Split  -18.3051  1e-40
Sum      2.0000  0.031`},
		{map[string]map[string]int{"a": {"x": 1}, "b": {"y": 3}}, `
   x  y
   ─  ─
a  1
b     3`},
		{people, `
   id        rt
   ────  ──────
0  "NA"      NA
1  NA    512.25`},
	} {
		if got, expected := (Options{}).Text(test.value),
			strings.TrimPrefix(test.expected, "\n")+"\n"; got != expected {
			t.Errorf("got\n%sexpected\n%s", got, expected)
		}
	}
}

func TestRoundingDoesNotMislead(t *testing.T) {
	for x, expected := range map[float64]string{
		math.Pi: "3.14159", 0.30000000000000004: "0.3", 0.9999999: "1.000000", 0.04999999: "0.0500000",
		1234567.89: "1234567.9",
		1e6 + 0.04: "1000000.0", 123456789012345: "123456789012345", 1.5e-7: "1.5e-07", 1e21: "1e+21",
		math.Inf(-1): "-Inf",
	} {
		if got := lone(x); got != expected {
			t.Errorf("%v is shown as %s, expected %s", x, got, expected)
		}
	}
	for expected, xs := range map[string][]float64{
		"1.0000011 1.0000023": {1.00000111, 1.00000234},
		"512.3 1.234e-05":     {512.3456789, 0.00001234},
		"0.250 NaN 0.125":     {0.25, math.NaN(), 0.125},
	} {
		if got := strings.Join(new(printer).aligned(xs, false), " "); got != expected {
			t.Errorf("got %s, expected %s", got, expected)
		}
	}
}

func TestShownNumbersAreClose(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		xs := rapid.SliceOfN(rapid.Float64Range(-1e300, 1e300), 1, 6).Draw(t, "xs")
		for i, text := range new(printer).aligned(xs, true) {
			x := xs[i]
			got, _ := strconv.ParseFloat(text, 64)
			mantissa, exponent, _ := strings.Cut(text, "e")
			_, fraction, _ := strings.Cut(mantissa, ".")
			power, _ := strconv.Atoi(exponent)
			if math.Abs(got-x) > 0.5*math.Pow10(power-len(fraction))+1e-11*math.Abs(x)+5e-324 ||
				(got == 0) != (x == 0) {
				t.Fatalf("%v is shown as %s", x, text)
			}
			if got, _ = strconv.ParseFloat(lone(x), 64); math.Abs(got-x) > 5.1e-6*math.Abs(x) {
				t.Fatalf("%v alone is shown as %s", x, lone(x))
			}
		}
	})
}

func TestLongValuesAreCutWithACountAndADigest(t *testing.T) {
	numbers := func(middle float64) []float64 {
		xs := make([]float64, 900)
		xs[0], xs[465] = 1, middle
		return xs
	}
	for name, shape := range map[string]func([]float64) any{
		"900 values, 830 not shown": func(xs []float64) any { return xs },
		"900 rows, 880 not shown": func(xs []float64) any {
			t, _ := table.From(xs)
			return t
		},
		"900 columns": func(xs []float64) any { return mat.NewDense(1, 900, xs) },
		" more]":      func(xs []float64) any { return []struct{ Xs []float64 }{{xs}} },
		"900 keys": func(xs []float64) any {
			m := map[int]line{}
			for i, x := range xs {
				m[i] = line{Slope: x}
			}
			return m
		},
		"table of 900 rows": func(xs []float64) any {
			t, _ := table.From(xs)
			return []struct{ T *table.Table }{{t}}
		},
	} {
		recorded := func(x float64) string { return Canonical(shape(numbers(x))) }
		if text := recorded(0.3); !strings.Contains(text, name) || text == recorded(0.30001) {
			t.Errorf("%q: no count, or a hidden change went unnoticed in\n%s", name, text)
		}
		if recorded(0.3) != recorded(0.30000000000000004) || recorded(0) != recorded(-2e-17) {
			t.Errorf("%q: a rounding error changed the record", name)
		}
	}
	if a, b := Canonical([]float64{1, 0}), Canonical([]float64{1 - 1e-16, 2e-17}); a != "[1 0]\n" || b != a {
		t.Errorf("got %q and %q", a, b)
	}
}

func TestDeepAndSharedValuesEnd(t *testing.T) {
	var list *node
	for i := range 100_000 {
		list = &node{i, list}
	}
	var doubled any = 1
	for range 60 {
		doubled = []any{doubled, doubled}
	}
	for _, value := range []any{list, doubled, strings.Repeat("line\n", 1e5)} {
		if text := Canonical(value); strings.Count(text, "\n") > 2*mostLines || !strings.Contains(text, "\ndigest ") {
			t.Errorf("%d lines for a %T", strings.Count(text, "\n"), value)
		}
	}
}

func TestBrief(t *testing.T) {
	for expected, value := range map[string]any{"[1 1 1 1 … 96 more]": slices.Repeat([]int{1}, 100),
		"show.broken": broken{}, `"a\nb"`: "a\nb"} {
		if got := Brief(value, 20); got != expected {
			t.Errorf("got %s, expected %s", got, expected)
		}
	}
}

func TestAnyValueFitsAndIsHarmless(t *testing.T) {
	type row struct {
		Name  string
		Score float64
		Parts []int
		Line  line
	}
	type result struct {
		Rows   []row
		Grid   [][]float64
		ByName map[string]row
		Nested map[string]map[string]string
		Words  []string
	}
	rapid.Check(t, func(t *rapid.T) {
		value, width := rapid.Make[result]().Draw(t, "value"), rapid.IntRange(50, 150).Draw(t, "width")
		text := Options{Width: width}.Text(value)
		if escape.Text(text) != text {
			t.Fatalf("a control character in %q", text)
		}
		for line := range strings.Lines(text) {
			if ansi.StringWidth(line) > width {
				t.Fatalf("%q is wider than %d in\n%s", line, width, text)
			}
		}
		if colored := ansi.Strip(Options{width, true}.Text(value)); !slices.Equal(strings.Fields(colored),
			strings.Fields(text)) {
			t.Fatalf("colour changed\n%sto\n%s", text, colored)
		}
	})
}

func BenchmarkCanonicalMillionRows(b *testing.B) {
	rows := make([]struct{ A, B, C float64 }, 1_000_000)
	for i := range rows {
		rows[i].A = float64(i) / 7
	}
	for b.Loop() {
		Canonical(rows)
	}
}
