package table

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"
)

var trials = parse("who,cond,rt,ok; p10,far,500,True; p2,near,,False; p2,far,400,True; p10,near,700,True; p2,,600,True")

func TestColumns(t *testing.T) {
	expect(t, must(trials.Floats("RT")), "[500 NaN 400 700 600]")
	expect(t, must(trials.Bools("ok")), "[true false true true true]")
	expect(t, must(trials.Missing("cond")), "[false false false false true]")
	expect(t, must(trials.Levels("who")), "[p2 p10]")
	expect(t, errorOf(trials.Ints("rt")), `f:3: column "rt" has a missing value, expected a whole number`)
	expect(t, errorOf(trials.Floats("cnod")), `no column "cnod"; did you mean "cond"?`)
	expect(t, errorOf(parse("rt,RT; 1,2").Floats("Rt")), `column "Rt" could be "rt" or "RT"`)
	must(trials.Floats("rt"))[0] = 0
	first := trials.Head(1)
	expect(t, result(first.Select("rt", "who")), "rt,who; 500,p10")
	expect(t, result(first.Drop("ok", "COND")), "who,rt; p10,500")
	expect(t, result(first.Rename("rt", "ok")), `error: two columns would be named "ok"…`)
	expect(t, result(must(first.With("rt", []int{1})).With("seed", 7)), "who,cond,rt,ok,seed; p10,far,1,true,7")
	expect(t, result(first.With("x", []int{1, 2})), `error: column "x" has 2 values, but the table has 1 row`)
	expect(t, result(parse("p; 2 | 7; ; 1|x").Split("p", "|", "a", "b")), "p,a,b; 2 | 7,2,7; ,,; 1|x,1,x")
	expect(t, result(parse("p; 2|7; 3").Split("p", "|", "a", "b")),
		`error: f:3: column "p" holds "3", expected 2 parts with "|" between them`)
	expect(t, result(parse("a,b; 2.675,x; -0.001,y").Round(2)), "a,b; 2.67,x; 0,y")
	expect(t, new(Table).Head(3), "table of 0 rows and 0 columns")
}

func TestFilterCountsWhatMissingValuesDrop(t *testing.T) {
	s := newSession(t)
	expect(t, must(trials.Filter(s.Host, func(r Row) bool { return r.Float("rt") < 650 && r.Bool("ok") })).Len(), "3")
	expect(t, s.warned(), `Filter dropped 1 row with no value for "rt"`)
	expect(t, must(trials.Filter(s.Host,
		func(r Row) bool { return !r.Missing("rt") && r.Float("rt") < 650 })).Len(), "3")
	expect(t, s.warned(), "")
	expect(t, result(trials.Filter(s.Host, func(r Row) bool { return r.Bool("who") })),
		`error: f:2: column "who" holds "p10", expected a number`)
	expect(t, result(trials.Filter(s.Host, func(r Row) bool { return r.Text("whom") == "" })),
		`error: no column "whom"…`)
	expect(t, must(trials.Complete()).Len(), "3")
	expect(t, must(must(trials.Derive("s", func(r Row) float64 { return r.Float("rt") / 1000 })).Floats("s")),
		"[0.5 NaN 0.4 0.7 0.6]")
	expect(t, must(must(trials.Head(2).DeriveText("n",
		func(r Row) string { return fmt.Sprint(r.Text("who"), "/", r.Index()) })).Strings("n")), "[p10/0 p2/1]")
}

func TestWhere(t *testing.T) {
	s := newSession(t)
	mixed := parse("task,answer; text,hello; Number,9; number,010; number,null; number,9.0")
	numbers := must(mixed.Where(s.Host, "task", "number"))
	expect(t, s.warned(), `Where kept "number" in column "task", but not "Number"`)
	expect(t, fmt.Sprint(must(numbers.Kind("answer")), must(numbers.Floats("answer"))), "number [10 NaN 9]")
	expect(t, errorOf(numbers.Ints("answer")), "f:5…")
	expect(t, must(numbers.Where(s.Host, "answer", []int{9, 10})).Len(), "2")
	expect(t, must(trials.Where(s.Host, "ok", true)).Len()+must(trials.Where(s.Host, "ok", 0)).Len(), "5")
	expect(t, s.warned(), "")
	expect(t, must(trials.Where(s.Host, "cond", "naer")).Len(), "0")
	expect(t, s.warned(), `no row has "naer" in column "cond"; did you mean "near"?`)
}

