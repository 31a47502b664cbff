package batch

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"cogpad/internal/escape"
	"cogpad/repl/journal"
	"cogpad/repl/sandbox"
	"cogpad/repl/script"
	"cogpad/stdlib/disk"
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
	return escape.Text(fmt.Sprintf("%s:%d: the result of %s has changed\n%s", c.Path, c.Step.Line,
		sandbox.Quote(c.Step.Source), diff))
}

// Replayable says why the script cannot be replayed or updated, if it cannot.
func (s Script) Replayable(update bool) error {
	hasResult := func(step script.Step) bool { return step.Result != script.Result{} }
	switch {
	case s.Notebook:
		return s.notebookReplayable(update)
	case s.Program:
		return fmt.Errorf("%s is a Go program, which holds no recorded results; use cogpad run", s.Path)
	case s.Shipped && (update || !s.Saved()):
		return fmt.Errorf("%s is a shipped example; cogpad examples NAME prints it, "+
			"so that you can keep a copy to record in", s.Path)
	case !update && !s.Saved() && !slices.ContainsFunc(s.Steps, hasResult):
		return fmt.Errorf("%s holds no recorded results; record them with cogpad replay --update", s.Path)
	}
	return nil
}

// Rewind returns the changes to files that the saved session made. A replay must not see them, or it would find a
// cache where the session found none.
func (s Script) Rewind() (changes []disk.Touch) {
	for _, step := range s.Steps {
		changes = append(changes, parseFiles(step.Result.Files)...)
	}
	for _, c := range s.cells {
		changes = append(changes, parseFiles(c.Files)...)
	}
	return changes
}

// change returns how an entry's result differs from the recorded one, if it does.
func (s Script) change(step script.Step, record journal.Record) (Change, bool) {
	now := record.Result
	if now.Files = filesOf(record.Touches); s.Format < 2 || sameFiles(step.Result.Files, now.Files) {
		now.Files = step.Result.Files
	}
	return Change{s.Path, step, now}, now != step.Result
}

// Replay runs the script up to its first change, which it returns, or to its end.
// The transcript is the session's front end.
func (s Script) Replay(session *sandbox.Session, transcript *Transcript) (*Change, error) {
	if s.Notebook {
		return s.replayCells(session, transcript)
	}
	for _, step := range s.Steps {
		job := s.job(step)
		job.Expected = parseFiles(step.Result.Files)
		record, err := session.Run(job)
		if !recordable(err) {
			return nil, err
		}
		if change, changed := s.change(step, record); changed {
			return &change, nil
		}
	}
	_, err := session.Finish()
	return nil, err
}

// Update runs the script, and rewrites its file with the results, unless an entry cannot run to its end.
func (s Script) Update(session *sandbox.Session) ([]Change, error) {
	for _, step := range s.Steps {
		if _, err := session.Run(s.job(step)); !recordable(err) {
			return nil, err
		}
	}
	if _, err := session.Finish(); err != nil {
		return nil, err
	}
	updated := s.File
	updated.Seed, updated.Steps = session.Settings().Seed, slices.Clone(s.Steps)
	var changes []Change
	for i, now := range results(session.Records()) {
		was := s.Steps[i].Result
		updated.Steps[i].Result = now
		sameText := was.Output == now.Output && was.Error == now.Error
		if !sameText || !sameFiles(was.Files, now.Files) {
			changes = append(changes, Change{s.Path, s.Steps[i], now})
		}
		if !sameText && !s.Saved() {
			// In a file that cogpad has never written, this may be the user's prose.
			if next := i + 1; next < len(updated.Steps) {
				updated.Steps[next].Above = was.String() + updated.Steps[next].Above
			} else {
				updated.Below = was.String() + updated.Below
			}
		}
	}
	if len(changes) == 0 && s.Format == script.Format && updated.Seed == s.Seed {
		return nil, nil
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
