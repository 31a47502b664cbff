// Package sweep runs one script at every point of a grid of parameters, in
// confined worker processes, and keeps the results in a folder. A sweep can be
// killed and resumed, or shared out among machines, and merges to the same bytes.
package sweep

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"cogpad/internal/escape"
	"cogpad/repl"
	"cogpad/repl/batch"
	"cogpad/stdlib/host"
)

// Config describes a sweep's surroundings.
type Config struct {
	Dir        string   // the process's current folder, as host.RealFolder gives it
	Allow      []string // likewise, further folders that the script may read
	Seed       int      // the same at every point
	Memory     uint64   // for all workers together
	Cores      int
	Workers    int           // 0 is one for each core, as far as Memory allows
	Timeout    time.Duration // for each entry; 0 is none
	NoWarnings bool          // about likely mistakes in the script
	Retry      bool          // whether to run failed points again
	Version    string        // of cogpad, for the folder to note
	Stderr     io.Writer
	Display    host.Display
}

// A Checked is a script that compiles.
type Checked struct {
	Parameters []repl.Parameter
	config     Config
	script     batch.Script
	sources    []host.Read
}

// Check type-checks a script in a worker, without running any of it.
func Check(ctx context.Context, s batch.Script, config Config) (*Checked, error) {
	c := &Checked{config: config, script: s}
	w, err := startWorker(ctx, c.setup("", 1))
	if err != nil {
		return nil, err
	}
	o, death := w.answer()
	w.stop()
	switch {
	case ctx.Err() != nil:
		return nil, errors.New("interrupted before any point ran")
	case death != nil:
		return nil, death
	case o.Problem != "":
		return nil, errors.New(o.Problem)
	case o.Failure != nil:
		return nil, o.Failure
	case !config.NoWarnings:
		io.WriteString(config.Stderr, escape.Text(strings.Join(o.Warnings, "")))
	}
	c.Parameters, c.sources = o.Parameters, o.Reads
	return c, nil
}

// setup is what each of so many workers needs.
func (c *Checked) setup(out string, workers int) setup {
	s := setup{
		Program: c.script.Program, Args: []string{c.script.Path}, Out: out,
		Dir: c.config.Dir, Allow: c.config.Allow, Seed: c.config.Seed, Timeout: c.config.Timeout,
		Memory: c.config.Memory / uint64(workers), Cores: max(c.config.Cores/workers, 1),
	}
	if s.Program {
		s.Steps = []step{{Entry: c.script.Whole()}}
	}
	for _, each := range c.script.Steps {
		s.Steps = append(s.Steps, step{c.script.Entry(each), each.Result.Error != ""})
	}
	return s
}

// A Sweep is a script and a grid, with the folder that takes their results.
type Sweep struct {
	*Checked
	folder *folder
}

// Open begins a sweep in the folder out, or refuses a folder that holds anything but this same sweep.
func (c *Checked) Open(out string, grid Grid) (*Sweep, error) {
	source := strings.ReplaceAll(c.script.Source, "\r\n", "\n")
	f, err := useFolder(out, manifest{Format, c.config.Version, c.script.Path, identity{hashOf(source), c.sources, c.config.Seed, grid}})
	if err != nil {
		return nil, err
	}
	opened := &Sweep{c, f}
	if f.Cogpad != c.config.Version && !c.config.NoWarnings {
		opened.say("warning: %s was begun with cogpad %s, and this is %s; results may differ between versions", out, f.Cogpad, c.config.Version)
	}
	return opened, nil
}

// A tally says how far a shard has come.
type tally struct {
	pending          []int
	finished, failed int
	inputs           map[string]string
}

func (t tally) total() int { return len(t.pending) + t.finished + t.failed }

func (s *Sweep) tally(shard Shard) (tally, error) {
	x, err := s.folder.readIndex()
	if err != nil {
		return tally{}, err
	}
	t := tally{inputs: x.inputs}
	for point := shard.K; point < len(x.points); point += shard.N {
		switch e := x.points[point]; {
		case e.finished():
			t.finished++
		case e.missing() || s.config.Retry:
			t.pending = append(t.pending, point)
		default:
			t.failed++
		}
	}
	return t, s.folder.checkInputs(x.inputs)
}

func (s *Sweep) say(format string, args ...any) {
	fmt.Fprintln(s.config.Stderr, escape.Text(fmt.Sprintf(format, args...)))
}

func (s *Sweep) mergeCommand() string { return "cogpad merge " + shellWord(s.folder.dir) }
