package prompt

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"cogpad/repl/journal"
	"cogpad/repl/script"
)

func (p *prompt) edit(argument string) error {
	if path := pathIn(argument); strings.ContainsAny(path, `./\`) && !p.declares(argument) {
		if err := p.runEditor(path); err != nil {
			return err
		}
		if filepath.Ext(path) != ".cog" {
			return nil
		}
		return p.load(argument)
	}
	source, err := p.sourceOf(argument)
	if err != nil {
		return err
	}
	draft, err := os.CreateTemp("", "cogpad-*.go")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.WriteString(source + "\n")
	if err := errors.Join(err, draft.Close()); err != nil {
		return err
	}
	if err := p.runEditor(draft.Name()); err != nil {
		return err
	}
	if source, err = script.ReadSource(draft.Name()); err != nil {
		return err
	}
	return p.runEdited(source)
}

// runEdited runs entries up to the first error. That one and the rest are what :edit opens next.
func (p *prompt) runEdited(source string) error {
	entries := script.Split(source)
	if p.terminal != nil {
		for _, entry := range entries {
			p.terminal.remember(entry.Source)
		}
	}
	for _, entry := range entries {
		err := entry.Refusal
		if err == nil {
			if p.terminal != nil {
				p.printf("%s%s\n", firstPrompt, strings.ReplaceAll(entry.Source, "\n", "\n"+nextPrompt))
			}
			err = p.do(entry)
		}
		if err != nil {
			p.last = strings.TrimRight(strings.Join(strings.Split(source, "\n")[entry.Line-1:], "\n"), "\r\n")
			return err
		}
	}
	return nil
}

func (p *prompt) declares(name string) bool {
	_, ok := p.declaring(name)
	return ok
}

// declaring returns the latest entry that declares a name.
func (p *prompt) declaring(name string) (journal.Record, bool) {
	if declaration := declarationOf(name); declaration != nil {
		for _, record := range slices.Backward(p.session.Records()) {
			if declaration.MatchString(record.Entry.Source) {
				return record, true
			}
		}
	}
	return journal.Record{}, false
}

// sourceOf returns the entry that a number from :history, or a declared name, stands for.
func (p *prompt) sourceOf(argument string) (string, error) {
	records := p.session.Records()
	if argument == "" {
		return p.last, nil
	}
	if n, err := strconv.Atoi(argument); err == nil {
		if n < 1 || n > len(records) {
			return "", fmt.Errorf("there is no entry %d; :history lists %d", n, len(records))
		}
		return records[n-1].Entry.Source, nil
	}
	if record, ok := p.declaring(argument); ok {
		return record.Entry.Source, nil
	}
	return "", fmt.Errorf("no entry declares %q; :edit takes a name, a number from :history, or a file", argument)
}

// declarationOf matches an entry that declares a name, or a method given as Type.Method.
func declarationOf(name string) *regexp.Regexp {
	owner, method, isMethod := strings.Cut(name, ".")
	switch {
	case !token.IsIdentifier(owner), isMethod && !token.IsIdentifier(method):
		return nil
	case isMethod:
		return regexp.MustCompile(`^\s*func\s*\([^)]*\b` + owner + `\b[^)]*\)\s*` + method + `\(`)
	}
	const others = `(?:[\pL\d_]+\s*,\s*)*`
	return regexp.MustCompile(`^\s*(?:` +
		`(?:func|type|var|const)\s+` + others + name + `[^\pL\d_]|` +
		others + name + `(?:\s*,\s*[\pL\d_]+)*\s*:=|` +
		`(?:type|var|const)\s*\((?s:.*\n)?\s*` + others + name + `[^\pL\d_])`)
}

func (p *prompt) completeEdit(argument string) (string, []string) {
	if strings.ContainsAny(argument, `./\`) {
		return completePath(argument, false)
	}
	_, files := completePath(argument, false)
	_, names := p.session.Complete(argument, len(argument))
	return argument, append(slices.DeleteFunc(names, func(name string) bool { return !p.declares(name) }), files...)
}

func (p *prompt) runEditor(path string) error {
	editor := cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR")), defaultEditor())
	path, err := filepath.Abs(path) // so that no name passes for an option
	if err != nil {
		return err
	}
	command := editorCommand(editor, path)
	command.Stdout, command.Stderr = os.Stdout, os.Stderr
	if p.terminal == nil {
		err = command.Run()
	} else {
		command.Stdin = os.Stdin
		err = p.terminal.lend(command.Run)
	}
	if err != nil {
		return fmt.Errorf("the editor (%s) failed, so nothing was run: %w; the EDITOR variable chooses it", editor, err)
	}
	return nil
}

func defaultEditor() string {
	if runtime.GOOS == "windows" {
		return "notepad"
	}
	if _, err := exec.LookPath("nano"); err == nil {
		return "nano" // unlike vi, it says how to leave
	}
	return "vi"
}

// editorCommand allows for a setting with options, such as "code --wait". The path stays one word.
func editorCommand(editor, path string) *exec.Cmd {
	if _, err := exec.LookPath(editor); err == nil {
		return exec.Command(editor, path)
	}
	if runtime.GOOS == "windows" {
		words := strings.Fields(editor)
		return exec.Command(words[0], append(words[1:], path)...)
	}
	return exec.Command("/bin/sh", "-c", editor+` "$1"`, "sh", path)
}