func TestGroups(t *testing.T) {
	expect(t, result(trials.Count("cond")), "cond,N; far,2; near,2; ,1")
	expect(t, result(trials.Count()), "N; 5")
	expect(t, result(trials.Aggregate("rt", floats.Sum, "who", "ok")),
		"who,ok,N,Missing,rt; p2,false,0,1,; p2,true,2,0,1000; p10,true,2,0,1200")
	expect(t, result(trials.Head(1).Summarize("rt")),
		"N,Missing,Mean,SD,SE,Low,High,Median,Min,Max; 1,0,500,,,,,500,500,500")
	expect(t, result(trials.Head(0).Summarize("rt")), "N,Missing,Mean,SD,SE,Low,High,Median,Min,Max; 0,0,,,,,,,,")
	expect(t, must(trials.Groups("who")),
		"[{[p2] table of 3 rows and 4 columns} {[p10] table of 2 rows and 4 columns}]")
	expect(t, parse("a,b; 1,x; 3,x; ,; 5,y").Describe(),
		"[{a number 3 1 3 3 2 1 3 5} {b text 3 1 2 NaN NaN NaN NaN NaN}]")
	expect(t, result(parse("rt; 10; 9; x").Sort("rt")), `error: f:4: column "rt" holds "x"…`)
}

func TestSortAgreesWithAStableSort(t *testing.T) {
	type row struct {
		A, B  float64
		Index int
	}
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.SampledFrom([]float64{-1, 0, 2, 10, math.NaN()})
		rows := make([]row, rapid.IntRange(0, 30).Draw(t, "n"))
		for i := range rows {
			rows[i] = row{value.Draw(t, "a"), value.Draw(t, "b"), i}
		}
		got := must(must(must(From(rows)).Sort("A", "-B")).Ints("Index"))
		// cmp.Compare puts NaN first, so both comparisons are turned round.
		slices.SortStableFunc(rows, func(x, y row) int {
			return cmp.Or(cmp.Compare(-y.A, -x.A), cmp.Compare(y.B, x.B))
		})
		if expected := Map(rows, func(r row) int { return r.Index }); !slices.Equal(got, expected) {
			t.Fatalf("got %v, expected %v", got, expected)
		}
	})
}

func TestJoin(t *testing.T) {
	s := newSession(t)
	left := parse("id,rt; 02,5; 1,6; 3,7; ,8; 02,9")
	expect(t, result(left.Join(s.Host, parse("ID,rt,age; 1,a,20; 2.0,b,30; ,c,40"), "id")),
		"id,rt,rt.2,age; 02,5,b,30; 1,6,a,20; 3,7,,; ,8,,; 02,9,b,30")
	expect(t, s.warned(), `Join found no match for 2 rows, the first with id "3"`)
	expect(t, result(left.Join(s.Host, parse("id; 1; 1"), "id")), `error: the table to add has 2 rows with id "1"…`)
}

func TestStack(t *testing.T) {
	s := newSession(t)
	stacked := must(Stack(s.Host, parse("a,ok; 1,True"), must(New([]string{"b", "A"}, []string{"x"}, []float64{0.5})),
		parse("a,ok; 2,")))
	expect(t, spell(stacked), "a,ok,b; 1,true,; 0.5,,x; 2,,")
	expect(t, Map(stacked.Describe(), func(d Description) Kind { return d.Kind }), "[number bool text]")
	expect(t, s.warned(), `not all the stacked tables have "ok", "b"; the values are missing there`)
}

func TestPivots(t *testing.T) {
	wide := must(trials.Wider("cond", "rt", "who"))
	expect(t, spell(wide), "who,far,near,NA; p2,400,,600; p10,500,700,")
	expect(t, result(must(wide.Drop("NA")).Longer("cond", "rt", "far", "near")),
		"who,cond,rt; p2,far,400; p2,near,; p10,far,500; p10,near,700")
	expect(t, result(trials.Wider("ok", "rt", "who")), `error: more than one row has who "p10" and ok "true"…`)
}

func TestSeq(t *testing.T) {
	expect(t, Seq(0.1, 0.3, 0.1), "[0.1 0.2 0.3]")
	expect(t, Seq(1, -0.1, -0.35), "[1 0.65 0.3 -0.05]")
	expect(t, Seq(2, 2, 1), "[2]")
	expect(t, len(Seq(0, 2*math.Pi, math.Pi/25)), "51")
	defer func() { expect(t, recover(), "cannot count from 1 to 2 in steps of 0…") }()
	Seq(1, 2, 0)
}

func BenchmarkSummarize(b *testing.B) {
	for _, n := range []int{100_000, 1_000_000} {
		who, rt := make([]string, n), make([]float64, n)
		for i := range n {
			who[i], rt[i] = fmt.Sprint("p", i%500), float64(i*7919%1500)
		}
		t := must(New([]string{"who", "rt"}, who, rt))
		b.Run(fmt.Sprint("rows=", n), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				must(t.Summarize("rt", "who"))
			}
		})
	}
}
