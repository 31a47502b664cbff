package sandbox

import (
	"context"
	"errors"
	"os"
	"runtime"
	"runtime/pprof"
	"strconv"
	"time"

	"cogpad/repl"
	"cogpad/stdlib/host"
)

// Serve makes this process a Session's worker, until the supervisor goes.
func Serve() error {
	w := &worker{front: front{link: attach(), input: make(chan []byte, 1)}}
	var limits confinement
	if err := w.link.receive(&limits); err != nil {
		return err
	}
	unconfined := confine(limits)
	problem := unconfined
	jobs := make(chan job, 2)
	go w.listen(jobs)
	w.idle = runtime.NumGoroutine()
	for job := range jobs {
		if job.Op == opOpen {
			if unconfined == nil {
				problem = w.open(*job.Opening)
			}
			continue
		}
		w.link.send(message{Started: true})
		var a answer
		err := problem
		if err == nil {
			a, err = w.do(job.ctx, job.request)
		}
		if err != nil && !errors.As(err, &a.Failure) {
			a.Problem = err.Error()
		}
		enforceMemory(limits.Memory)
		w.link.send(message{Answer: &a})
	}
	return nil
}

type worker struct {
	front
	opening opening
	host    *host.Host
	session *repl.Session
	idle    int // how many goroutines are the worker's own
}

type job struct {
	ctx context.Context
	request
}

func (w *worker) open(o opening) (err error) {
	if w.host != nil {
		w.host.Close()
	}
	stdin := &input{front: &w.front}
	w.host, err = host.New(host.Config{
		Dir: o.Dir, Allow: o.Allow, Sources: o.Sources, WriteTo: o.WriteTo, Unlisted: o.Output,
		Args: o.Args, Params: o.Params, Seed: o.Seed, Stdin: stdin, Front: &w.front, ReportFiles: o.ReportFiles,
	})
	if err != nil {
		return err
	}
	if o.Scratch != "" {
		w.host.Rehearse(o.Scratch)
	}
	if len(o.Rewind) > 0 {
		w.host.Rewind(o.Rewind)
	}
	options := repl.Options{TrackVariables: o.TrackVariables, NoCompile: o.NoCompile}
	stdin.host, w.opening, w.session = w.host, o, repl.New(w.host, options)
	return nil
}

func (w *worker) listen(jobs chan<- job) {
	interrupt := func() {}
	for {
		var r request
		if w.link.receive(&r) != nil {
			os.Exit(0)
		}
		switch r.Op {
		case opInterrupt:
			interrupt()
		case opInput:
			w.input <- r.Input
		default:
			// An entry's context stays live after it ends: its goroutines may still be using it.
			ctx, cancel := context.WithCancel(context.Background())
			interrupt = cancel
			jobs <- job{ctx, r}
		}
	}
}

func (w *worker) do(ctx context.Context, r request) (a answer, err error) {
	if r.Random != nil {
		w.host.Source().Seek(ctx, *r.Random)
	}
	switch r.Op {
	case opEval:
		a, err = w.run(ctx, r, w.session.Eval)
	case opRunProgram:
		a, err = w.run(ctx, r, w.session.RunProgram)
	case opCheck, opCheckProgram:
		a.Parameters, err = w.check(ctx, r)
	case opComplete:
		a.Start, a.Words = w.session.Complete(r.Text, r.Cursor)
	case opDoc:
		a.Text, err = w.session.Doc(r.Text)
	case opFind:
		a.Words = w.session.Find(r.Text)
	case opType:
		a.Text, err = w.session.TypeOf(r.Text)
	case opNames:
		a.Names = w.session.Names()
	case opFinish:
		err = w.session.End(ctx)
		a.Words, a.Busy = w.host.UnusedParams(), !w.settles()
	case opPassOver:
		w.host.PassOver(r.Expected)
		a.States = w.session.States(r.Names)
	case opEndRehearsal:
		a.Words, err = w.session.Forget(r.Names), w.host.EndRehearsal(r.Undone)
	}
	a.Random = w.host.Source().Position()
	return a, err
}

type evaluator func(context.Context, repl.Entry) error

func (w *worker) run(ctx context.Context, r request, run evaluator) (a answer, err error) {
	w.wants.Store(&r.Wants)
	w.host.AllowFirst(r.Folders)
	w.host.Protect(r.Protect)
	w.host.Expect(r.Expected)
	w.session.SetWarnings(r.Warnings)
	start := time.Now()
	pprof.Do(context.Background(), pprof.Labels(labelKey, strconv.Itoa(r.ID)), func(context.Context) {
		err = run(ctx, r.Entries[0])
	})
	a.Interpreted = w.session.Interpreted()
	w.host.EndEntry() // an entry that was rejected may have read source, which its next try must report again
	if w.opening.TrackVariables {
		a.States, a.Changed = w.session.Fingerprints(repl.Effort{
			Took: time.Since(start), Stopped: ctx.Err() != nil, Failed: err != nil, Needed: r.Names,
		})
	}
	return a, err
}

func (w *worker) check(ctx context.Context, r request) ([]repl.Parameter, error) {
	defer w.host.EndEntry()
	throwaway := repl.New(w.host, repl.Options{NoWarnings: !r.Warnings})
	check := throwaway.Check
	if r.Op == opCheckProgram {
		check = throwaway.CheckProgram
	}
	for _, entry := range r.Entries {
		if err := errors.Join(ctx.Err(), check(entry)); err != nil {
			return nil, err
		}
	}
	return throwaway.Parameters(), nil
}

// settles reports whether the goroutines that scripts started have all ended.
func (w *worker) settles() bool {
	for range 5 {
		if runtime.Gosched(); runtime.NumGoroutine() <= w.idle {
			return true
		}
		time.Sleep(100 * time.Microsecond)
	}
	return false
}
