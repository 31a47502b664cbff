package main

import (
	"fmt"
	"slices"
)

func nested() {
	for i := range slices.Values([]int{1, 2}) {
		for j := range slices.Values([]int{3, 4}) {
			defer fmt.Println(i, j)
		}
	}
	fmt.Println("returning")
}

func doubled() (n int) {
	for range slices.Values([]int{1, 2}) {
		defer func() { n *= 2 }()
	}
	return 5
}

func recovered() (text string) {
	for word := range slices.Values([]string{"lost"}) {
		defer func() { text = fmt.Sprint("recovered ", recover()) }()
		panic(word)
	}
	return "unreached"
}

func deferredRecover() {
	defer func() { fmt.Println("left:", recover()) }()
	defer func() { defer recover() }()
	panic("stopped")
}

func main() {
	nested()
	fmt.Println(doubled(), recovered())
	deferredRecover()
}
