package main

import "fmt"

func main() {
	var p *[3]int
	for i := range *p {
		fmt.Println(i)
	}
	calls := 0
	get := func() *[2]int { calls++; return new([2]int) }
	for range *get() {
	}
	fmt.Println(calls)
}
