// Command kernel writes the AVX2, AVX-512 and NEON code of models/compare/internal/kernel.
//
// The arithmetic is written once, in cycle.go, for any processor. The assembly
// finds the fields of that package's lanes struct by name, through go_asm.h.
package main

import (
	"flag"
	"log"
	"os"
	"path/filepath"
)

const (
	laneCount = 64
	laneBytes = 4
	// constantBytes is the size of a constant that fills the widest register.
	constantBytes = 64

	generatorName = "cogpad/tools/kernel"
)

func main() {
	options := flag.NewFlagSet("kernel", flag.ExitOnError) // avo has put its own among the usual flags
	out := options.String("out", ".", "the folder to write")
	options.Parse(os.Args[1:])
	for name, assembly := range map[string]func() ([]byte, error){"lanes_amd64.s": x86Code, "lanes_arm64.s": neonCode} {
		text, err := assembly()
		if err == nil {
			err = os.WriteFile(filepath.Join(*out, name), text, 0o666)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}

// functionName is that of the function which cycles all lanes until a busy one ends.
func functionName(set string, tabulated bool) string {
	if tabulated {
		return "advanceTable" + set
	}
	return "advance" + set
}
