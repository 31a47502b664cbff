package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"cogpad/repl"
	"cogpad/repl/sandbox"
	"cogpad/stdlib/disk"
	"cogpad/stdlib/event"
)

const (
	// roomyMemory is the least that a worker gets unless more workers are asked for.
	roomyMemory = 4 * sandbox.LeastMemory
	mostShown   = 10 // failures, as they happen
	mostWarned  = 20
)

// Run runs those of a shard's points that the folder lacks. It returns
// ErrIncomplete if any of the shard's points has failed, or ctx ended it early.
func (s *Sweep) Run(ctx context.Context, shard Shard) error {
	release, err := s.folder.claim(shard)
	if err != nil {
		return err
	}
	defer release()
	t, err := s.tally(shard)
	if err != nil {
		return err
	}
	r := &run{Sweep: s, tally: t, size: t.total(), log: s.folder.newLog(shard), warned: map[string]bool{}}
	noteInputs(&r.inputs, s.sources)
	if r.out, err = disk.RealFolder(s.folder.dir); err != nil {
		return err
	}
	if len(t.pending) > 0 {
		if err := s.folder.upgrade(); err != nil {
			return err
		}
	}
	if t.finished+t.failed > 0 && len(t.pending) > 0 {
		s.say("Resuming: %d of %s to run.", len(t.pending), counted(r.size, "point"))
	}
	began := time.Now()
	workers := cmp.Or(s.config.Workers, min(s.config.Cores, max(int(s.config.Memory/roomyMemory), 1)))
	err = r.share(ctx, t.pending, workers, false)
	if err == nil {
		slices.Sort(r.crowded)
		err = r.share(ctx, r.crowded, 1, true)
	}
	s.tell(event.Ended, "")
	if err := errors.Join(err, r.log.close()); err != nil {
		return err
	}
	return r.conclude(shard, time.Since(began))
}

// A run is one process's work on a shard.
type run struct {
	*Sweep
	out  string
	size int

	mu sync.Mutex
	tally
	log     *logWriter
	crowded []int // points to try again, alone
	shown   int
	warned  map[string]bool
}

// share hands points to workers as they become free.
func (r *run) share(ctx context.Context, points []int, workers int, alone bool) error {
	workers = min(workers, len(points))
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	for range workers {
		group.Go(func() error {
			w := r.newRunner(ctx, workers)
			defer w.stop()
			for i := next.Add(1) - 1; i < int64(len(points)) && ctx.Err() == nil; i = next.Add(1) - 1 {
				o, err := w.point(points[i])
				if o.failure != nil && ctx.Err() != nil {
					return nil
				}
				if alone {
					w.stop()
				}
				if err == nil {
					err = r.settle(points[i], o, alone)
				}
				if err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

func (r *run) settle(point int, o outcome, alone bool) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	ended := result{Point: point, Blocks: o.blocks, Inputs: o.inputs}
	// A death may be due to the other workers or to the system. The point then runs again with all the memory, so
	// that its fate does not depend on the number of workers, and a kill of the whole job fails none.
	if death, ok := errors.AsType[*sandbox.Death](o.failure); ok && death.Starved && !alone {
		r.crowded = append(r.crowded, point)
		return nil
	}
	if o.failure != nil {
		ended = result{Point: point, Failure: o.failure.Error()}
		// A point that an edit broke deserves another try.
		if i := slices.IndexFunc(o.inputs, r.inputs.Contradicts); i >= 0 {
			return errChanged(o.inputs[i])
		}
	}
	if changed, found := noteInputs(&r.inputs, ended.Inputs); found {
		return errChanged(changed)
	}
	if err := r.log.add(ended); err != nil {
		return fmt.Errorf("cannot keep the results: %w", err)
	}
	r.report(ended, o)
	return nil
}

func errChanged(t disk.Touch) error {
	return fmt.Errorf("%s changed while the sweep was running, so it has stopped; put it back to resume, "+
		"or give --out a new folder", t.Path)
}

func (r *run) report(ended result, o outcome) {
	if ended.Failure == "" {
		r.finished++
		for _, name := range o.unused {
			if !slices.ContainsFunc(r.Parameters, func(p repl.Parameter) bool { return p.Name == name }) {
				o.warnings = append(o.warnings,
					fmt.Sprintf("the script never asked for the parameter %q, so its value had no effect", name))
			}
		}
	} else if r.failed, r.shown = r.failed+1, r.shown+1; r.shown <= mostShown {
		text := ended.Failure
		if r.shown > 1 {
			text, _, _ = strings.Cut(text, "\n")
		}
		r.say("failed: %s: %s", r.folder.Grid.describe(ended.Point), text)
	}
	for _, warning := range o.warnings {
		if !r.warned[warning] && len(r.warned) < mostWarned {
			r.warned[warning] = true
			r.tell(event.Warning, "first at %s: %s", r.folder.Grid.describe(ended.Point), warning)
		}
	}
	r.config.Front.Take(event.Event{Kind: event.Progress, Text: "sweep", Done: r.finished + r.failed, Total: r.size})
}

func (r *run) conclude(shard Shard, took time.Duration) error {
	of := counted(r.size, "point")
	if shard != Whole {
		of += fmt.Sprintf(" of shard %d/%d", shard.K, shard.N)
	}
	switch left := r.size - r.finished - r.failed; {
	case left > 0:
		r.say("Stopped with %d of %s to run. The same command resumes the sweep.", left, of)
	case r.failed > 0:
		r.say("%d of %s failed. %s names them and prints the others' rows; --retry runs them again.", r.failed, of,
			r.mergeCommand())
	case len(r.pending) == 0:
		r.say("Nothing to run: %s already finished. %s prints the rows.", of, r.mergeCommand())
		return nil
	default:
		r.say("Finished %s in %v. %s prints the rows.", of, took.Round(10*time.Millisecond), r.mergeCommand())
		return nil
	}
	return ErrIncomplete
}
