package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"cogpad/scripts"
)

// BenchmarkBesideJAGS gives the least effective sample size for each second on one core, of the shipped script's
// hierarchical model and of the same in JAGS, on twelve real people.
func BenchmarkBesideJAGS(b *testing.B) {
	raw, err := os.ReadFile("../shared/data/human/against_five.txt")
	if err != nil {
		b.Skip("../shared is absent")
	}
	dir, trials := b.TempDir(), "participant,x,rt\n"
	for line := range strings.Lines(string(raw)) {
		var id, block, number, digit, response, rt, wrong float64
		fmt.Sscan(line, &id, &block, &number, &digit, &response, &rt, &wrong)
		if id < 12 && wrong == 0 && rt >= 250 && rt <= 2000 {
			trials += fmt.Sprintf("%v,%v,%v\n", id, []int{1, 0, -1, -1, 0, 1}[int(digit)], rt)
		}
	}
	shipped, _ := scripts.Find("hierarchy")
	const least = `
least := math.Inf(1)
for _, e := range slices.Concat(result.Group, result.People) { least = min(least, e.ESS) }
os.WriteFile("least", []byte(fmt.Sprint(least)), 0o644)`
	for name, text := range map[string]string{"trials.csv": trials, "fit.cog": shipped.Source + least} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			b.Fatal(err)
		}
	}
	b.Run("cogpad", func(b *testing.B) {
		var sizes, seconds float64
		for seed := 1; b.Loop(); seed++ {
			command := exec.Command("cogpad", "run", "fit.cog", "data=trials.csv", fmt.Sprint("seed=", seed))
			command.Dir, command.Env = dir, []string{"GOMAXPROCS=1"}
			if output, err := command.CombinedOutput(); err != nil {
				b.Fatalf("%v\n%s", err, output)
			}
			var size float64
			text, _ := os.ReadFile(filepath.Join(dir, "least"))
			fmt.Sscan(string(text), &size)
			sizes, seconds = sizes+size,
				seconds+(command.ProcessState.UserTime()+command.ProcessState.SystemTime()).Seconds()
		}
		b.ReportMetric(sizes/seconds, "ESS/s")
	})
	b.Run("JAGS", func(b *testing.B) {
		source, _ := filepath.Abs("testdata/lognormal.R")
		for b.Loop() {
			command := exec.Command("Rscript", source)
			command.Dir = dir
			output, err := command.Output()
			var size, seconds float64
			if _, scanErr := fmt.Sscan(string(output), &size, &seconds); scanErr != nil {
				b.Fatalf("it needs R with rjags and posterior: %v\n%s", err, output)
			}
			b.ReportMetric(size/seconds, "ESS/s")
		}
	})
}
