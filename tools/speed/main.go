//go:build unix

// Command speed times cogpad beside Python and compiled Go that do the same work, and
// prints the main tables of docs/speed.md. Run it from the checkout, on an idle machine:
//
//	go run ./tools/speed -python PYTHON_WITH_NUMPY_AND_NUMBA
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"runtime"
)

func main() {
	log.SetFlags(0)
	python := flag.String("python", "python3", "a Python that has NumPy and Numba")
	rounds := flag.Int("rounds", 5, "how often to take each measurement; the best counts")
	only := flag.String("only", "", "a regular expression for the rows to measure")
	flag.Parse()
	wanted, err := regexp.Compile(*only)
	if err != nil || *rounds < 1 || flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := report(*python, *rounds, wanted); err != nil {
		log.Fatal("speed: ", err)
	}
}

func report(python string, rounds int, wanted *regexp.Regexp) error {
	dir, err := os.MkdirTemp("", "cogpad-speed")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	b, err := newBench(dir, python)
	if err != nil {
		return err
	}
	fmt.Printf("%s/%s, %d cores, %s, %s; best of %d.\n",
		runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), b.peers, rounds)

	printHeader("Work", "cogpad", "Against", "Ratio")
	for _, r := range b.races() {
		if wanted.MatchString(r.work) {
			if err := r.print(rounds); err != nil {
				return fmt.Errorf("%s: %w", r.work, err)
			}
		}
	}
	if err := b.printScripts(rounds, wanted); err != nil {
		return err
	}
	printHeader("Growth in", "Size", "Time", "Peak memory")
	for _, g := range b.growths() {
		if wanted.MatchString(g.what) {
			if err := g.print(rounds); err != nil {
				return fmt.Errorf("%s: %w", g.what, err)
			}
		}
	}
	return nil
}
