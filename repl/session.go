package repl

import (
	"context"
	"slices"
	"sync/atomic"

	"cogpad/internal/report"
	"cogpad/repl/internal/advice"
	"cogpad/repl/internal/check"
	"cogpad/repl/internal/fingerprint"
	"cogpad/repl/internal/library"
	"cogpad/repl/internal/lower"
	"cogpad/repl/internal/machine"
	"cogpad/repl/internal/manual"
	"cogpad/stdlib"
	"cogpad/stdlib/event"
	"cogpad/stdlib/host"
)

// Options are a session's settings. The zero value is the cogpad command's.
type Options struct {
	NoWarnings bool             // about legal Go that is probably a mistake
	NoCompile  bool             // yaegi runs everything, even functions that prove hot
	Packages   []stdlib.Package // offered besides the listed ones

	TrackVariables bool // for Fingerprints and Forget
}

// A Session holds what entries have declared. Sessions share nothing, and each
// takes one call at a time. It runs scripts in the caller's process, which a
// script can exhaust or crash; package sandbox guards against that.
type Session struct {
	host    *host.Host
	front   *check.Program // guarded by the linker's lock, since scripts' goroutines compile too
	linker  *lower.Linker
	library *library.Library
	manual  *manual.Manual

	quiet      atomic.Bool
	reviewer   advice.Reviewer
	warnings   []advice.Warning // about the code being compiled
	parameters []Parameter
	variables  variables
}

// New returns an empty session that reaches the world through h.
func New(h *host.Host, options Options) *Session {
	packages := slices.Concat(stdlib.Packages(), options.Packages)
	s := &Session{host: h, front: check.New(h, packages), manual: manual.New(packages)}
	s.library = library.New(h, packages, func(p *machine.Panic) {
		h.Send(event.Event{Kind: event.Error, Text: s.failure(p).Report})
	})
	if options.NoCompile {
		s.library.Machine.SetPolicy(machine.CompileNone)
	}
	s.linker = lower.New(s.front, s.library)
	s.SetWarnings(!options.NoWarnings)
	s.front.Inspect = func(code check.Checked) {
		s.warnings = append(s.warnings, s.reviewer.Review(code)...)
		s.parameters = append(s.parameters, parametersOf(code)...)
		if options.TrackVariables {
			s.noteReach(code)
		}
	}
	s.variables.latest = map[string]fingerprint.Print{}
	return s
}

// SetWarnings turns warnings about legal Go on or off.
func (s *Session) SetWarnings(on bool) { s.quiet.Store(!on) }

// Eval runs one entry, and shows its bare expressions. Its error is an *Error.
// Cancelling ctx interrupts it.
func (s *Session) Eval(ctx context.Context, entry Entry) error {
	return s.run(ctx, entry, s.front.Entry)
}

// Check declares what an entry declares without running it, so its variables
// hold zero. It is for a session that is thrown away afterwards.
func (s *Session) Check(entry Entry) error {
	return s.check(entry, s.front.Entry)
}

// IsProgram reports whether source is a Go file, and not entries.
func IsProgram(source string) bool { return check.IsProgram(source) }

// RunProgram runs a file of package main. It sees none of the session's names.
func (s *Session) RunProgram(ctx context.Context, program Entry) error {
	return s.run(ctx, program, s.front.Main)
}

// CheckProgram compiles a file of package main without running it.
func (s *Session) CheckProgram(program Entry) error {
	return s.check(program, s.front.Main)
}

func (s *Session) check(entry Entry, front frontEnd) error {
	_, _, err := s.compile(entry, front)
	if err == nil {
		s.warn()
	}
	return err
}

type frontEnd func(check.Source) (*check.Plan, *check.Problem)

// compile lowers all that an entry declares, so that a refusal comes before
// anything runs. It returns the function of each step that has one.
func (s *Session) compile(entry Entry, front frontEnd) (*check.Plan, []*machine.Function, error) {
	s.linker.Lock()
	defer s.linker.Unlock()
	s.warnings = nil
	s.variables.graph.Begin()
	plan, problem := front(check.Source{Text: entry.Source, File: entry.File, Line: entry.Line, Alone: entry.Alone})
	if problem != nil {
		return nil, nil, s.rejection(problem)
	}
	for _, fn := range plan.Functions {
		if _, problem := s.linker.Lower(fn); problem != nil {
			plan.Undo()
			return nil, nil, s.rejection(problem)
		}
	}
	functions := make([]*machine.Function, len(plan.Steps))
	for i, step := range plan.Steps {
		if step.Run != nil {
			functions[i], _ = s.linker.Lower(step.Run) // it is one of plan.Functions
		}
	}
	return plan, functions, nil
}

func (s *Session) run(ctx context.Context, entry Entry, front frontEnd) error {
	plan, functions, err := s.compile(entry, front)
	if err != nil {
		return err
	}
	s.warn()
	m := s.library.Machine
	var replaced []check.Step
	parts := make([]machine.Callee, len(plan.Steps))
	for i, step := range plan.Steps {
		if parts[i] = functions[i]; step.Run == nil {
			m.MethodsChanged()
			parts[i] = machine.Do(func() {
				replaced = append(replaced, check.Step{
					Definition: step.Definition, Body: s.linker.Replace(step.Definition, step.Body),
				})
			})
		}
	}

	p := s.execute(ctx, machine.Entry{Parts: parts, InScript: entry.File != ""})
	if p == nil {
		for _, notice := range plan.Notices {
			s.host.Send(event.Event{Kind: event.Message, Text: "note: " + notice})
		}
		return nil
	}

	failure := s.failure(p)
	for _, step := range slices.Backward(replaced) {
		s.linker.Replace(step.Definition, step.Body)
	}
	s.linker.Lock()
	defer s.linker.Unlock()
	plan.Undo()
	m.MethodsChanged()
	return failure
}

func (s *Session) execute(ctx context.Context, entry machine.Entry) *machine.Panic {
	ctx = report.With(ctx, s.host.Listener())
	s.host.Send(event.Event{Kind: event.Began})
	s.host.SetContext(ctx)
	s.library.SetContext(ctx)
	defer report.Serve(ctx)()
	defer s.host.End()
	return s.library.Machine.Run(ctx, entry)
}

func (s *Session) warn() {
	if s.quiet.Load() {
		return
	}
	s.linker.Lock()
	defer s.linker.Unlock()
	for _, w := range s.warnings {
		s.host.Send(event.Event{Kind: event.Warning, Text: s.position(w.Pos) + w.Message})
	}
}
