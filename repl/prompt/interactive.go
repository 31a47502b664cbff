package prompt

import (
	"errors"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/peterh/liner"

	"cogpad/repl"
	"cogpad/repl/journal"
	"cogpad/repl/sandbox"
	"cogpad/repl/script"
	"cogpad/stdlib/disk"
	"cogpad/stdlib/event"
)

const (
	firstPrompt = "» "
	nextPrompt  = "… "
	// deepestIndent leaves room on the line.
	deepestIndent = 8
	// patience is the longest restoration that starts without being asked for.
	patience = 5 * time.Second
)

const banner = `cogpad %s: Go, with models of number comparison and relations loaded. Try:
  compare.Pairs(1, 3)     a value, shown as a table
  :doc compare.Run        what a name does (Tab completes)
  :examples               the papers' replications
:help lists the commands. Ctrl-C stops an entry, and Ctrl-D leaves.
`

// Interactive runs the prompt on the process's terminal, until the user leaves.
func Interactive(config Config) error {
	t := openTerminal()
	defer t.close()
	config.Restore, config.Patience = true, patience
	config.Stdout, config.Stderr = t.watch(config.Stdout), t.watch(config.Stderr)
	config.Stdin = &noInput{front: config.useScreen()}
	p, err := open(config)
	if err != nil {
		return err
	}
	defer p.session.Close()
	p.terminal = t
	t.start(loadHistory(config.StateDir), p.complete)

	p.notef(banner, config.Version)
	if holdsHome(config.Dir) {
		p.notef("\nScripts can reach all your files from this folder. Run other people's in a folder of their own.")
	}
	offered := p.offer()
	err = p.converse()
	if p.finish(); err != nil {
		return err
	}
	offered.Dismiss()
	p.config.Journal.Finish()
	if unsaved := len(p.session.Records()) - p.saved.entries; unsaved > 0 && p.config.Journal != nil &&
		p.config.Journal.Err() == nil {
		p.notef("To carry on from here, start cogpad in this folder and type :restore.")
	}
	return nil
}

// noInput is a script's standard input at the prompt, where the keyboard is taken and no entry could be restored with
// it.
type noInput struct {
	front event.Front
	told  sync.Once
}

func (n *noInput) Read([]byte) (int, error) {
	n.told.Do(func() {
		const note = "note: standard input is empty at the prompt and in notebooks; " +
			"a script can read it under cogpad run"
		n.front.Take(event.Event{Kind: event.Message, Text: note})
	})
	return 0, io.EOF
}

func holdsHome(dir string) bool {
	home, err := os.UserHomeDir()
	if err == nil {
		home, err = disk.RealFolder(home)
	}
	return err == nil && within(dir, home)
}

// offer tells of work that an earlier session here was cut off from.
func (p *prompt) offer() journal.Past {
	p.config.Journal.Prune()
	for past := range p.config.Journal.Earlier() {
		if !past.Unfinished() {
			break
		}
		if past.Saved {
			past.Dismiss()
			continue
		}
		p.notef("\nA session in this folder was left unfinished %s, with %s. Type :restore to bring it back.",
			humanize.Time(past.Ended), sandbox.Entries(len(past.Records)))
		return past
	}
	return journal.Past{}
}

// converse returns nil only if the user chose to leave.
func (p *prompt) converse() error {
	t := p.terminal
	journalWorks := true
	for {
		label := firstPrompt
		if p.splitter.Pending() {
			label = nextPrompt
		}
		text, err := t.readLine(label, min(p.splitter.Indent(), deepestIndent))
		switch {
		case errors.Is(err, liner.ErrPromptAborted), err == io.EOF && p.splitter.Pending():
			t.endEntry() // what was typed can be recalled
			p.splitter.Discard()
			continue
		case err == io.EOF:
			return nil
		case err != nil:
			return err
		}
		for line := range strings.SplitSeq(text, "\n") { // a recalled entry has several
			line = p.withoutPrompt(line)
			t.typed = append(t.typed, line)
			entry, ok := p.feed(line)
			if !p.splitter.Pending() {
				t.endEntry()
			}
			if ok && p.answer(entry) == errQuit {
				return nil
			}
		}
		if err := p.config.Journal.Err(); err != nil && journalWorks {
			journalWorks = false
			p.notef("warning: no journal can be kept, so :save your work before you close the terminal: %v", err)
		}
	}
}

// withoutPrompt lets an entry be pasted from a transcript.
func (p *prompt) withoutPrompt(line string) string {
	if !p.splitter.Pending() {
		line, p.quoted = strings.CutPrefix(line, firstPrompt)
	} else if p.quoted {
		line = strings.TrimPrefix(strings.TrimPrefix(line, strings.TrimSpace(nextPrompt)), " ")
	}
	return line
}

func (p *prompt) answer(entry script.Entry) error {
	err := p.do(entry)
	if err == errQuit {
		return err
	}
	if wasInterrupted(err) {
		p.terminal.dropTypeahead()
	}
	p.carryOn(err)
	return nil
}

func wasInterrupted(err error) bool {
	failure, ok := errors.AsType[*repl.Error](err)
	return ok && failure.Cause == repl.Interrupted
}
