package latin_test

import (
	"fmt"

	"cogpad/models/latin"
)

func Example() {
	puzzle, _ := latin.Puzzle("?B../..A./...A/....")
	fmt.Println(puzzle.Text("complexity"), puzzle.Answer())
	for capacity := 3.0; capacity <= 4; capacity++ {
		fmt.Printf("capacity %v: %.2f\n", capacity, latin.Solver{Capacity: capacity}.Probability(puzzle, "A"))
	}
	// Output:
	// quaternary A
	// capacity 3: 0.33
	// capacity 4: 1.00
}
