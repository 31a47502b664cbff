package sandbox

import (
	"context"
	"errors"
	"io"
	"os"
	"runtime/pprof"
	"slices"
	"strconv"
	"sync"

	"cogpad/repl"
	"cogpad/repl/script"
	"cogpad/stdlib/host"
)

// Serve makes this process a Session's worker, until the supervisor goes.
func Serve() error {
	w := &worker{link: Attach(), input: make(chan []byte, 1)}
	if err := w.link.Receive(&w.setup); err != nil {
		return err
	}
	problem := w.open()
	jobs := make(chan job, 1)
	go w.listen(jobs)
	for job := range jobs {
		w.link.Send(message{Started: true})
		var a answer
		err := problem
		if err == nil {
			a, err = w.do(job.ctx, job.request)
		}
		if err != nil && !errors.As(err, &a.Failure) {
			a.Problem = err.Error()
		}
		enforceMemory(w.setup.Memory)
		w.link.Send(message{Answer: &a})
	}
	return nil
}

type worker struct {
	link         *Link
	setup        setup
	host         *host.Host
	session      *repl.Session
	transcript   transcript
	endRehearsal func() error
	input        chan []byte
}

type job struct {
	ctx context.Context
	request
}

func (w *worker) open() (err error) {
	s := w.setup
	folders := slices.DeleteFunc(append([]string{s.Dir, s.WriteTo, s.Scratch}, s.Allow...), func(f string) bool { return f == "" })
	if err := Confine(folders, s.Memory); err != nil {
		return err
	}
	var stdout io.Writer = stream{w.link, false}
	if s.Record {
		stdout = io.MultiWriter(stdout, &w.transcript)
	}
	w.host, err = host.New(host.Config{
		Dir: s.Dir, Allow: s.Allow, WriteTo: s.WriteTo, HashReads: s.Record, Args: s.Args, Seed: s.Seed,
		Stdin: &input{worker: w}, Stdout: stdout, Stderr: stream{w.link, true}, Lab: host.Lab{Params: s.Params},
	})
	if err != nil {
		return err
	}
	if s.Scratch != "" {
		w.endRehearsal = w.host.Rehearse(s.Scratch)
	}
	w.session = repl.New(w.host, repl.Options{})
	return nil
}

func (w *worker) listen(jobs chan<- job) {
	interrupt := func() {}
	for {
		var r request
		if w.link.Receive(&r) != nil {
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
	switch r.Op {
	case opEval:
		return w.run(ctx, r, w.session.Eval)
	case opRunProgram:
		return w.run(ctx, r, w.session.RunProgram)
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
	case opUnusedParams:
		a.Words = w.host.UnusedParams()
	case opSkipDraws:
		for i := uint64(0); i < r.Draws && ctx.Err() == nil; i++ {
			w.host.Source().Uint64()
		}
	case opEndRehearsal:
		err = w.endRehearsal()
	}
	return a, err
}

func (w *worker) run(ctx context.Context, r request, run func(context.Context, repl.Entry) error) (answer, error) {
	r.Display.Screen = stream{w.link, false}
	if w.setup.Record {
		r.Display.Transcript = &w.transcript
	}
	w.host.SetDisplay(r.Display)
	w.host.AllowFirst(r.Folders)
	w.session.SetWarnings(r.Warnings)
	w.transcript.take()
	var err error
	draws := w.host.Draws()
	stopClock := w.host.ShowClock()
	pprof.Do(context.Background(), pprof.Labels(labelKey, strconv.Itoa(r.ID)), func(context.Context) { err = run(ctx, r.Entries[0]) })
	stopClock()
	w.host.EndProgress()
	return answer{Text: w.transcript.take(), Reads: w.host.TakeReads(), Draws: w.host.Draws() - draws}, err
}

func (w *worker) check(ctx context.Context, r request) ([]repl.Parameter, error) {
	throwaway := repl.New(w.host, repl.Options{NoWarnings: true})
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

// A transcript takes the running entry's output, from any goroutine.
type transcript struct {
	mu       sync.Mutex
	recorder script.Recorder
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.recorder.Write(p)
}

func (t *transcript) take() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	output := t.recorder.Output()
	t.recorder = script.Recorder{}
	return output
}

// chunkBytes bounds one message of a script's input or output.
const chunkBytes = 64 << 10

// A stream is unbuffered, so that what a script prints before a crash is seen.
type stream struct {
	link    *Link
	isError bool
}

func (s stream) Write(p []byte) (int, error) {
	for chunk := range slices.Chunk(p, chunkBytes) {
		m := message{Stdout: chunk}
		if s.isError {
			m = message{Stderr: chunk}
		}
		if err := s.link.Send(m); err != nil {
			return 0, err
		}
	}
	return len(p), nil
}

// An input asks the supervisor for standard input only when a script reads it.
type input struct {
	*worker
	mu     sync.Mutex
	asked  bool
	unread []byte
}

func (in *input) Read(p []byte) (int, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if len(in.unread) == 0 {
		if !in.asked {
			in.asked = true
			in.link.Send(message{WantsInput: true})
		}
		ctx := in.host.Context()
		select {
		case in.unread = <-in.input:
			in.asked = false
		case <-ctx.Done():
			return 0, ctx.Err()
		}
		if len(in.unread) == 0 {
			return 0, io.EOF
		}
	}
	n := copy(p, in.unread)
	in.unread = in.unread[n:]
	return n, nil
}
