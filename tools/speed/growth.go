//go:build unix

package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"github.com/dustin/go-humanize"
)

// A growth is a row of the second table: one job, at its usual size and at ten times that.
type growth struct {
	what  string
	usual int
	job   func(size int) (program, error)
}

func (b *bench) growths() []growth {
	run := func(parameter string) func(int) (program, error) {
		return func(size int) (program, error) {
			return b.cogpad("run", "run.cog", fmt.Sprint(parameter, "=", size)), nil
		}
	}
	return []growth{
		{"Trials of each of 72 pairs", 10_000, run("trials")},
		{"Numbers, with 10 trials of every pair", 99, run("largest")},
		{"Facts read, stored and asked", 100_000, func(size int) (program, error) {
			return b.cogpad("run", "facts.cog", "file=grown.facts"), b.write("grown.facts", "", size, factLine)
		}},
		{"Rows read, imported and summed up", 100_000, func(size int) (program, error) {
			return b.cogpad("run", "rows.cog", "file=grown.csv"),
				b.write("grown.csv", "id,block,left,right,correct,rt\n", size, trialLine)
		}},
		{"Entries piped to one session", 1000, func(size int) (program, error) {
			return b.cogpad().reading(size, entryLine), nil
		}},
	}
}

// A line writes line i of a file of the given size.
type line func(w io.Writer, i, size int)

// factLine has ten facts for each symbol, under 97 relations.
func factLine(w io.Writer, i, size int) {
	fmt.Fprintf(w, "r%d(s%d, s%d)\n", i%97, i/10, i*7919%(size/10))
}

// trialLine has a thousand trials for each participant.
func trialLine(w io.Writer, i, _ int) {
	left := i % 9
	fmt.Fprintf(w, "p%d,block%d,%d,%d,%d,%.1f\n",
		i/1000, i/250%4, 1+left, 1+(left+1+i/9%8)%9, min(1, i%20), 400+float64(i*7919%5000)/10)
}

// entryLine declares a variable, declares a function of it, and shows a call.
func entryLine(w io.Writer, i, _ int) {
	fmt.Fprintf(w,
		[]string{"x%[1]d := %[1]d\n", "func f%[1]d(n int) int { return n + x%[1]d }\n", "f%[1]d(1)\n"}[i%3], i/3)
}

func (b *bench) write(name, header string, size int, next line) error {
	file, err := os.Create(filepath.Join(b.dir, name))
	if err != nil {
		return err
	}
	w := bufio.NewWriter(file)
	w.WriteString(header)
	next.repeat(w, size)
	return errors.Join(w.Flush(), file.Close())
}

func (next line) repeat(w io.Writer, size int) {
	for i := range size {
		next(w, i, size)
	}
}

func (p program) reading(size int, next line) program {
	return func() *exec.Cmd {
		var input bytes.Buffer
		next.repeat(&input, size)
		command := p()
		command.Stdin = &input
		return command
	}
}

func (g growth) print(rounds int) error {
	var samples []sample
	for _, size := range []int{g.usual, 10 * g.usual} {
		p, err := g.job(size)
		if err != nil {
			return err
		}
		s, err := best(rounds, cost(p))
		if err != nil {
			return err
		}
		samples = append(samples, s[0])
	}
	usual, grown := samples[0], samples[1]
	printRow(g.what, humanize.Comma(int64(g.usual))+" → "+humanize.Comma(int64(10*g.usual)),
		figure(usual.time)+" → "+figure(grown.time)+" s", figure(usual.result)+" → "+figure(grown.result)+" MB")
	return nil
}

// cost measures a whole process in seconds. Its result is the peak resident
// megabytes of the process or of its worker, whichever is larger.
func cost(p program) measure {
	return func() (sample, error) {
		command, start := p(), time.Now()
		if _, err := output(command); err != nil {
			return sample{}, err
		}
		peak := float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
		if runtime.GOOS != "darwin" { // which alone counts bytes
			peak *= 1024
		}
		return sample{result: peak / 1e6, time: time.Since(start).Seconds()}, nil
	}
}
