package main

import (
	"fmt"
	"math"
)

func main() {
	const tiny = -1e-400
	var underflow float64 = tiny
	var narrow float32 = -1e-60
	zero := 0.0
	negative := -zero
	fmt.Println(underflow, narrow, negative, negative+0, negative-0, 0+negative, 0-zero, negative*1, -negative)
	fmt.Println(math.Signbit(negative), 1/negative, min(zero, negative), max(negative, zero))
}
