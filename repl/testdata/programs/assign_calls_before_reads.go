package main

import (
	"encoding/json"
	"fmt"
)

type params struct {
	Rate   float64
	Trials int
}

func load(text string) (params, error) {
	var p params
	return p, json.Unmarshal([]byte(text), &p)
}

func bump(x *int) int { *x += 10; return 1 }

func pair(a, b int) [2]int { return [2]int{a, b} }

type node struct{ left, size int }

type tree struct {
	nodes []node
	next  int
}

func (t *tree) grow() int {
	t.nodes = append(t.nodes[:len(t.nodes):len(t.nodes)], node{})
	t.next++
	return len(t.nodes) - 1
}

func (t *tree) two() (int, int) { return t.grow(), t.grow() }

func generic[T any](x T, set func(*T) bool) (T, bool) { return x, set(&x) }

var total int

func add(n int) int { total += n; return n }

func main() {
	fmt.Println(load(`{"Rate": 0.5, "Trials": 3}`))
	fmt.Println(generic("old", func(s *string) bool { *s = "new"; return true }))

	x := 1
	a, b := x+1, bump(&x)
	var (
		c    = x * bump(&x)
		d, e = c + x, bump(&x)
	)
	fmt.Println(a, b, c, d, e, pair(x, bump(&x)), []int{x, bump(&x)}, node{left: x, size: bump(&x)})
	x = 0
	fmt.Println(pair(pair(x, 0)[0], bump(&x)), float64(x)+float64(bump(&x)))

	total = total + add(2)
	total += add(3)
	fmt.Println(total, add(4))

	t := &tree{nodes: make([]node, 1)}
	t.nodes[0].left = t.grow()
	t.nodes[0].size, t.nodes[1].size = t.two()
	t.nodes = append(t.nodes, node{left: t.grow()})
	seen := map[int]int{}
	seen[t.next] = t.grow()
	seen[t.next] += t.grow()
	fmt.Println(t.nodes, seen)
	n, part, late := len(t.nodes), t.nodes[6:], t.nodes[0].left+t.grow()
	fmt.Println(n, len(part), late)

	x = 0
	if y := 2; x+bump(&x) > y {
		fmt.Println("if", x)
	}
	switch x + bump(&x) {
	case 21:
		fmt.Println("switch")
	}
	for i := 0; x+bump(&x) < 55; i++ {
		if i == 1 {
			continue
		}
		fmt.Println("for", i, x)
	}
	for _, v := range pair(x, bump(&x)) {
		fmt.Println("range", v)
	}
	x = 0
	fmt.Println(x > 0 && x+bump(&x) > 5, x > 0 || x+bump(&x) > 5, x > 0 && x+bump(&x) == 21)

	ready, out := make(chan int), make(chan [2]int, 1)
	go func() { x = 100; ready <- 1 }()
	out <- [2]int{x, <-ready}
	fmt.Println(<-out)

	var p params
	fmt.Println(p, p.Trials, bump(&p.Trials))
	defer fmt.Println(x, bump(&x))
}
