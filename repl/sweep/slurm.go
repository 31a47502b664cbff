package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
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

// ownOption matches --array and --wrap as sbatch reads them: cut short as far as no other option starts alike, or as
// -a, which may follow the short options that take no value.
var ownOption = regexp.MustCompile(`^(?:--(?:ar|arr|arra|array|wr|wra|wrap)(?:=|$)|-[HOQWhsuvV]*a)`)

// Check refuses what sbatch could not do, before any folder is made.
func (a Array) Check() error {
	if a.Shards < 1 || a.Shards > MostPoints {
		return fmt.Errorf("--slurm takes the number of jobs, from 1 to %d, but was given %d", MostPoints, a.Shards)
	}
	for _, option := range a.Options {
		if ownOption.MatchString(option) {
			return fmt.Errorf("sbatch's option %s is set by cogpad: --slurm N makes an array of N jobs", option)
		}
	}
	if len(a.Options) > 0 && !strings.HasPrefix(a.Options[0], "-") {
		return fmt.Errorf("what follows -- goes to sbatch, and %q is no option; put parameters before the --",
			a.Options[0])
	}
	return nil
}

// Submit hands the sweep to sbatch, whose answer goes to stdout. The jobs must
// see this program, the current folder and the sweep's folder at the same paths.
func (s *Sweep) Submit(a Array, stdout, stderr io.Writer) error {
	t, err := s.tally(Whole)
	if err != nil {
		return err
	}
	if len(t.pending) == 0 {
		return (&run{Sweep: s, tally: t, size: t.total()}).conclude(Whole, 0)
	}
	if most := min(t.total(), largestArray()); a.Shards > most {
		if a.Shards = most; most < t.total() {
			s.say("This cluster allows at most %s in an array, so the points are shared among those.",
				counted(most, "job"))
		}
	}
	tasks := tasksWithWork(t.pending, a.Shards)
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
	args := []string{"--job-name=cogpad-sweep", "--output=" + logPattern, "--array=" + ranges(tasks)}
	sbatch := exec.Command("sbatch", append(append(args, a.Options...), job)...)
	sbatch.Stdout, sbatch.Stderr = stdout, stderr
	// Jobs inherit the environment, and must not take the allocation of a job that submits them for their own.
	sbatch.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "SLURM_MEM_PER_") || strings.HasPrefix(variable, "SLURM_CPUS_")
	})
	logs := filepath.Join(s.folder.dir, slurmFolder)
	if err := sbatch.Run(); err != nil {
		return fmt.Errorf("sbatch did not succeed (%w); if jobs ran, their messages are in %s", err, logs)
	}
	s.say("%s in %s, whose messages go to %s. When they have ended, %s prints the rows.",
		counted(len(t.pending), "point"), counted(len(tasks), "job"), logs, s.mergeCommand())
	return nil
}

var arrayLimit = regexp.MustCompile(`(?i)\b(?:MaxArraySize|max_array_tasks) *= *(\d+)`)

// largestArray is how many jobs the cluster lets an array have. If it will not say, that is Slurm's default.
func largestArray() int {
	const usual = 1001
	config, _ := exec.Command("scontrol", "show", "config").Output()
	most := 0
	for _, match := range arrayLimit.FindAllSubmatch(config, -1) {
		if n, _ := strconv.Atoi(string(match[1])); n > 0 && (most == 0 || n < most) {
			most = n
		}
	}
	return cmp.Or(most, usual)
}

// tasksWithWork lists, in order, the shards that hold any of the points.
func tasksWithWork(points []int, shards int) []int {
	tasks := make([]int, len(points))
	for i, point := range points {
		tasks[i] = point % shards
	}
	slices.Sort(tasks)
	return slices.Compact(tasks)
}

// ranges spells ascending numbers as sbatch takes them, as in 0-3,7.
func ranges(numbers []int) string {
	var parts []string
	for i := 0; i < len(numbers); i++ {
		first := numbers[i]
		for i+1 < len(numbers) && numbers[i+1] == numbers[i]+1 {
			i++
		}
		if parts = append(parts, strconv.Itoa(first)); numbers[i] > first {
			parts[len(parts)-1] += "-" + strconv.Itoa(numbers[i])
		}
	}
	return strings.Join(parts, ",")
}

func (a Array) script(home string) string {
	words := make([]string, len(a.Command))
	for i, word := range a.Command {
		words[i] = shellWord(word)
	}
	return fmt.Sprintf("#!/bin/sh\n# One shard of a cogpad sweep.\ncd %s || exit 1\n"+
		"exec %s --shard=\"$SLURM_ARRAY_TASK_ID/%d\"\n",
		shellWord(home), strings.Join(words, " "), a.Shards)
}

// shellWord quotes text, if need be, so that a POSIX shell passes it on unchanged.
func shellWord(text string) string {
	special := func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) &&
			!strings.ContainsRune("_-+=.,:/", r)
	}
	if text != "" && !strings.ContainsFunc(text, special) {
		return text
	}
	// sbatch refuses a script with a carriage return just before a line feed.
	return "'" + strings.NewReplacer("'", `'\''`, "\r", "\r''").Replace(text) + "'"
}
