package prompt

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"cogpad/internal/suggest"
	"cogpad/repl/batch"
)

type command struct {
	name     string
	argument string // in square brackets if it may be left out
	summary  string
	run      func(p *prompt, argument string) error
	complete func(p *prompt, argument string) (partial string, words []string)
}

func commands() []command {
	return []command{
		{":doc", "NAME", "show the signature and documentation of a package or name",
			(*prompt).doc, (*prompt).completeTopic},
		{":find", "WORD", "search names and their documentation", (*prompt).find, nil},
		{":type", "EXPRESSION", "show an expression's type, without running it",
			(*prompt).typeOf, (*prompt).completeCode},
		{":vars", "", "list what you have declared", (*prompt).vars, nil},
		{":time", "ENTRY", "run an entry, and show how long it took", (*prompt).misusedTime, (*prompt).completeCode},
		{":history", "[WORD]", "list this session's entries, or those that hold WORD", (*prompt).listHistory, nil},
		{":edit", "[NAME|N|FILE]", "change the last entry, or another, in $EDITOR, and run it",
			(*prompt).edit, (*prompt).completeEdit},
		{":examples", "", "list the shipped scripts, which :load runs", (*prompt).examples, nil},
		{":load", "FILE", "run a script or a saved session in this one", (*prompt).load, (*prompt).completeScript},
		{":save", "[FILE]", "save the entries and their results as a script", (*prompt).save, (*prompt).completeFile},
		{":save!", "FILE", "the same, replacing FILE without asking", (*prompt).overwrite, (*prompt).completeFile},
		{":restore", "[N]", "bring back work that a crash or a closed terminal cut off", (*prompt).restore, nil},
		{":sessions", "", "list the earlier sessions that :restore can bring back", (*prompt).sessions, nil},
		{":reset", "", "forget everything declared, and start afresh", (*prompt).reset, nil},
		{":allow", "[FOLDER]", "let scripts reach a folder, or list those that they can",
			(*prompt).allow, (*prompt).completeFolder},
		{":warnings", "[on|off]", "turn warnings about likely mistakes on or off",
			(*prompt).warnings, (*prompt).completeSwitch},
		{":help", "[NAME]", "show this list, or what :doc NAME shows", (*prompt).help, (*prompt).completeTopic},
		{":quit", "", "leave; so does Ctrl-D", func(*prompt, string) error { return errQuit }, nil},
	}
}

var aliases = map[string]string{":q": ":quit", ":exit": ":quit", ":h": ":help", ":?": ":help", ":": ":help"}

func (c command) usage() string { return strings.TrimSpace(c.name + " " + c.argument) }

func commandNames() []string {
	var names []string
	for _, c := range commands() {
		if !strings.HasSuffix(c.name, "!") { // so that Tab finishes :save
			names = append(names, c.name)
		}
	}
	slices.Sort(names)
	return names
}

func findCommand(name string) (command, bool) {
	for _, c := range commands() {
		if c.name == name || c.name == aliases[name] {
			return c, true
		}
	}
	return command{}, false
}

func (p *prompt) command(line string) error {
	name := strings.Fields(line)[0]
	argument := strings.TrimSpace(strings.Replace(line, name, "", 1))
	c, ok := findCommand(name)
	switch {
	case !ok:
		if hint := habitHint(line); hint != "" {
			return errors.New(hint)
		}
		if clause := suggest.Clause(name, commandNames()); clause != "" {
			return fmt.Errorf("unknown command %.40q%s", name, clause)
		}
		return fmt.Errorf("unknown command %.40q; :help lists the commands", name)
	case p.refuseInCells(c) != nil:
		return p.refuseInCells(c)
	case argument != "" && c.argument == "", argument == "" && c.argument != "" && c.argument[0] != '[':
		return fmt.Errorf("usage: %s (%s)", c.usage(), c.summary)
	}
	return c.run(p, argument)
}

const (
	helpText = `Type Go: a bare expression is shown, and the listed packages need no import.
Must(f()) takes a value and stops on its error. Tab completes, `
	terminalKeys = "Up and Ctrl-R\nrecall, and Ctrl-C stops an entry without losing your variables.\n"
	notebookKeys = "Shift-Tab\nexplains, and the stop button ends a cell without losing your variables.\n"
)

