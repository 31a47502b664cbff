//go:build unix

package main

import (
	"fmt"
	"math"
	"path/filepath"

	"golang.org/x/sys/cpu"
)

// A race is a row of the first table.
type race struct {
	work, unit   string
	ours, theirs measure // theirs is nil if there is no rival
	rival        string
	tolerance    float64 // how far sampling error may set the two results apart
}

func (b *bench) races() []race {
	network := b.program(filepath.Join(b.dir, "network"), "50000")
	numba := selfTimed(b.peer("comparison.py", "numba", "5000"))
	kernel := func(name, disabled string) race {
		return race{
			work: "Noisy network, one core, " + name, unit: "ns a cycle", tolerance: 0.3,
			ours: selfTimed(network.onCores(1).with("GODEBUG=" + disabled)), rival: "Numba", theirs: numba,
		}
	}
	paper := func(trials string) race {
		return race{
			work: "Process start to the paper's result, " + trials + " trials a pair", unit: "ms",
			ours:  startToExit(b.cogpad("run", "zorzi-butterworth", "trials="+trials).onCores(1)),
			rival: "NumPy", theirs: startToExit(b.peer("comparison.py", "numpy", trials)),
		}
	}
	var races []race
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ {
		races = append(races, kernel("AVX-512", ""))
	}
	if cpu.X86.HasAVX2 {
		races = append(races, kernel("AVX2", "cpu.avx512f=off"))
	}
	portable := kernel("portable Go", "")
	portable.ours = selfTimed(b.program(filepath.Join(b.dir, "network"), "5000").onCores(1).with("GODEBUG=cpu.all=off"))
	return append(races, portable,
		race{
			work: "Noisy network, two cores", unit: "ns a cycle",
			ours: selfTimed(network.onCores(2)), rival: "one core", theirs: selfTimed(network.onCores(1)),
		},
		race{
			work: "Rank-5 lesion study, all tuples scored", unit: "ms", tolerance: 0.03,
			ours:  selfTimed(b.cogpad("run", "lesion.cog", "repeats=30").onCores(1)),
			rival: "NumPy", theirs: selfTimed(b.peer("lesion.py", "30")),
		},
		paper("2000"), paper("100"),
		race{
			work: "A script's own model, a leaky accumulator", unit: "ns a step", tolerance: 2,
			ours:  selfTimed(b.cogpad("run", "lca.cog", "trials=5000").onCores(1)),
			rival: "Numba", theirs: selfTimed(b.peer("lca.py", "numba", "5000")),
		},
		race{
			work: "Fitting ε and w⁻ to 36 means, two cores", unit: "s",
			ours: selfTimed(b.cogpad("run", "fit.cog").onCores(2)),
		},
		race{work: "Start to prompt", unit: "ms", ours: startTo(b.cogpad(), prompted)},
		race{work: "Start to the first answer", unit: "ms", ours: startTo(b.cogpad(), answered)},
		race{work: "A simple entry", unit: "ms", ours: atPrompt(b.cogpad(), simpleEntry)},
		race{work: "Completion", unit: "ms", ours: atPrompt(b.cogpad(), completion)},
	)
}

func (r race) print(rounds int) error {
	measures := []measure{r.ours}
	if r.theirs != nil {
		measures = append(measures, r.theirs)
	}
	samples, err := best(rounds, measures...)
	if err != nil {
		return err
	}
	ours := samples[0]
	against, ratio := "", ""
	if r.theirs != nil {
		theirs := samples[1]
		if !(math.Abs(ours.result-theirs.result) <= r.tolerance) {
			return fmt.Errorf("cogpad's result is %v and that of %s is %v, so they did not do the same work",
				ours.result, r.rival, theirs.result)
		}
		against, ratio = r.rival+", "+figure(theirs.time), figure(theirs.time/ours.time)+"×"
	}
	printRow(r.work, figure(ours.time)+" "+r.unit, against, ratio)
	return nil
}
