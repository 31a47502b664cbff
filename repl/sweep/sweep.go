// Package sweep runs one script at every point of a grid of parameters, in
// confined worker processes, and keeps the results in a folder. A sweep can be
// killed and resumed, or shared out among machines, and merges to the same bytes.
package sweep

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"cogpad/repl"
	"cogpad/repl/batch"
	"cogpad/repl/sandbox"
	"cogpad/stdlib/disk"
	"cogpad/stdlib/event"
)

// Config describes a sweep's surroundings.
type Config struct {
	// Of these, Memory and Cores are for all workers together, and Front takes the sweep's own progress and messages.
	sandbox.Config
	Workers int    // 0 is one for each core, as far as Memory allows
	Retry   bool   // whether to run failed points again
	Version string // of cogpad, for the folder to note
}

// A Checked is a script that compiles.
type Checked struct {
	Parameters []repl.Parameter
	config     Config
	script     batch.Script
	sources    []disk.Touch
}

// Check type-checks a script in a worker, without running any of it.
func Check(ctx context.Context, s batch.Script, config Config) (*Checked, error) {
	c := &Checked{config: config, script: s}
	settings := c.workerConfig(ctx, 1)
	settings.Front = checker{config.Front, c}
	session, err := sandbox.New(settings)
	if err != nil {
		return nil, err
	}
	c.Parameters, err = s.Check(session, !config.NoWarnings)
	if session.Close(); ctx.Err() != nil {
		return nil, errors.New("interrupted before any point ran")
	}
	slices.SortStableFunc(c.sources, func(a, b disk.Touch) int { return strings.Compare(a.Path, b.Path) })
	return c, err
}

// A checker is the front end of a check, and notes the source that it imports.
type checker struct {
	event.Front
	checked *Checked
}

func (c checker) Take(e event.Event) {
	if e.Kind == event.File {
		c.checked.sources = append(c.checked.sources, *e.Touch)
	}
	c.Front.Take(e)
}

// workerConfig is for each of so many workers. They have had their warnings from the check.
func (c *Checked) workerConfig(ctx context.Context, workers int) sandbox.Config {
	config := c.config.Config
	config.Memory, config.Cores = config.Memory/uint64(workers), max(config.Cores/workers, 1)
	config.Interrupts, config.Abort, config.ReportFiles, config.NoWarnings = nil, ctx.Done(), true, true
	return config
}

// A Sweep is a script and a grid, with the folder that takes their results.
type Sweep struct {
	*Checked
	folder *folder
}

// Open begins a sweep in the folder out, or refuses a folder that holds anything but this same sweep.
func (c *Checked) Open(out string, grid Grid) (*Sweep, error) {
	source := strings.ReplaceAll(c.script.Source, "\r\n", "\n")
	id := identity{ScriptHash: hashOf(source), Seed: c.config.Seed, Grid: grid}
	for _, t := range c.sources {
		id.Sources = append(id.Sources, sourceFile{t.Path, t.Hash})
	}
	f, err := useFolder(out, manifest{Format, c.config.Version, c.script.Path, id})
	if err != nil {
		return nil, err
	}
	opened := &Sweep{c, f}
	if f.Cogpad != c.config.Version && !c.config.NoWarnings {
		opened.tell(event.Warning, "%s was begun with cogpad %s, and this is %s; results may differ between versions",
			out, f.Cogpad, c.config.Version)
	}
	return opened, nil
}

// A tally says how far a shard has come.
type tally struct {
	pending          []int
	finished, failed int
	inputs           disk.Inputs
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
	return t, s.checkInputs(x.inputs.All())
}

// checkInputs refuses to go on unless the files are still as the finished points found them.
func (s *Sweep) checkInputs(inputs []disk.Touch) error {
	out, err := disk.RealFolder(s.folder.dir)
	if err != nil {
		return err
	}
	c := s.config
	files, err := disk.Open(disk.Config{Dir: c.Dir, Allow: c.Allow, Sources: c.Sources, Unlisted: out})
	if err != nil {
		return err
	}
	defer files.Close()
	for _, t := range inputs {
		if !files.Holds(t) {
			return fmt.Errorf("%s since the points in %s were made, or cannot be reached from here, "+
				"and results must not be mixed; put it back, or give --out a new folder", t.Change(), s.folder.dir)
		}
	}
	return nil
}

func (s *Sweep) tell(kind event.Kind, format string, args ...any) {
	s.config.Front.Take(event.Event{Kind: kind, Text: fmt.Sprintf(format, args...)})
}

func (s *Sweep) say(format string, args ...any) { s.tell(event.Message, format, args...) }

func (s *Sweep) mergeCommand() string { return "cogpad merge " + shellWord(s.folder.dir) }
