package main

import (
	"errors"
	"fmt"
)

type point struct{ x int }

func (p point) get() int { return p.x }

func report(f func()) {
	defer func() { fmt.Println(recover()) }()
	f()
}

func main() {
	for _, getter := range []interface{ get() int }{(*point)(nil), point{}} {
		report(func() { getter.get() })
	}
	report(func() { (*point).get(nil) })
	n := 5
	report(func() { _ = make([]int, n, 3) })
	n = -1
	report(func() { _ = make([]int, n, 3) })
	fmt.Println(error.Error(errors.New("a method of a built-in type")))
}
