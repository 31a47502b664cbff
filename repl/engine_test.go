package repl_test

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"cogpad/repl"
	"cogpad/repl/internal/machine"
)

// entriesAgree returns what entries print and report, which must be the same in each engine.
func entriesAgree(t *testing.T, source string) string {
	t.Helper()
	return enginesAgree(t, source, func(b *bench) string {
		stdout, reports := b.enter(source)
		return stdout + reports
	})
}

func TestIntegersAgreeAtTheirEdges(t *testing.T) {
	for _, kind := range []string{"int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			var constants []string
			for _, n := range []string{"1", "2", "3", "7", "64", "100", "most/2 + 1", "most - 2", "most"} {
				constants = append(constants,
					strings.ReplaceAll("x/(N), x%(N), x*(N), x+(N), (N)-x, x&(N), x>>((N)%70)", "N", n))
			}
			most := "math.Max" + strings.ToUpper(kind[:1]) + kind[1:]
			got := entriesAgree(t, fmt.Sprintf(`type T = %s
				const most = %s
				var edges []T
				for _, n := range []uint64{0, 1, 2, 7, 63, 64, 101, most/3, most, 1<<53 + 1, 1<<63 + 1<<10 + 1} {
					edges = append(edges, T(n), -T(n), ^T(n))
				}
				for _, x := range edges {
					fmt.Println(%s)
					fmt.Println(int8(x), int16(x), int32(x), int(x), uint8(x), uint16(x), uint32(x), uint(x))
					fmt.Println(float32(x), float64(x))
					for _, y := range edges {
						fmt.Println(x+y, x-y, x*y, x&y, x|y, x^y, x&^y)
						fmt.Println(x < y, x <= y, x == y, x > y, min(x, y), max(x, y))
						if y != 0 { fmt.Println(x/y, x%%y) }
						if y >= 0 { fmt.Println(x<<y, x>>y) }
					}
				}`, kind, most, strings.Join(constants, ", ")))
			if lines := strings.Count(got, "\n"); lines < 33*33*2 {
				t.Errorf("only %d lines: %.500s", lines, got)
			}
		})
	}
}

func TestFloatsAgreeToTheBit(t *testing.T) {
	for _, width := range []string{"32", "64"} {
		got := entriesAgree(t, strings.ReplaceAll(`var edges []floatW
			for _, x := range []float64{0, 0.5, 1, 1.1, 2.5, 127.9, 128, 256, 7e4, 1<<31, 1<<32, 1<<63, 1<<64,
				1e300, 5e-324, 1e-40, math.Inf(1), math.NaN()} {
				edges = append(edges, floatW(x), -floatW(x))
			}
			func show(xs ...floatW) { for _, x := range xs { fmt.Printf("%x ", math.FloatWbits(x)) }; fmt.Println() }
			for _, x := range edges {
				wide := float64(x)
				show(-x, x*0.1, 0.1-x, 3/x, max(0, x), max(x, 0), floatW(math.Sqrt(wide)))
				show(floatW(math.Abs(wide)))
				show(floatW(math.Floor(wide)), floatW(math.Ceil(wide)), floatW(math.Trunc(wide)))
				show(floatW(float32(x)), math.FloatWfrombits(math.FloatWbits(x)+1))
				fmt.Println(int8(x), int16(x), int32(x), int(x), uint8(x), uint16(x), uint32(x), uint(x))
				fmt.Println(math.IsNaN(wide))
				for _, y := range edges {
					show(x+y, x-y, x*y, x/y, min(x, y), max(x, y))
					fmt.Println(x == y, x != y, x < y, x <= y, x > y, x >= y, !(x < y))
					fmt.Println(complex(x, y)*complex(y, 1)-complex(1, x))
					if x == y { fmt.Print("=") }
					if x != y { fmt.Print("≠") }
					if !(x <= y) { fmt.Print(">") }
				}
			}`, "W", width))
		if lines := strings.Count(got, "\n"); lines < 36*36*2 {
			t.Errorf("only %d lines: %.500s", lines, got)
		}
	}
}

