package table

import (
	"math"
	"reflect"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"cogpad/models/compare"
	"cogpad/models/relation"
)

type estimate struct{ Slope, SE float64 }

func (estimate) String() string { return "rounded" }

type side int

func (s side) String() string { return []string{"left", "right"}[s] }

type record struct {
	compare.Pair
	Side       side
	Split      estimate
	Conditions map[string]string
	Quantiles  []float64
	Age        *int
	Seed       uint64
	Renamed    bool `table:"is ok"`
	Skipped    int  `table:"-"`
}

func TestFrom(t *testing.T) {
	age := 20
	type link struct{ Next *link }
	loop := &link{}
	loop.Next = loop
	for _, test := range []struct {
		value    any
		expected string
	}{
		{[]record{
			{
				Pair: compare.Pair{Left: 1, Right: 2}, Side: 1, Split: estimate{0.123456789, math.NaN()},
				Conditions: map[string]string{"load": "high"}, Age: &age, Seed: 1<<63 + 1,
			},
			{Conditions: map[string]string{"cue": "none", "Left": "x"}, Quantiles: []float64{5, 6}, Renamed: true},
		}, "Pair.Left,Right,Side,Split.Slope,Split.SE,cue,Conditions.Left,load," +
			"Quantiles.1,Quantiles.2,Age,Seed,is ok; " +
			"1,2,right,0.123456789,,,,high,,,20,9223372036854775809,false; 0,0,left,0,0,none,x,,5,6,,0,true"},
		{[]compare.Pair{}, "Left,Right"},
		{[]*compare.Pair{{Left: 1, Right: 2}, nil}, "Left,Right; 1,2; ,"},
		{compare.Pair{Left: 1, Right: 2}, "Left,Right; 1,2"},
		{[]struct{ Fact relation.Fact }{{relation.New("r", "a")}}, "Fact; r(a)"},
		{[]map[string]any{{"a": 1}, {"a": "x", "b": true}}, "a,b; 1,; x,true"},
		{map[string][]float32{"y": {0.1}, "x": {1e21}}, "x,y; 1e+21,0.1"},
		{map[int]estimate{10: {1, 2}, 9: {3, 4}}, "Key,Slope,SE; 9,3,4; 10,1,2"},
		{map[string]int{"a": 1}, "Key,Value; a,1"},
		{mat.NewDense(1, 2, []float64{1, 2}), "V1,V2; 1,2"},
		{[][]int{{1, 2}, {3}}, "V1,V2; 1,2; 3,"},
		{[]side{0, 1}, "Value; left; right"},
		{2.5, "Value; 2.5"},
		{nil, "error: cannot make a table of nil"},
		{(*mat.Dense)(nil), "error: cannot make a table of nil"},
		{loop, "error: cannot make a table: Next is nested…"},
		{struct{ hidden int }{1}, "error: cannot make a table of struct { hidden int }: it has no fields…"},
		{map[string][]int{"a": {1}, "b": {1, 2}}, `error: column "b" has 2 values, but "a" has 1`},
	} {
		expect(t, result(From(test.value)), test.expected)
	}
	expect(t, result(New([]string{"b", "a"}, []int{1}, []string{"x"})), "b,a; 1,x")
	expect(t, result(New([]string{"a"}, 3)), `error: column "a" must be a slice, not int`)
	expect(t, result(New([]string{"a", "a"}, []int{1}, []int{1})), `error: two columns would be named "a"…`)
}

func TestIntoUndoesFrom(t *testing.T) {
	s := newSession(t)
	number := rapid.Float64Range(-1e9, 1e9)
	rapid.Check(t, func(t *rapid.T) {
		expected := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) record {
			return record{
				Pair:  compare.Pair{Left: number.Draw(t, "left"), Right: number.Draw(t, "right")},
				Side:  side(rapid.IntRange(0, 1).Draw(t, "side")),
				Split: estimate{number.Draw(t, "slope"), 1},
				Conditions: rapid.MapOf(rapid.SampledFrom([]string{"cue", "load", "Left"}),
					rapid.StringN(1, 5, -1)).Draw(t, "conditions"),
				Quantiles: rapid.SliceOfN(number, 1, 3).Draw(t, "quantiles"),
				Age:       rapid.Ptr(rapid.Int(), true).Draw(t, "age"),
				Seed:      rapid.Uint64().Draw(t, "seed"),
				Renamed:   rapid.Bool().Draw(t, "ok"),
			}
		}), 1, 5).Draw(t, "records")
		var got []record
		if err := must(From(expected)).Into(s.Host, &got); err != nil || !reflect.DeepEqual(got, expected) {
			t.Fatalf("got %+v, %v", got, err)
		}
	})
}

func TestInto(t *testing.T) {
	s := newSession(t)
	var rows []struct {
		NumDistance int
		RT          float64
		Day         time.Time
		Note        string
	}
	expect(t, parse("num_distance,rt,day; 1,,2024-01-31").Into(s.Host, &rows), "<nil>")
	expect(t, rows, "[{1 NaN 2024-01-31 00:00:00 +0000 UTC }]")
	expect(t, s.warned(), `Into found no column for "Note"`)
	expect(t, parse("num_distance,rt; 1.5,2").Into(s.Host, &rows),
		`f:2: column "num_distance" holds "1.5", expected a whole number`)
	expect(t, parse("num_distance,rt; ,2").Into(s.Host, &rows), `f:2: column "num_distance" has a missing value…`)
	expect(t, parse("num_distance,rts; 1,2").Into(s.Host, &rows), `field RT: no column "RT"; did you mean "rts"?…`)
	expect(t, parse("a; 1").Into(s.Host, rows), "expected a pointer to a slice of structs…")
	expect(t, len(rows), "1")

	var responses []compare.Response
	expect(t, parse("choice,rt; LEFT,1; 2,1").Into(s.Host, &responses),
		`f:3: column "choice" holds "2", expected a compare.Choice: "none", "left", "right"`)
	var small []struct{ A int8 }
	expect(t, parse("a; 300").Into(s.Host, &small), `f:2: column "a" holds "300", expected a number that fits in int8`)
}
