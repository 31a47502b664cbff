package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"cogpad/repl"
	"cogpad/repl/sandbox"
	"cogpad/stdlib/host"
	"cogpad/stdlib/record"
)

// WorkerCommand is the hidden command that must lead to Serve.
const WorkerCommand = "sweep-worker"

// A setup is the first thing that a worker receives.
type setup struct {
	Steps   []step
	Program bool
	Dir     string
	Allow   []string
	Out     string // "" for a worker that only checks the script
	Args    []string
	Seed    int
	Memory  uint64
	Cores   int
	Timeout time.Duration
}

type step struct {
	repl.Entry
	MustFail bool
}

// A task asks for one point.
type task struct {
	Params map[string]string
	Name   string // of the point's folder and output
}

// An outcome answers a task, or the setup of a worker that only checks.
type outcome struct {
	Failure    *repl.Error
	Problem    string // trouble that is not the point's own, and stops the sweep
	Blocks     []record.Block
	Reads      []host.Read
	Warnings   []string
	Unused     []string
	Parameters []repl.Parameter
	Spent      bool // whether the worker must not be given another point
}

// Serve makes this process a sweep's worker, until the supervisor goes.
func Serve() error {
	link := sandbox.Attach()
	var s setup
	if err := link.Receive(&s); err != nil {
		return err
	}
	runtime.GOMAXPROCS(s.Cores)
	tasks := make(chan task, 1)
	go func() {
		for {
			var t task
			if link.Receive(&t) != nil {
				os.Exit(0)
			}
			tasks <- t
		}
	}()
	folders := append([]string{s.Dir}, s.Allow...)
	if s.Out != "" {
		folders = append(folders, s.Out)
	}
	if err := sandbox.Confine(folders, s.Memory); err != nil {
		return link.Send(outcome{Problem: err.Error()})
	}
	if s.Out == "" {
		return link.Send(s.check())
	}
	idle := runtime.NumGoroutine()
	for t := range tasks {
		o := s.point(t)
		// A goroutine that a script left behind could slow or crash a later point.
		o.Spent = o.Spent || !settles(idle)
		if err := link.Send(o); err != nil {
			return err
		}
	}
	return nil
}

func settles(idle int) bool {
	for range 5 {
		if runtime.Gosched(); runtime.NumGoroutine() <= idle {
			return true
		}
		time.Sleep(100 * time.Microsecond)
	}
	return false
}

func (s setup) hostConfig() host.Config {
	return host.Config{Dir: s.Dir, Allow: s.Allow, Args: s.Args, Seed: s.Seed, HashReads: true}
}

func (s setup) check() (o outcome) {
	var warnings strings.Builder
	config := s.hostConfig()
	config.Stderr = &warnings
	h, err := host.New(config)
	if err != nil {
		return outcome{Problem: err.Error()}
	}
	session := repl.New(h, repl.Options{})
	check := session.Check
	if s.Program {
		check = session.CheckProgram
	}
	for _, step := range s.Steps {
		if step.MustFail { // so it declares nothing
			continue
		}
		if err := check(step.Entry); err != nil {
			return outcome{Failure: asFailure(err)}
		}
	}
	return outcome{Parameters: session.Parameters(), Reads: h.TakeReads(), Warnings: []string{warnings.String()}}
}

func asFailure(err error) *repl.Error {
	if failure, ok := errors.AsType[*repl.Error](err); ok || err == nil {
		return failure
	}
	return &repl.Error{Cause: repl.Failed, Message: err.Error(), Report: err.Error()}
}

// point runs the script in a fresh session, so that no point sees anything of another.
func (s setup) point(t task) (o outcome) {
	printed := &printout{path: filepath.Join(s.Out, outputFolder, t.Name+".txt")}
	var mu sync.Mutex
	var blocks []record.Block
	config := s.hostConfig()
	config.WriteTo, config.Stdout, config.Stderr = filepath.Join(s.Out, pointsFolder, t.Name), printed, warningsOf{printed}
	config.Lab = host.Lab{Params: t.Params, Record: func(value any) error {
		block, err := record.Of(value)
		if err == nil && block.Columns != nil {
			mu.Lock()
			defer mu.Unlock()
			blocks = append(blocks, block)
		}
		return err
	}}
	// An earlier attempt may have been killed halfway through its files.
	if err := errors.Join(os.RemoveAll(config.WriteTo), os.RemoveAll(printed.path)); err != nil {
		return outcome{Problem: err.Error()}
	}
	h, err := host.New(config)
	if err != nil {
		return outcome{Problem: err.Error()}
	}
	defer h.Close()
	o.Failure = asFailure(s.run(h))
	if o.Failure != nil {
		fmt.Fprintln(printed, o.Failure.Report)
		o.Spent = o.Failure.Cause == repl.Interrupted
	} else {
		mu.Lock()
		o.Blocks = slices.Clone(blocks)
		mu.Unlock()
	}
	o.Reads, o.Unused = h.TakeReads(), h.UnusedParams()
	if o.Warnings, err = printed.close(); err != nil {
		o.Problem = err.Error()
	}
	return o
}

// run follows the rules of cogpad run.
func (s setup) run(h *host.Host) error {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	session := repl.New(h, repl.Options{NoWarnings: true})
	eval := session.Eval
	if s.Program {
		eval = session.RunProgram
	}
	for _, step := range s.Steps {
		failure := asFailure(s.within(step.Entry, func() error { return eval(ctx, step.Entry) }))
		h.EndProgress()
		switch {
		case step.MustFail && failure == nil:
			return fmt.Errorf("%s:%d: the entry is recorded as failing, but did not fail", step.File, step.Line)
		case failure == nil, step.MustFail && (failure.Cause == repl.Failed || failure.Cause == repl.Exited):
		case failure.Cause == repl.Exited && failure.Code == 0:
			return nil
		default:
			failure.Report = cmp.Or(failure.Report, failure.Message, fmt.Sprintf("the script called os.Exit(%d)", failure.Code))
			return failure
		}
	}
	return nil
}

// within gives up on an entry at the time-out. Nothing need stop it, as the worker is then replaced.
func (s setup) within(entry repl.Entry, eval func() error) error {
	if s.Timeout == 0 {
		return eval()
	}
	ended := make(chan error, 1)
	go func() { ended <- eval() }()
	select {
	case err := <-ended:
		return err
	case <-time.After(s.Timeout):
		return &repl.Error{Cause: repl.Interrupted, Report: fmt.Sprintf("%s:%d: timed out after %v, the limit set by --timeout", entry.File, entry.Line, s.Timeout)}
	}
}