func TestPanicsHaveTheSamePlacesAndBacktraces(t *testing.T) {
	for _, fault := range []string{
		"return xs[n]", "xs[n] = 1", "return len(xs[n:])", "return p.n", "p.n = n", "*p = cell{}",
		"return p.cells[n-9]",
		"return 1 / (n - 9)", "return 1 << -n", `return int("abc"[n])`, "return [2]int{}[n]", "m[n] = 1",
		"return any(n).(cell).n", "return any(cell{}).(int)", "return s.size()", "s = p; return s.size()",
		"return f(n)",
		"return len(make([]int, -n))", "return len(make([]int, n, 3))",
		`panic("own")`, `return len(strings.Repeat("a", -n))`,
		"sort.Search(n, func(i int) bool { return xs[i] > 0 })", "defer func() { xs[n]++ }()",
		"defer fmt.Println(n); return xs[n]",
		`defer func() { fmt.Println("last", n) }(); defer fmt.Println("first"); n++; return xs[n]`,
		`defer func(k int) { _ = xs[k] }(n); defer func() { panic("second") }(); panic("first")`,
		`var mu sync.Mutex; mu.Lock(); defer mu.Unlock(); defer func() { func() { _ = recover() }() }(); return p.n`,
		"for v := range slices.Values([]int{1, n}) { xs[v]++ }",
	} {
		got := entriesAgree(t, `type cell struct { n int; cells [2]int }
			func (c cell) size() int { return c.n }
			var ( xs = []int{1, 2}; p *cell; m map[int]int; s interface{ size() int }; f func(int) int )
			func inner(n int) int {
				if n == 9 { `+fault+` }
				return 0
			}
			func middle(n, depth int) int {
				if depth > 0 { return middle(n, depth-1) }
				return inner(n)
			}
			for i := 300; ; i-- { middle(i, 3) }`)
		if !strings.Contains(got, "in middle, line 9") || !strings.Contains(got, "(3 times)") {
			t.Errorf("%s:\n%s", fault, got)
		}
	}
}

func TestCallsNestExactlyAsDeep(t *testing.T) {
	got := entriesAgree(t, `deepest := 0
		func note(n int) { deepest = n }
		func down(n int, trail *int) int { note(n); return down(n+1, &n) + *trail }
		down(1, nil)
		deepest`)
	if !strings.HasPrefix(got, "49998\n") || !strings.Contains(got, "stack overflow") {
		t.Error(got)
	}
	got = entriesAgree(t, `func guarded(n int) int {
			if n == 3000 { recover(); return 0 }
			return guarded(n+1) + 1
		}
		guarded(0)`)
	if got != "3000\n" {
		t.Errorf("a recursion that leaves machine code at every call gave %q", got)
	}
}

func TestCompiledCodeSeesWhatIsDeclaredAgain(t *testing.T) {
	got := entriesAgree(t, `func rate() int { return 1 }
		type unit struct{ n int }
		func (u unit) size() int { return u.n }
		func pick[T any](a, b T) T { return a }
		var sized interface{ size() int } = unit{10}
		early := rate
		func sum() (all [6]int) {
			for range 300 {
				taken := rate
				all = [6]int{rate(), taken(), early(), unit{10}.size(), sized.size(), pick(1, 2)}
			}
			return all
		}
		fmt.Println(sum())
		func rate() int { return 2 }
		func (u unit) size() int { return -u.n }
		func pick[T any](a, b T) T { return b }
		fmt.Println(sum())
		ask, answer := make(chan int), make(chan int)
		func serve() { for n := range ask { answer <- n * rate() } }
		close(ask); serve(); ask = make(chan int)
		go serve()
		ask <- 5; fmt.Println(<-answer)
		func rate() int { return 3 }
		ask <- 5; fmt.Println(<-answer); close(ask)`)
	if expected := "[1 1 1 10 10 1]\n[2 2 1 -10 -10 2]\n10\n15\n"; got != expected {
		t.Errorf("got %q; expected %q", got, expected)
	}
	got = entriesAgree(t, `func rate() int { return 1 }
		next, _ := iter.Pull(func(yield func(int) bool) { for yield(rate()) {} })
		fmt.Println(next())
		func rate() int { return 2 }
		fmt.Println(next())`)
	if got != "1 true\n2 true\n" {
		t.Errorf("a suspended iterator gave %q", got)
	}
}

func TestMapsRangeInOrderAsTheyChange(t *testing.T) {
	got := entriesAgree(t, `func list[K comparable, V any](m map[K]V) { for k, v := range m { fmt.Print(k, "=", v, " ") } }
		a, b := map[string][40]int{"y": {}, "x": {}}, map[int]string{3: "c", -1: "a", 2: "b"}
		for k, v := range a { v[0]++; a["y"] = v; fmt.Print(k, v[0], " ") }
		list(b); list(b)
		delete(b, 2); b[0] = "z"; list(b)
		list(map[int]string{7: "p", 5: "q", 6: "r"}); list(map[int]string(nil))
		for k := range b { delete(b, 0); b[9] = ""; fmt.Print(k, " ") }`)
	if expected := "x1 y2 -1=a 2=b 3=c -1=a 2=b 3=c -1=a 0=z 3=c 5=q 6=r 7=p -1 3 "; got != expected {
		t.Errorf("got %q; expected %q", got, expected)
	}
}

// interruptOnOutput runs an entry, and interrupts it once it has printed something.
func (b *bench) interruptOnOutput(source string) error {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go func() {
		for b.stdout.take() == "" && ctx.Err() == nil {
			runtime.Gosched()
		}
		runtime.GC() // which has to stop the loop too
		cancel()
	}()
	return b.Eval(ctx, repl.Entry{Source: source})
}

