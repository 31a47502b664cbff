package repl_test

import (
	"fmt"
	"testing"

	"cogpad/repl"
)

func TestKeysWithIdentitiesRangeInTheOrderOfTheirFirstUse(t *testing.T) {
	b := newBench(t)
	b.must("type node struct{ id int; links map[*node]int }\ntype edge struct{ to *node }")
	for _, key := range [][2]string{
		{"*node", "&node{}"}, {"edge", "edge{&node{}}"}, {"[1]*int", "[1]*int{new(int)}"},
		{"any", "&node{}"}, {"chan int", "make(chan int)"}, {"error", "errors.New(`e`)"},
	} {
		wantOutput(t, b.must(fmt.Sprintf(`{
			var keys []%[1]s
			for range 300 { keys = append(keys, %[2]s) }
			m := map[%[1]s]int{}
			for i, at := range rand.Perm(300) { m[keys[at]] = i }
			fmt.Print(slices.IsSorted(slices.Collect(maps.Values(maps.Clone(m)))), len(m))
		}`, key[0], key[1])), "true 300")
	}
}

// A loop that stops early must see what a whole loop over a copy sees, whatever has happened to the map.
func TestWorklistsKeepTheOrderOfTheirKeys(t *testing.T) {
	newBench(t).must(`
		todo := map[int]bool{}
		for i := range 80 { todo[3*i] = true }
		for round := range 600 {
			before, seen, limit := slices.Sorted(maps.Keys(maps.Clone(todo))), []int{}, 1 + rand.IntN(3)
			for key := range todo {
				seen = append(seen, key)
				todo[rand.IntN(300)] = true
				if rand.IntN(2) == 0 { delete(todo, key) }
				if len(seen) == limit { break }
			}
			Check(slices.Equal(seen, before[:len(seen)]), fmt.Sprint(round, seen, before))
			switch rand.IntN(40) {
			case 0:
				json.Unmarshal(fmt.Appendf(nil, "{\"%d\": true}", -round), &todo)
			case 1:
				clear(todo)
				for i := range 80 { todo[2*i+round%2] = true }
			case 2:
				Check(len(slices.Collect(maps.Keys(todo))) == len(todo), "a whole loop misses keys")
			}
		}
		odd := map[float64]int{}
		for i := range 50 { odd[float64(i)] = 1 }
		for range 5 { for range odd { break } }
		odd[math.NaN()], odd[math.NaN()] = 1, 1
		for range 5 { for range odd { break } }
		Check(len(slices.Collect(maps.Values(odd))) == 52, "NaNs are lost")`)
}

func BenchmarkWorklist(b *testing.B) {
	for _, n := range []int{1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			session := newBench(b)
			session.must(`func drain(n int) {
				todo := map[int]bool{}
				for i := range n { todo[i] = true }
				for len(todo) > 0 {
					for key := range todo {
						if delete(todo, key); key < n { todo[key+n] = true }
						break
					}
				}
			}`)
			for b.Loop() {
				if err := session.Eval(b.Context(), repl.Entry{Source: fmt.Sprintf("drain(%d)", n)}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
