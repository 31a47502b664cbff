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
	"cogpad/stdlib/host"
)

const (
	// roomyMemory is the least that a worker gets unless more workers are asked for.
	roomyMemory = 4 * sandbox.LeastMemory
	mostShown   = 10 // failures, as they happen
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
	noteInputs(r.inputs, s.sources)
	if r.out, err = host.RealFolder(s.folder.dir); err != nil {
		return err
	}
	if r.screen, err = host.New(host.Config{Dir: s.config.Dir, Stderr: s.config.Stderr, Display: s.config.Display}); err != nil {
		return err
	}
	defer r.screen.Close()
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
	r.screen.EndProgress()
	if err := errors.Join(err, r.log.close()); err != nil {
		return err
	}
	return r.conclude(shard, time.Since(began))
}

// A run is one process's work on a shard.
type run struct {
	*Sweep
	out    string
	size   int
	screen *host.Host // for its progress bar and warnings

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
		group.Go(func() (err error) {
			var w *worker
			defer func() { w.stop() }()
			for i := next.Add(1) - 1; i < int64(len(points)) && ctx.Err() == nil; i = next.Add(1) - 1 {
				if w == nil {
					if w, err = startWorker(ctx, r.setup(r.out, workers)); err != nil {
						return err
					}
				}
				point := points[i]
				w.Send(task{r.folder.Grid.params(point), r.folder.Grid.fileName(point)}) // if this fails, so does answer
				o, death := w.answer()
				if death != nil || o.Spent || alone {
					w.stop()
					w = nil
				}
				if death != nil && ctx.Err() != nil {
					return nil
				}
				if err := r.settle(point, o, death, alone); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// blameless reports whether a death may be due to the other workers or to the
// system. The point then runs again with all the memory, so that its fate does
// not depend on the number of workers, and a kill of the whole job fails none.
func blameless(death *sandbox.Death) bool {
	return strings.HasPrefix(death.Reason, "out of memory") || strings.HasSuffix(death.Reason, "was killed")
}

func (r *run) settle(point int, o outcome, death *sandbox.Death, alone bool) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	ended := result{Point: point}
	switch {
	case o.Problem != "":
		return errors.New(o.Problem)
	case death != nil && blameless(death) && !alone:
		r.crowded = append(r.crowded, point)
		return nil
	case death != nil:
		ended.Failure = death.Error()
	case o.Failure != nil:
		ended.Failure = o.Failure.Report
	default:
		ended.Blocks, ended.Inputs = o.Blocks, o.Reads
	}
	// Checked for failed points too: one that an edit broke deserves another try.
	for _, read := range o.Reads {
		if known := r.inputs[read.Path]; known != "" && known != read.Hash {
			return errChanged(read.Path)
		}
	}
	if changed := noteInputs(r.inputs, ended.Inputs); changed != "" {
		return errChanged(changed)
	}
	if err := r.log.add(ended); err != nil {
		return fmt.Errorf("cannot keep the results: %w", err)
	}
	r.report(ended, o)
	return nil
}

func errChanged(path string) error {
	return fmt.Errorf("%s changed while the sweep was running, so it has stopped; put the file back to resume, or give --out a new folder", path)
}

func (r *run) report(ended result, o outcome) {
	if ended.Failure == "" {
		r.finished++
		for _, name := range o.Unused {
			if !slices.ContainsFunc(r.Parameters, func(p repl.Parameter) bool { return p.Name == name }) {
				o.Warnings = append(o.Warnings, fmt.Sprintf("the script never asked for the parameter %q, so its value had no effect", name))
			}
		}
	} else if r.failed, r.shown = r.failed+1, r.shown+1; r.shown <= mostShown {
		text := ended.Failure
		if r.shown > 1 {
			text, _, _ = strings.Cut(text, "\n")
		}
		r.screen.EraseProgress()
		r.say("failed: %s: %s", r.folder.Grid.describe(ended.Point), text)
	}
	for _, warning := range o.Warnings {
		if !r.warned[warning] {
			r.warned[warning] = true
			r.screen.Listener().Warn(fmt.Sprintf("first at %s: %s", r.folder.Grid.describe(ended.Point), warning))
		}
	}
	r.screen.Listener().Progress("sweep", r.finished+r.failed, r.size)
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
		r.say("%d of %s failed. %s names them and prints the others' rows; --retry runs them again.", r.failed, of, r.mergeCommand())
	case len(r.pending) == 0:
		r.say("Nothing to run: %s already finished. %s prints the rows.", of, r.mergeCommand())
		return nil
	default:
		r.say("Finished %s in %v. %s prints the rows.", of, took.Round(10*time.Millisecond), r.mergeCommand())
		return nil
	}
	return ErrIncomplete
}

// A worker is the supervisor's end of a worker process.
type worker struct {
	*sandbox.Process
	unwatch func() bool
	ended   bool
}

func startWorker(ctx context.Context, s setup) (*worker, error) {
	p, err := sandbox.Start(s.Memory, WorkerCommand)
	if err != nil {
		return nil, err
	}
	w := &worker{Process: p, unwatch: context.AfterFunc(ctx, p.Kill)}
	w.Send(s) // if this fails, so does answer
	return w, nil
}

func (w *worker) answer() (o outcome, death *sandbox.Death) {
	if w.Receive(&o) != nil {
		w.ended = true
		return outcome{}, w.Wait()
	}
	return o, nil
}

func (w *worker) stop() {
	if w == nil {
		return
	}
	if w.unwatch(); !w.ended {
		w.ended = true
		w.Wait()
	}
}
