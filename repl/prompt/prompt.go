// Package prompt reads entries and commands from a terminal, a pipe or a
// string, and gives them to a sandboxed session.
package prompt

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"cogpad/internal/escape"
	"cogpad/repl"
	"cogpad/repl/journal"
	"cogpad/repl/sandbox"
	"cogpad/repl/script"
	"cogpad/stdlib/event"
	"cogpad/stdlib/screen"
)

// Config describes a prompt.
type Config struct {
	sandbox.Config // whose Front is made from the next three, but for OpenCells
	Stdout, Stderr io.Writer
	Display        func() screen.Display

	StateDir string // holds the history and the journals; "" keeps neither
	Version  string
}

// ErrFailed says that an entry of piped input failed, and has been reported.
var ErrFailed = errors.New("an entry failed")

var errQuit = errors.New("quit")

type prompt struct {
	config   Config
	session  *sandbox.Session
	terminal *terminal // nil unless a person is typing
	splitter script.Splitter
	timed    bool   // whether the pending entry came after :time
	quoted   bool   // whether it was pasted with its prompts
	last     string // the latest entry, whether or not it compiled
	saved    savedFile
	adopted  bool // whether the journal holds an earlier session's work

	inCells   bool
	cell      string // the name of the cell that is running
	opensCell bool   // whether the pending entry is its first
}

// useScreen makes the front end for a terminal or a pipe.
func (c *Config) useScreen() *screen.Screen {
	s := screen.New(c.Stdout, c.Stderr, c.Display)
	c.Front = s
	return s
}

func open(config Config) (*prompt, error) {
	config.Record = true
	if config.StateDir != "" {
		config.Journal = journal.New(filepath.Join(config.StateDir, "journals"), config.Dir)
	}
	session, err := sandbox.New(config.Config)
	return &prompt{config: config, session: session}, err
}

// Code runs the entries and commands in source, up to the first error.
func Code(config Config, source string) error {
	config.StateDir, config.Stdin = "", config.useScreen().Input(config.Stdin)
	p, err := open(config)
	if err != nil {
		return err
	}
	defer p.session.Close()
	for line := range strings.Lines(source) {
		if entry, ok := p.feed(line); ok && err == nil {
			err = p.do(entry)
		}
	}
	if entry, ok := p.splitter.Flush(); ok && err == nil {
		err = p.do(entry)
	}
	if ended := p.finish(); err == nil || err == errQuit {
		return ended
	}
	return err
}

// finish makes the calls that were deferred to the session's end. It returns ErrFailed if that fails.
func (p *prompt) finish() error {
	if _, err := p.session.Finish(); err != nil {
		p.terminal.freshLine()
		p.session.Tell(event.Error, "%v", err)
		return ErrFailed
	}
	return nil
}

var timeCommand = regexp.MustCompile(`^\s*:time\s+[^\s:]`)

// feed gives a line to the splitter. What follows :time is an entry, and so may have further lines.
func (p *prompt) feed(line string) (script.Entry, bool) {
	if !p.splitter.Pending() {
		if p.timed = timeCommand.MatchString(line); p.timed {
			line = strings.TrimLeft(strings.Replace(line, ":time", "", 1), " \t")
		}
	}
	return p.splitter.Feed(line)
}

// do runs an entry or a command.
func (p *prompt) do(entry script.Entry) error {
	switch {
	case entry.Refusal != nil:
		return fmt.Errorf("line %d: %w", entry.Line, entry.Refusal)
	case entry.IsCommand():
		p.session.Note(script.Comments(entry.Above))
		return p.command(entry.Source)
	case p.terminal != nil:
		entry.Line = 1
	}
	return p.eval(entry)
}

func (p *prompt) eval(entry script.Entry) error {
	p.last = entry.Source
	if file, _ := script.Parse(entry.Above); file.Saved() && file.Seed != p.session.Settings().Seed {
		p.notef("warning: this was saved with seed %d, and the session has seed %d; "+
			"cogpad run and :load use a file's own", file.Seed, p.session.Settings().Seed)
	}
	record, err := p.session.Run(sandbox.Job{
		Entry:    repl.Entry{Source: entry.Source, File: p.cell, Line: entry.Line, Alone: p.opensCell},
		Comments: script.Comments(entry.Above),
	})
	failure, _ := errors.AsType[*repl.Error](err)
	if failure != nil && failure.Cause == repl.Rejected {
		if hint := habitHint(entry.Source); hint != "" {
			return errors.New(hint)
		}
	} else if p.timed {
		p.terminal.freshLine()
		p.printf("took %v\n", threeDigits(record.Took))
		for _, line := range record.Interpreted {
			p.printf("%s\n", line)
		}
	}
	return err
}

func threeDigits(d time.Duration) time.Duration {
	unit := time.Duration(1)
	for d/unit >= 1000 {
		unit *= 10
	}
	return d.Round(unit)
}

// carryOn reports an entry's failure, and restores the session if the worker died of it.
func (p *prompt) carryOn(err error) {
	p.terminal.freshLine()
	if err == nil {
		return
	}
	p.session.Tell(event.Error, "%v", err)
	if _, died := errors.AsType[*sandbox.Death](err); died {
		if err := p.session.Recover(); err != nil {
			p.notef("%s", err)
		}
	}
}

// printf shows a command's answer, which is no result of the script's.
func (p *prompt) printf(format string, args ...any) {
	p.config.Front.Take(event.Event{
		Kind: event.Shown, Value: &event.Value{Text: escape.Text(fmt.Sprintf(format, args...))},
	})
}

func (p *prompt) notef(format string, args ...any) { p.session.Tell(event.Message, format, args...) }
