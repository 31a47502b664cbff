package read

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
)

// trialFile has the columns of a number-comparison study, about 41 bytes a row.
func trialFile(rows int) string {
	rng := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	text.WriteString("participant,task,correct,rt,problem,congruency,distance\n")
	for row := range rows {
		fmt.Fprintf(&text, "%d,magnitude,%d,%.4f,%d | %d,%s,%d\n", row/1000, rng.IntN(2), 0.3+rng.Float64(),
			rng.IntN(9), rng.IntN(9),
			[]string{"congruent", "neutral", "incongruent"}[rng.IntN(3)], rng.IntN(9))
	}
	return text.String()
}

// BenchmarkTable gives memory as a multiple of the file's size: all that
// reading allocates, which bounds its peak, and what the table keeps.
func BenchmarkTable(b *testing.B) {
	for _, test := range []struct {
		name    string
		rows    int
		dialect []string
	}{
		{"csv", 100_000, nil},
		{"csv", 1_000_000, nil},
		{"csv", 10_000_000, nil},
		{"decimal-commas", 1_000_000, []string{",", ";", ".", ","}},
		{"numbers-only", 1_000_000,
			[]string{"magnitude", "1", " | ", "", "incongruent", "1", "congruent", "2", "neutral", "3"}},
	} {
		b.Run(fmt.Sprintf("%s/rows=%d", test.name, test.rows), func(b *testing.B) {
			f := newFolder(b)
			content := strings.NewReplacer(test.dialect...).Replace(trialFile(test.rows))
			size := float64(len(content))
			f.write("trials.csv", content)
			var before, after runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&before)
			tab := must(Table(f.Host, "trials.csv"))
			runtime.GC()
			runtime.ReadMemStats(&after)
			if len(must(tab.Floats("rt"))) != test.rows {
				b.Fatal(tab)
			}
			for b.Loop() {
				must(Table(f.Host, "trials.csv"))
			}
			b.ReportMetric(size/1e6, "file-MB")
			b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/size, "allocated/file")
			b.ReportMetric(float64(after.HeapAlloc-before.HeapAlloc)/size, "kept/file")
		})
	}
}
