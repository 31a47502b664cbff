//go:build unix

package main

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

// printScripts prints the table of scripts beside compiled Go.
func (b *bench) printScripts(rounds int, wanted *regexp.Regexp) error {
	printHeader("Script", "Compiled Go", "As a program", "As entries")
	models, _ := filepath.Glob(filepath.Join(b.dir, "models", "*.go"))
	var logs [2]float64
	measured := 0
	for _, path := range append(models, filepath.Join(b.dir, "hook.go"), filepath.Join(b.dir, "likelihood.go")) {
		name, _ := filepath.Rel(b.dir, strings.TrimSuffix(path, ".go"))
		if !wanted.MatchString(name) {
			continue
		}
		seconds, ratios, err := b.besideGo(path, rounds)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if strings.HasPrefix(name, "models") {
			measured++
			logs[0], logs[1] = logs[0]+math.Log(ratios[0]), logs[1]+math.Log(ratios[1])
		}
		printRatios(name, figure(1e3*seconds)+" ms", ratios)
	}
	if n := float64(measured); measured == len(models) {
		printRatios("geometric mean of the models", "", [2]float64{math.Exp(logs[0] / n), math.Exp(logs[1] / n)})
	}
	return nil
}

func printRatios(name, time string, ratios [2]float64) {
	printRow(name, time, figure(ratios[0])+"×", figure(ratios[1])+"×")
}

var heading = regexp.MustCompile(`(?s)^.*\nimport \(.*?\n\)`)

// besideGo times a Go file when it is compiled, and gives the ratios to that of running it as a program and as entries.
func (b *bench) besideGo(path string, rounds int) (seconds float64, ratios [2]float64, err error) {
	source, err := os.ReadFile(path)
	if err != nil {
		return 0, ratios, err
	}
	binary, entries := strings.TrimSuffix(path, ".go"), strings.TrimSuffix(path, ".go")+".cog"
	if _, err := output(exec.Command("go", "build", "-o", binary, path)); err != nil {
		return 0, ratios, err
	}
	if err := os.WriteFile(entries, append(heading.ReplaceAll(source, nil), "main()\n"...), 0o644); err != nil {
		return 0, ratios, err
	}
	samples, err := best(rounds, selfTimed(b.program(binary).onCores(1)),
		selfTimed(b.cogpad("run", path).onCores(1)), selfTimed(b.cogpad("run", entries).onCores(1)))
	if err != nil {
		return 0, ratios, err
	}
	compiled := samples[0]
	for i, script := range samples[1:] {
		// Where Go fuses a multiplication and an addition, the last digits differ.
		if !(math.Abs(script.result-compiled.result) <= 1e-3*math.Abs(compiled.result)) {
			return 0, ratios,
				fmt.Errorf("the script's result is %v; expected compiled Go's, %v", script.result, compiled.result)
		}
		ratios[i] = script.time / compiled.time
	}
	return compiled.time, ratios, nil
}
