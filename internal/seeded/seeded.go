// Package seeded makes a package's property tests repeat. Import it in one test file, for its effect alone.
// The flag -rapid.seed still chooses other cases, and -rapid.seed=0 draws fresh ones.
package seeded

import (
	"flag"

	_ "pgregory.net/rapid" // declares the flag
)

func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}
