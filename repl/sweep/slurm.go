package sweep

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"
)

// An Array is a sweep as a Slurm job array.
type Array struct {
	Shards  int
	Command []string // the cogpad command line that runs the sweep, without --shard
	Options []string // for sbatch
}

// Check refuses what sbatch could not do, before any folder is made.
func (a Array) Check() error {
	if a.Shards < 1 || a.Shards > MostPoints {
		return fmt.Errorf("--slurm takes the number of jobs, from 1 to %d, but was given %d", MostPoints, a.Shards)
	}
	for _, option := range a.Options {
		name, _, _ := strings.Cut(option, "=")
		if name == "--array" || name == "--wrap" || strings.HasPrefix(option, "-a") {
			return fmt.Errorf("sbatch's option %s is set by cogpad: --slurm N makes an array of N jobs", option)
		}
	}
	if len(a.Options) > 0 && !strings.HasPrefix(a.Options[0], "-") {
		return fmt.Errorf("what follows -- goes to sbatch, and %q is no option; put parameters before the --", a.Options[0])
	}
	return nil
}

// Submit hands the sweep to sbatch, whose answer goes to stdout. The jobs must
// see this program, the current folder and the sweep's folder at the same paths.
func (s *Sweep) Submit(a Array, stdout io.Writer) error {
	t, err := s.tally(Whole)
	if err != nil {
		return err
	}
	if len(t.pending) == 0 {
		return (&run{Sweep: s, tally: t, size: t.total()}).conclude(Whole, 0)
	}
	dir, err := filepath.Abs(filepath.Join(s.folder.dir, slurmFolder))
	if err != nil {
		return err
	}
	if strings.Contains(dir, `\`) { // Slurm drops it from the name of a log, and the job then fails without a word
		return fmt.Errorf(`the jobs could not write their logs in %s, because of the \; rename that folder`, dir)
	}
	job := filepath.Join(dir, "job.sh")
	if err := errors.Join(os.MkdirAll(dir, 0o777), writeWhole(job, []byte(a.script(s.config.Dir)))); err != nil {
		return err
	}
	// The user's options come later, and so win.
	logPattern := filepath.Join(strings.ReplaceAll(dir, "%", "%%"), "%A_%a.log")
	args := []string{"--job-name=cogpad-sweep", "--output=" + logPattern, fmt.Sprintf("--array=0-%d", a.Shards-1)}
	sbatch := exec.Command("sbatch", append(append(args, a.Options...), job)...)
	sbatch.Stdout, sbatch.Stderr = stdout, s.config.Stderr
	logs := filepath.Join(s.folder.dir, slurmFolder)
	if err := sbatch.Run(); err != nil {
		return fmt.Errorf("sbatch did not succeed (%w); if jobs ran, their messages are in %s", err, logs)
	}
	s.say("%s in %s, whose messages go to %s. When they have ended, %s prints the rows.",
		counted(len(t.pending), "point"), counted(a.Shards, "job"), logs, s.mergeCommand())
	return nil
}

func (a Array) script(home string) string {
	words := make([]string, len(a.Command))
	for i, word := range a.Command {
		words[i] = shellWord(word)
	}
	return fmt.Sprintf("#!/bin/sh\n# One shard of a cogpad sweep.\ncd %s || exit 1\nexec %s --shard=\"$SLURM_ARRAY_TASK_ID/%d\"\n",
		shellWord(home), strings.Join(words, " "), a.Shards)
}

// shellWord quotes text, if need be, so that a POSIX shell passes it on unchanged.
func shellWord(text string) string {
	special := func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-+=.,:/", r)
	}
	if text != "" && !strings.ContainsFunc(text, special) {
		return text
	}
	// sbatch refuses a script with a carriage return just before a line feed.
	return "'" + strings.NewReplacer("'", `'\''`, "\r", "\r''").Replace(text) + "'"
}

// Allocation is the cores and bytes that Slurm gave the job that this process
// is in, or 0 for each that is unknown. The node itself may have far more.
func Allocation(getenv func(string) string) (cores int, memory uint64) {
	number := func(name string) int {
		n, _ := strconv.Atoi(getenv(name))
		return max(n, 0)
	}
	if cores = number("SLURM_CPUS_PER_TASK"); cores == 0 {
		cores = number("SLURM_CPUS_ON_NODE")
	}
	mebibytes := number("SLURM_MEM_PER_NODE")
	if mebibytes == 0 {
		mebibytes = cores * number("SLURM_MEM_PER_CPU")
	}
	return cores, uint64(mebibytes) << 20
}
