package sweep

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"cogpad/repl"
	"cogpad/repl/sandbox"
	"cogpad/stdlib/disk"
	"cogpad/stdlib/event"
	"cogpad/stdlib/screen"
)

const mostWarnings = 10

// An outcome is what came of one point.
type outcome struct {
	failure  error
	blocks   []event.Rows
	inputs   []disk.Touch
	warnings []string // kept for the supervisor, since few would look for them in the files
	unused   []string
}

// A runner gives points to one worker in turn. It is that worker's front end.
type runner struct {
	*run
	config  sandbox.Config
	session *sandbox.Session // nil before the first point

	mu      sync.Mutex
	printed *screen.Screen
	outcome outcome
}

func (r *run) newRunner(ctx context.Context, workers int) *runner {
	w := &runner{run: r, config: r.workerConfig(ctx, workers)}
	w.config.Output, w.config.Front = r.out, w
	return w
}

func (w *runner) Wants() event.Wants { return event.Wants{Rows: true} }

func (w *runner) Take(e event.Event) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch o := &w.outcome; {
	case e.Kind == event.Recorded:
		o.blocks = append(o.blocks, *e.Rows)
	case e.Kind == event.File && e.Touch.IsInput():
		o.inputs = append(o.inputs, *e.Touch)
	case e.Kind == event.Warning && len(o.warnings) < mostWarnings && !slices.Contains(o.warnings, e.Text):
		o.warnings = append(o.warnings, e.Text)
	}
	w.printed.Take(e)
}

// point runs the script in a fresh session, so that no point sees anything of another.
// Its error is trouble that is not the point's own, and stops the sweep.
func (w *runner) point(point int) (outcome, error) {
	name := w.folder.Grid.fileName(point)
	printed := &printout{path: filepath.Join(w.out, outputFolder, name+".txt")}
	start := sandbox.Start{Params: w.folder.Grid.params(point), WriteTo: filepath.Join(w.out, pointsFolder, name)}
	// An earlier attempt may have been killed halfway through its files.
	err := errors.Join(os.RemoveAll(start.WriteTo), os.RemoveAll(printed.path))
	if err != nil {
		return outcome{}, err
	}
	w.mu.Lock()
	w.printed, w.outcome = screen.New(printed, printed, func() screen.Display { return screen.Display{} }), outcome{}
	w.mu.Unlock()
	if w.config.Start = start; w.session == nil {
		w.session, err = sandbox.New(w.config)
	} else {
		err = w.session.Renew(start)
	}
	if err != nil {
		return outcome{}, err
	}
	unused, failure := w.script.Run(w.session)
	if _, ok := errors.AsType[sandbox.Problem](failure); ok {
		return outcome{}, failure
	}
	if exit, ok := errors.AsType[*repl.Error](failure); ok && exit.Cause == repl.Exited && exit.Code == 0 {
		failure = nil
	} else if failure != nil {
		w.session.Tell(event.Error, "%v", failure)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.outcome.failure, w.outcome.unused = failure, unused
	return w.outcome, printed.close()
}

func (w *runner) stop() {
	if w.session != nil {
		w.session.Close()
	}
}
