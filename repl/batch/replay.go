package batch

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"cogpad/internal/escape"
	"cogpad/repl/sandbox"
	"cogpad/repl/script"
)

// A Change is an entry whose result is not the recorded one.
type Change struct {
	Path string
	Step script.Step
	Now  script.Result
}

// String names the entry and gives a unified diff of its result.
func (c Change) String() string {
	diff := udiff.Unified("recorded", "now", c.Step.Result.String(), c.Now.String())
	return escape.Text(fmt.Sprintf("%s:%d: the result of %s has changed\n%s", c.Path, c.Step.Line, sandbox.Quote(c.Step.Source), diff))
}

// Replayable says why the script cannot be replayed or updated, if it cannot.
func (s Script) Replayable(update bool) error {
	hasResult := func(step script.Step) bool { return step.Result != script.Result{} }
	switch {
	case s.Program:
		return fmt.Errorf("%s is a Go program, which holds no recorded results; use cogpad run", s.Path)
	case s.Shipped && (update || !s.Saved):
		return fmt.Errorf("%s is a shipped example; cogpad examples NAME prints it, so that you can keep a copy to record in", s.Path)
	case !update && !s.Saved && !slices.ContainsFunc(s.Steps, hasResult):
		return fmt.Errorf("%s holds no recorded results; record them with cogpad replay --update", s.Path)
	}
	return nil
}

// Replay runs the script, and passes each change to changed until that returns false.
func (s Script) Replay(session *sandbox.Session, changed func(index int, change Change) bool) error {
	for i, step := range s.Steps {
		record, err := session.Eval(s.Entry(step), "")
		if !recordable(err) {
			return err
		}
		if record.Result != step.Result && !changed(i, Change{s.Path, step, record.Result}) {
			break
		}
	}
	return nil
}

// Update runs the script, and rewrites its file with the results, unless an entry cannot run to its end.
func (s Script) Update(session *sandbox.Session) ([]Change, error) {
	updated := s.File
	updated.Seed, updated.Steps = session.Settings().Seed, slices.Clone(s.Steps)
	var changes []Change
	err := s.Replay(session, func(i int, change Change) bool {
		updated.Steps[i].Result, changes = change.Now, append(changes, change)
		return true
	})
	if err != nil || len(changes) == 0 && s.Saved && updated.Seed == s.Seed {
		return nil, err
	}
	if now, err := script.ReadSource(s.Path); err != nil || now != s.Source {
		return nil, fmt.Errorf("%s was changed while it ran, so it has been left as it is", s.Path)
	}
	text := updated.String()
	if strings.Contains(s.Source, "\r\n") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return changes, WriteFile(s.Path, text)
}