func TestEveryKindOfEndlessCodeIsInterrupted(t *testing.T) {
	b := newBenchFor(t, machine.CompileAll)
	b.must(`func fib(n int) int { if n < 2 { return n }; return fib(n-1) + fib(n-2) }
		func slow() { defer func() {}(); for {} }
		func knot(n int) { if n > 0 { goto B }; A: n++; B: n--; goto A }`)
	for _, endless := range []string{"for {}", "fib(200)", "slow()", "knot(1)", "for x := 0.0; ; { x = math.Cos(x) }"} {
		if err := b.interruptOnOutput("fmt.Println(1); " + endless); causeOf(err) != repl.Interrupted {
			t.Errorf("%s: %v", endless, err)
		}
	}
}

// The only references to the nodes are in registers, frames, closures and arguments, while the collector runs and
// stacks grow.
func TestPointersSurviveCollection(t *testing.T) {
	b := newBenchFor(t, machine.CompileAll)
	done := make(chan struct{})
	defer close(done)
	go func() {
		for {
			select {
			case <-done:
				return
			default:
				runtime.GC()
			}
		}
	}()
	got := b.must(`type node struct { n int; name string; next *node }
		type wide struct { a, b, c, d, e []*node }
		func check(p *node) int { if p.name != strconv.Itoa(p.n) { panic("lost") }; return p.n }
		func fresh(n int) *node { return &node{n: n, name: strconv.Itoa(n)} }
		func rotate(w wide, depth int) wide {
			if depth == 0 { return w }
			held := w.a[0].next
			w.a[0].next = nil
			w = rotate(wide{w.b, w.c, w.d, w.e, w.a}, depth-1)
			w.e[0].next = fresh(depth + 100)
			if held != nil { check(held) }
			return w
		}
		total := 0
		for round := range 60 {
			list := func(n int) []*node { return []*node{fresh(n)} }
			w := rotate(wide{list(1), list(2), list(3), list(4), list(round)}, 5*round)
			total += check(w.e[0])
			total += len(strings.FieldsFunc("a b", func(r rune) bool { return check(fresh(int(r))) == ' ' }))
		}
		total`)
	if got != "1890\n" {
		t.Errorf("got %q", got)
	}
}

func TestFunctionsCrossToCompiledCodeWithAnySignature(t *testing.T) {
	inEachEngine(t, func(t *testing.T, b *bench) {
		b.must(`few := func(a int8, b float32, c *int, d string, e bool) (string, float32, int8) {
				return d + fmt.Sprint(*c, e), b / 2, -a
			}
			stacked := func(n uint16, names [3]string, x float64, lists [2][]int) ([2]string, float64) {
				return [2]string{names[n], fmt.Sprint(lists)}, x + 1
			}
			vast := func(xs [100]int) int { return xs[99] }`)
		for range 2 { // the first call compiles
			text, half, negated := b.Value("few").(func(int8, float32, *int, string, bool) (string, float32, int8))(5,
				3, new(7), "d", true)
			stacked := b.Value("stacked").(func(uint16, [3]string, float64, [2][]int) ([2]string, float64))
			pair, x := stacked(2, [3]string{"a", "b", "c"}, 0.5, [2][]int{{1}, {2, 3}})
			got := fmt.Sprintln(text, half, negated, pair, x, b.Value("vast").(func([100]int) int)([100]int{99: 4}))
			if expected := "d7 true 1.5 -5 [c [[1] [2 3]]] 1.5 4\n"; got != expected {
				t.Errorf("got %q; expected %q", got, expected)
			}
		}
	})
}

func TestHotFunctionsThatStayInterpretedAreNamed(t *testing.T) {
	b := newBenchFor(t, machine.CompileHot)
	b.must(`type many struct{ a, b, c, d, e, f, g, h [4]int }
		func wide(x, y, z many) int { return x.a[0] + 1 }
		func narrow(n int) int { return n + 1 }`)
	for entry, expected := range map[string]string{
		"for range 300 { wide(many{}, many{}, many{}); narrow(1) }": "wide stayed interpreted: " +
			"its parameters or results have too many fields",
		"for range 300 { narrow(1) }": "",
	} {
		if b.must(entry); strings.Join(b.Interpreted(), "\n") != expected {
			t.Errorf("%s: got %q; expected %q", entry, b.Interpreted(), expected)
		}
	}
	b = newBenchWith(t, repl.Options{NoCompile: true})
	b.must("func twice(n int) int { return 2 * n }\nfor i := range 300 { twice(i) }")
	if got := fmt.Sprint(b.Interpreted()); got != "[the entry's loop, twice stayed interpreted: "+
		"compiling is turned off]" {
		t.Error(got)
	}
}
