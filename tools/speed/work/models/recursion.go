//go:build ignore

// Calls and nothing else.
package main

import (
	"fmt"
	"time"
)

func fib(n int) int {
	if n < 2 {
		return n
	}
	return fib(n-1) + fib(n-2)
}

func work() float64 { return float64(fib(32)) }

func main() {
	start := time.Now()
	result := work()
	fmt.Printf("%.6g %.4f\n", result, time.Since(start).Seconds())
}
