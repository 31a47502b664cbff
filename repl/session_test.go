package repl_test

import (
	"context"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"cogpad/repl"
)

func wantOutput(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRedeclaringSaysWhoKeepsTheOldName(t *testing.T) {
	b := newBench(t)
	wantOutput(t, b.must("n := 2\nfunc twice() int { return 2 * n }\nn := 3\ntwice()"), "6\n")
	wantOutput(t, b.stderr.take(), "")
	wantOutput(t, b.must("n := 0.5\ntwice()"), "6\n")
	wantParts(t, b.stderr.take(), "twice still uses the old n")
}

func TestPositionalLiteralsOfEarlierTypes(t *testing.T) {
	b := newBench(t)
	b.must("type point struct{ x, y int }\ntype line struct{ from, to point }\ntype box[T any] struct{ value T }")
	wantOutput(t,
		b.must("fmt.Println(line{point{1, 2}, point{3, 4}}, *[]*point{{5, 6}}[0], map[point]box[int]{{7, 8}: {9}})"),
		"{{1 2} {3 4}} {5 6} map[{7 8}:{9}]\n")
	for source, want := range map[string]string{
		"point{1}": "too few values", "point{1, 2, 3}": "too many values", "point{1, `y`}": "as int value",
		"time.Time{0, 0, nil}": "unexported field",
	} {
		_, reports := b.enter(source)
		wantParts(t, reports, want)
	}
}

func TestTypesMadeFromEarlierTypes(t *testing.T) {
	b := newBench(t)
	b.must("type point struct{ x int }\ntype place point\ntype place point\ntype spot = place\n" +
		"type same = spot\ntype digit int")
	wantOutput(t, b.must(`fmt.Printf("%T %T %v", place{1}, same(point{2}), digit(3))`), "main.place main.place 3")
	_, reports := b.enter("type loop loop\ntype (a b; b a)")
	wantParts(t, reports, "line 1, column 6: invalid recursive type", "line 2, column 7: invalid recursive type")
}

func TestAMethodsNewSignatureIsRefusedToOldGenericCode(t *testing.T) {
	b := newBench(t)
	b.must("type t struct{}\nfunc (t) size() int { return 1 }\n" +
		"func sizeOf[T interface{ size() int }](x T) int { return x.size() }\n" +
		"func (t) size() string { return `large` }")
	if stdout, reports := b.enter("sizeOf(t{})"); stdout != "" || reports == "" {
		t.Errorf("printed %q", stdout)
	}
}

func TestInterruptsLeaveTheSessionWhole(t *testing.T) {
	for _, endless := range []string{
		"for {}", "for i := 0; ; i++ {}", "again: goto again", "time.Sleep(time.Hour)", "<-time.After(time.Hour)",
		"for { func() { defer func() { recover() }(); for {} }() }",
		"for range func(yield func() bool) { for yield() {} } {}",
		"sort.Slice([]int{1, 2}, func(i, j int) bool { for {} })",
		"var wg sync.WaitGroup; wg.Go(func() { for {} }); wg.Wait()",
	} {
		t.Run(endless, func(t *testing.T) {
			t.Parallel()
			b := newBench(t)
			b.must("n := 0; next := func() int { n++; return n }")
			ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
			defer cancel()
			if err := b.Eval(ctx, repl.Entry{Source: endless}); causeOf(err) != repl.Interrupted {
				t.Errorf("got %v", err)
			}
			wantOutput(t, b.must("next()"), "1\n")
		})
	}
}

func TestDeadlockIsReported(t *testing.T) {
	for _, blocked := range []string{"<-make(chan int)", "select {}", "var mu sync.Mutex; mu.Lock(); mu.Lock()"} {
		_, reports := newBench(t).enter(blocked)
		wantParts(t, reports, "deadlock")
	}
}

func TestRunawayRecursionFitsAWorkersStack(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(64 << 20))
	for _, runaway := range []string{
		"func f(n int) int { return f(n+1) + 1 }\nf(0)",
		"type node interface{ depth() int }\ntype ring struct{ next node }\n" +
			"func (r *ring) depth() int { return 1 + r.next.depth() }\nr := &ring{}; r.next = r; r.depth()",
		"var f func(int) int; f = func(n int) int { defer func() {}(); return f(n + 1) }; f(0)",
	} {
		_, reports := newBench(t).enter(runaway)
		wantParts(t, reports, "stack overflow")
	}
}

func TestSourcePastALimitIsRefused(t *testing.T) {
	for source, want := range map[string]string{
		"`" + strings.Repeat("x", 2<<20) + "`":                      "limit",
		"func f(x int) {" + strings.Repeat("x++;", 41_000) + "}":    "operations",
		strings.Repeat("(", 5000) + "1" + strings.Repeat(")", 5000): "nest",
		"1" + strings.Repeat("+1", 50_000):                          "nest",
	} {
		err := newBench(t).Eval(t.Context(), repl.Entry{Source: source})
		if causeOf(err) != repl.Rejected {
			t.Fatalf("got %.200v", err)
		}
		wantParts(t, err.Error(), want)
	}
}

func TestSessionsShareNothing(t *testing.T) {
	first, second := newBench(t), newBench(t)
	const draw = "rand.Uint64(); distuv.Normal{Sigma: 1}.Rand()"
	drawn := first.must(draw)
	first.must("x := 1\ntype t struct{}\nos.WriteFile(`mine.txt`, nil, 0o666)\n" + draw)
	wantOutput(t, second.must(draw), drawn)
	for _, source := range []string{"x", "t{}", "os.ReadFile(`mine.txt`)"} {
		if _, reports := second.enter(source); reports == "" {
			t.Errorf("%s works in another session", source)
		}
	}
	for _, source := range []string{"distuv.UnitNormal.Mu = 5", "mu := &distuv.UnitNormal.Mu; *mu = 5"} {
		_, reports := first.enter(source)
		wantParts(t, reports, "distuv.UnitNormal", "copy")
	}
	wantOutput(t, second.must("distuv.UnitNormal.Mu"), "0\n")
}