func (p *prompt) help(name string) error {
	if name != "" {
		return p.doc(name)
	}
	var rows [][]string
	for _, c := range commands() {
		if p.refuseInCells(c) == nil {
			rows = append(rows, []string{c.usage(), c.summary})
		}
	}
	keys := terminalKeys
	if p.inCells {
		keys = notebookKeys
	}
	p.printf("%s%s\n%s", helpText, keys, layOut(rows, p.config.Front.Wants().Width))
	return nil
}

func (p *prompt) doc(name string) error { return p.printText(p.docText(name)) }

// docText also knows the commands, and the comments that the user wrote above a declaration.
func (p *prompt) docText(name string) (string, error) {
	text, err := p.session.Doc(name)
	if c, ok := findCommand(":" + strings.TrimPrefix(name, ":")); ok && (err != nil || name[0] == ':') {
		return layOut([][]string{{c.usage(), c.summary}}, p.config.Front.Wants().Width), nil
	}
	if record, ok := p.declaring(name); ok {
		text = strings.TrimRight(text, "\n") + "\n\n" + docComment(record.Comments)
	}
	return text, err
}

// docComment returns the text of the last line comments, if no blank line follows them.
func docComment(comments string) string {
	var text string
	for line := range strings.Lines(comments) {
		if words, ok := strings.CutPrefix(strings.TrimLeft(line, " \t"), "//"); ok {
			text += strings.TrimPrefix(words, " ")
		} else {
			text = ""
		}
	}
	return text
}

func (p *prompt) typeOf(code string) error { return p.printText(p.session.TypeOf(code)) }

func (p *prompt) printText(text string, err error) error {
	if err == nil {
		p.printf("%s\n", strings.TrimRight(text, "\n"))
	}
	return err
}

const mostFound = 15

func (p *prompt) find(word string) error {
	lines, err := p.session.Find(word)
	if err == nil && len(lines) == 0 {
		p.notef("Nothing mentions %q.", word)
		return nil
	}
	if extra := len(lines) - mostFound; extra > 0 && p.terminal != nil { // the best come first, and would scroll away
		lines = lines[:mostFound]
		defer p.notef("And %d more. A further word narrows the search.", extra)
	}
	var rows [][]string
	for _, line := range lines {
		name, summary, _ := strings.Cut(line, "  ")
		rows = append(rows, []string{name, strings.TrimSpace(summary)})
	}
	p.table(rows)
	return err
}

func (p *prompt) vars(string) error {
	names, err := p.session.Names()
	if err == nil && len(names) == 0 {
		p.notef("Nothing is declared yet.")
	}
	var rows [][]string
	for _, name := range names {
		rows = append(rows, []string{name.Kind, name.Name, ansi.Truncate(name.Type, 48, "…"), name.Value})
	}
	p.table(rows)
	return err
}

// misusedTime is reached only when what follows :time is no entry; see feed.
func (p *prompt) misusedTime(string) error { return errors.New(":time takes Go, not another command") }

func (p *prompt) listHistory(word string) error {
	listed := strings.NewReplacer("\n", "\n     ", "\t", "    ")
	for i, record := range p.session.Records() {
		if !strings.Contains(record.Entry.Source, word) {
			continue
		}
		mark := ""
		if record.LeftOut != "" {
			mark = "  // left out: " + record.LeftOut
		} else if record.Result.Error != "" {
			mark = "  // failed"
		}
		p.printf("%3d  %s%s\n", i+1, listed.Replace(record.Entry.Source), mark)
	}
	return nil
}

func (p *prompt) examples(string) error {
	p.table(batch.Examples())
	return nil
}

func (p *prompt) warnings(setting string) error {
	switch setting {
	case "on", "off":
		p.session.SetWarnings(setting == "on")
	case "":
		p.printf("Warnings are %s.\n", map[bool]string{true: "on", false: "off"}[p.session.Warnings()])
	default:
		return fmt.Errorf(":warnings takes on or off, not %q", setting)
	}
	return nil
}
