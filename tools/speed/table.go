//go:build unix

package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

func printRow(cells ...string) { fmt.Printf("| %s |\n", strings.Join(cells, " | ")) }

func printHeader(names ...string) {
	fmt.Println()
	printRow(names...)
	fmt.Println("|" + strings.Repeat("---|", len(names)))
}

// figure rounds to two significant digits, or to a whole number if that is finer.
func figure(x float64) string {
	return strconv.FormatFloat(x, 'f', max(0, 1-int(math.Floor(math.Log10(x)))), 64)
}
