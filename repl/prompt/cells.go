package prompt

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"cogpad/repl/journal"
	"cogpad/repl/sandbox"
	"cogpad/repl/script"
)

// Cells is a prompt whose input comes a cell at a time, as a notebook's does. It has the commands that need no
// terminal.
type Cells struct{ p *prompt }

// terminalOnly gives, for each command that a notebook lacks, what to do there.
var terminalOnly = map[string]string{
	":edit": "change the cell itself, and run it again",
	":quit": "shut the kernel down from the notebook's menu",
}

// OpenCells starts a session, which tells config.Front of all that happens.
func OpenCells(config Config) (*Cells, error) {
	config.Restore = true
	config.Stdin = &noInput{front: config.Front}
	p, err := open(config)
	p.inCells = true
	p.config.Journal.Prune()
	return &Cells{p}, err
}

// Close ends the session. Its journal stays, for :restore.
func (c *Cells) Close() {
	c.p.finish()
	c.p.session.Close()
	c.p.config.Journal.Finish()
}

// Run runs a cell's entries and commands up to the first error, and returns the records that they added.
// Before its last entry it calls last with the source. Positions in messages start with name.
func (c *Cells) Run(name, source string, last func(entry string)) ([]journal.Record, error) {
	p := c.p
	type item struct {
		script.Entry
		timed bool
	}
	var items []item
	p.splitter = script.Splitter{}
	for line := range strings.Lines(source) {
		if entry, ok := p.feed(line); ok {
			items = append(items, item{entry, p.timed})
		}
	}
	if entry, ok := p.splitter.Flush(); ok {
		items = append(items, item{entry, p.timed})
	}
	newest := 0
	if records := p.session.Records(); len(records) > 0 {
		newest = records[len(records)-1].ID
	}
	var err error
	for i := 0; i < len(items) && err == nil; i++ {
		if i == len(items)-1 {
			last(items[i].Source)
		}
		p.timed, p.cell, p.opensCell = items[i].timed, name, i == 0
		err = p.do(items[i].Entry)
	}
	if err == nil {
		p.session.Note(script.Comments(p.splitter.Below()))
	}
	first, _ := journal.Find(p.session.Records(), newest+1)
	return p.session.Records()[first:], err
}

// Recover restores the session if err says that its worker has died.
func (c *Cells) Recover(err error) error {
	if _, died := errors.AsType[*sandbox.Death](err); died {
		return c.p.session.Recover()
	}
	return nil
}

// Seed is the session's.
func (c *Cells) Seed() int { return c.p.session.Settings().Seed }

// Complete returns the end of a cell's text that is being completed, and the words that could replace it.
func (c *Cells) Complete(before string) (partial string, words []string) {
	var splitter script.Splitter
	start, end := 0, strings.LastIndexByte(before, '\n')+1
	offset := 0
	for line := range strings.Lines(before[:end]) {
		splitter.Feed(line)
		if offset += len(line); !splitter.Pending() {
			start = offset
		}
	}
	name, argument, spaced := strings.Cut(strings.TrimLeft(before[start:], " \t"), " ")
	switch found, ok := findCommand(name); {
	case !strings.HasPrefix(name, ":"):
		// Earlier entries of the cell may declare what is being completed, though they have not run.
		if partial, words = c.p.completeCode(before); len(words) == 0 && start > 0 {
			return c.p.completeCode(before[start:])
		}
		return partial, words
	case !spaced:
		return name, slices.DeleteFunc(startingWith(name, commandNames()), func(name string) bool {
			return terminalOnly[name] != ""
		})
	case ok && found.complete != nil:
		return found.complete(c.p, strings.TrimLeft(argument, " "))
	}
	return "", nil
}

// Doc returns what :doc shows for a name.
func (c *Cells) Doc(name string) (string, error) { return c.p.docText(name) }

func (p *prompt) refuseInCells(c command) error {
	if instead := terminalOnly[c.name]; p.inCells && instead != "" {
		return fmt.Errorf("%s works only at the prompt; here, %s", c.name, instead)
	}
	return nil
}
