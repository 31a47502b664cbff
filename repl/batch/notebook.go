package batch

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"cogpad/repl"
	"cogpad/repl/ipynb"
	"cogpad/repl/journal"
	"cogpad/repl/sandbox"
	"cogpad/repl/script"
	"cogpad/stdlib/disk"
	"cogpad/stdlib/event"
)

// maxNotebookBytes leaves room for a notebook's pictures.
const maxNotebookBytes = 256 << 20

// A cell is a notebook's cell of code, with its entries.
type cell struct {
	ipynb.Cell
	steps []script.Step
}

func isNotebook(path string) bool { return strings.EqualFold(filepath.Ext(path), ".ipynb") }

// loadNotebook takes a notebook's cells, from top to bottom, as a script.
func loadNotebook(path string) (Script, error) {
	file, err := os.Open(path)
	if err != nil {
		return Script{}, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > maxNotebookBytes {
		return Script{}, fmt.Errorf("%s is larger than the limit of %d MB for a notebook", path, maxNotebookBytes>>20)
	}
	text, err := io.ReadAll(file)
	if err != nil {
		return Script{}, err
	}
	cells, err := ipynb.Parse(bytes.TrimPrefix(text, []byte("\uFEFF")))
	if err != nil {
		return Script{}, fmt.Errorf("%s: %w", path, err)
	}
	s := Script{Path: path, Notebook: true}
	for _, c := range cells {
		steps, err := stepsOf(fmt.Sprintf("%s[%d]", path, c.Number), c.Source)
		if err != nil {
			return Script{}, err
		}
		if c.Seed != nil && !s.Saved() {
			s.Format, s.Seed = script.Format, *c.Seed
		}
		for _, step := range steps {
			s.Source += step.Source + "\n"
		}
		if len(steps) > 0 {
			s.Steps, s.cells = append(s.Steps, steps...), append(s.cells, cell{c, steps})
		}
	}
	return s, nil
}

var timeCommand = regexp.MustCompile(`(?m)^[ \t]*:time[ \t]+`)

// stepsOf splits a cell. It leaves out the commands that only tell or save, and puts a script in the place of :load.
func stepsOf(name, source string) (steps []script.Step, err error) {
	for i, entry := range script.Split(timeCommand.ReplaceAllString(source, "")) {
		command, argument, _ := strings.Cut(strings.TrimSpace(entry.Source), " ")
		switch {
		case entry.Refusal != nil:
			return nil, fmt.Errorf("%s:%d: %w", name, entry.Line, entry.Refusal)
		case !entry.IsCommand():
			steps = append(steps, script.Step{Entry: entry, File: name, Alone: i == 0})
		case command == ":reset", command == ":restore":
			return nil, fmt.Errorf("%s:%d: %s cannot run outside Jupyter; delete it, "+
				"and restart the kernel and run all cells",
				name, entry.Line, command)
		case command == ":load":
			path := strings.Trim(strings.TrimSpace(argument), "\"'`")
			if isNotebook(path) {
				return nil, fmt.Errorf("%s:%d: one notebook cannot load another outside Jupyter; "+
					":save that one as a script", name, entry.Line)
			}
			loaded, err := Load(path)
			if err != nil {
				return nil, fmt.Errorf("%s:%d: %w", name, entry.Line, err)
			}
			for _, step := range loaded.Steps {
				step.File = loaded.Path
				steps = append(steps, step)
			}
		}
	}
	return steps, nil
}

// Files returns what the records read and wrote, as one list in the form of a saved file.
func Files(records []journal.Record) string {
	var touches []disk.Touch
	for _, record := range records {
		touches = append(touches, record.Touches...)
	}
	return filesOf(touches)
}

// A Transcript is the front end of a replay. It keeps the results, and passes on all else.
type Transcript struct {
	event.Front
	mu   sync.Mutex
	keep bool
	text strings.Builder
}

// Take implements event.Front.
func (t *Transcript) Take(e event.Event) {
	t.mu.Lock()
	switch {
	case !t.keep || t.text.Len() > maxNotebookBytes:
	case e.Kind == event.Output:
		t.text.WriteString(e.Text)
	case e.Kind == event.Shown:
		t.text.WriteString(e.Value.Canonical)
	}
	t.mu.Unlock()
	t.Front.Take(e)
}

// cut returns the results since it was last called.
func (t *Transcript) cut() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	text := t.text.String()
	t.keep, t.text = true, strings.Builder{}
	return text
}

func (s Script) notebookReplayable(update bool) error {
	notRun := slices.IndexFunc(s.cells, func(c cell) bool { return c.Count == 0 })
	stopped := slices.IndexFunc(s.cells, func(c cell) bool { return c.Error == "interrupted" })
	const again = "restart the kernel and run all cells in Jupyter, and save the notebook"
	switch {
	case update:
		return fmt.Errorf("%s is a notebook; to record its results afresh, %s", s.Path, again)
	case len(s.cells) == 0:
		return fmt.Errorf("%s has no cells of code", s.Path)
	case notRun >= 0:
		return fmt.Errorf("%s[%d] has not been run, so it holds no results; %s", s.Path, s.cells[notRun].Number, again)
	case stopped >= 0:
		return fmt.Errorf("%s[%d] was interrupted, so it holds no results; %s", s.Path, s.cells[stopped].Number, again)
	}
	return nil
}

// replayCells compares whole cells, since a notebook does not say which of a cell's entries gave an output.
func (s Script) replayCells(session *sandbox.Session, transcript *Transcript) (*Change, error) {
	for i, c := range s.cells {
		transcript.cut()
		first, failure := len(session.Records()), ""
		for _, step := range c.steps {
			job := s.job(step)
			job.Expected = parseFiles(c.Files)
			_, err := session.Run(job)
			failed, _ := errors.AsType[*repl.Error](err)
			if !recordable(err) && (failed == nil || failed.Cause != repl.Rejected || c.Error == "") {
				return nil, err
			}
			if failed != nil && step.Result.Error == "" {
				failure = failed.Message
				break
			}
		}
		was := cellResult(c.Files, c.Output, c.Error)
		now := cellResult(Files(session.Records()[first:]), transcript.cut(), failure)
		if sameFiles(was.Files, now.Files) {
			now.Files = was.Files
		}
		if now != was {
			step := script.Step{Entry: script.Entry{Source: c.Source, Line: 1}, Result: was}
			if !s.ranInOrder(i) {
				session.Tell(event.Message, "The cells up to this one were not run once each, from top to bottom, "+
					"which may be why.")
			}
			return &Change{fmt.Sprintf("%s[%d]", s.Path, c.Number), step, now}, nil
		}
	}
	_, err := session.Finish()
	return nil, err
}

func (s Script) ranInOrder(last int) bool {
	return !slices.ContainsFunc(s.cells[:last+1], func(c cell) bool { return c.Count > c.Number }) &&
		slices.IsSortedFunc(s.cells[:last+1], func(a, b cell) int { return a.Count - b.Count })
}

// overwritten is what a carriage return takes back. Some of Jupyter's programs store it, and some do not.
var overwritten = regexp.MustCompile(`[^\n]*\r([^\r\n])`)

func cellResult(files, output, failure string) script.Result {
	var recorder script.Recorder
	// JSON holds only UTF-8, and has a replacement for each other byte, as runes do.
	io.WriteString(&recorder, overwritten.ReplaceAllString(string([]rune(output)), "$1"))
	result := script.Result{Files: files, Output: recorder.Output()}
	if failure != "" {
		result.Error = script.Failure(failure)
	}
	return result
}
