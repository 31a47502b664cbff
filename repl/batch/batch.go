// Package batch loads whole scripts, and runs, replays and saves them.
package batch

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cogpad/internal/suggest"
	"cogpad/repl"
	"cogpad/repl/sandbox"
	"cogpad/repl/script"
	"cogpad/scripts"
	"cogpad/stdlib/disk"
	"cogpad/stdlib/param"
)

// A Script is a file of entries, a notebook, or a package main program.
type Script struct {
	script.File        // empty for a program
	Path        string // as messages name it
	Source      string
	Program     bool
	Shipped     bool
	Notebook    bool
	cells       []cell
}

// Load reads the script in a file or, if there is no such file, the shipped script of that name.
func Load(name string) (Script, error) {
	s := Script{Path: name}
	var err error
	if info, statErr := os.Stat(name); statErr == nil && !info.IsDir() {
		if isNotebook(name) {
			return loadNotebook(name)
		}
		s.Source, err = script.ReadSource(name)
	} else if shipped, ok := scripts.Find(strings.TrimSuffix(name, ".cog")); ok {
		s.Path, s.Source, s.Shipped = shipped.Name+".cog", shipped.Source, true
	} else if statErr == nil {
		err = fmt.Errorf("%s is a folder, not a script", name)
	} else if err = statErr; errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("there is no file or example named %q%s", name, suggestion(name))
	}
	if err != nil {
		return Script{}, err
	}
	if s.Program = repl.IsProgram(s.Source); s.Program {
		return s, script.Vet(s.Path, s.Source)
	}
	if s.File, err = script.Parse(s.Source); err != nil {
		return Script{}, fmt.Errorf("%s: %w", s.Path, err)
	}
	for _, step := range s.Steps {
		switch {
		case step.Refusal != nil:
			return Script{}, fmt.Errorf("%s:%d: %w", s.Path, step.Line, step.Refusal)
		case step.IsCommand():
			return Script{}, fmt.Errorf("%s:%d: %s is a command of the prompt, and a script holds only Go", s.Path,
				step.Line, sandbox.Quote(step.Source))
		}
	}
	return s, nil
}

func suggestion(name string) string {
	if _, err := os.Stat(name + ".cog"); err == nil {
		return fmt.Sprintf("; did you mean %q?", name+".cog")
	}
	var names []string
	files, _ := os.ReadDir(filepath.Dir(name))
	for _, file := range files {
		names = append(names, filepath.Join(filepath.Dir(name), file.Name()))
	}
	for _, shipped := range scripts.List() {
		if name != "" && strings.HasPrefix(shipped.Name, name) {
			return fmt.Sprintf("; did you mean %q?", shipped.Name)
		}
		names = append(names, shipped.Name)
	}
	return suggest.Clause(name, names)
}

// SourceFolder returns the script's real folder if it imports source, which it may do wherever it is run from.
func (s Script) SourceFolder() (string, bool) {
	if s.Shipped || !relativeImport.MatchString(s.Source) {
		return "", false
	}
	folder, err := disk.RealFolder(filepath.Dir(s.Path))
	return folder, err == nil
}

// job returns one of the script's steps as a session takes it.
func (s Script) job(step script.Step) sandbox.Job {
	// An entry with a recorded result has run by itself before.
	entry := repl.Entry{Source: step.Source, File: cmp.Or(step.File, s.Path), Line: step.Line}
	entry.Alone = step.Alone || step.Result != script.Result{}
	return sandbox.Job{Entry: entry, Comments: step.Above}
}

func (s Script) whole() sandbox.Job {
	return sandbox.Job{Entry: repl.Entry{Source: s.Source, File: s.Path, Line: 1}, Program: true}
}

// Check type-checks the script without running it, and returns its calls of Param.
func (s Script) Check(session *sandbox.Session, warn bool) ([]repl.Parameter, error) {
	var jobs []sandbox.Job
	if s.Program {
		jobs = append(jobs, s.whole())
	}
	for _, step := range s.Steps {
		if step.Result.Error == "" { // one that fails declares nothing
			jobs = append(jobs, s.job(step))
		}
	}
	return session.Check(jobs, warn)
}

// CheckParams refuses given values that no call of Param asks for, or that do not fit its type.
func CheckParams(given map[string]string, parameters []repl.Parameter) error {
	var names []string
	for _, parameter := range parameters {
		names = append(names, parameter.Name)
		if text, ok := given[parameter.Name]; ok {
			if _, err := param.Check(parameter.Name, text, parameter.Type); err != nil {
				return err
			}
		}
	}
	if slices.Contains(names, "") {
		return nil // a name is computed, so only a run can tell
	}
	slices.Sort(names)
	for _, name := range slices.Sorted(maps.Keys(given)) {
		switch {
		case len(names) == 0:
			return fmt.Errorf("unknown parameter %q: the script never calls Param", name)
		case !slices.Contains(names, name):
			return fmt.Errorf("unknown parameter %q: the script has %s%s", name,
				strings.Join(slices.Compact(slices.Clone(names)), ", "), suggest.Clause(name, names))
		}
	}
	return nil
}

// Examples returns the name and summary of each shipped script.
func Examples() [][]string {
	var rows [][]string
	for _, shipped := range scripts.List() {
		rows = append(rows, []string{shipped.Name, shipped.Summary})
	}
	return rows
}
