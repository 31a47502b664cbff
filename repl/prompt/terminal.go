package prompt

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/charmbracelet/x/ansi"
	"github.com/peterh/liner"
	"golang.org/x/term"

	"cogpad/stdlib/screen"
)

// liner edits one line, and takes a tab as a key. These stand in for line
// breaks and tabs while text is in the editor.
const (
	breakMark = "\u2424" // the symbol for newline
	tabMark   = "\u2001" // a blank that no keyboard or editor produces
	tabText   = tabMark + "   "
)

// narrowest is the width below which liner leaves editing to the terminal.
const narrowest = 12

var (
	toEditor   = strings.NewReplacer("\n", breakMark, "\t", tabText)
	fromEditor = strings.NewReplacer(breakMark, "\n", tabText, "\t", tabMark, "\t")
)

// A terminal is the line editor, and the state of the screen around it.
type terminal struct {
	editor   *liner.State  // nil where lines cannot be edited
	plain    *bufio.Reader // used in its place
	keys     *keyboard
	original *term.State
	editing  *term.State // the modes that liner set
	history  *history
	typed    []string // the lines of the entry being typed

	label   atomic.Pointer[string] // the prompt that the editor shows
	midLine atomic.Bool            // whether output has left the cursor inside a line
	styled  atomic.Bool            // whether output may have changed colours or hidden the cursor
}

func openTerminal() *terminal {
	t := &terminal{plain: bufio.NewReader(os.Stdin)}
	t.original, _ = term.GetState(int(os.Stdin.Fd()))
	if liner.TerminalSupported() && term.IsTerminal(int(os.Stdout.Fd())) {
		t.editor, t.keys = newEditor()
		t.editing, _ = term.GetState(int(os.Stdin.Fd()))
		t.editor.SetCtrlCAborts(true)
	}
	endings := make(chan os.Signal, 1)
	signal.Notify(endings, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	go func() {
		ending := <-endings
		t.restore()
		os.Exit(128 + int(ending.(syscall.Signal))) // the journal stays unfinished, and the worker follows
	}()
	return t
}

func (t *terminal) start(h *history, complete liner.WordCompleter) {
	if t.history = h; t.editor == nil {
		return
	}
	t.editor.SetWordCompleter(complete)
	for _, entry := range h.entries {
		t.editor.AppendHistory(toEditor.Replace(entry))
	}
}

func (t *terminal) close() {
	if t.editor != nil {
		t.editor.Close()
	}
	t.restore()
}

// restore gives the terminal the modes that it had at the start.
func (t *terminal) restore() {
	t.keys.pause()
	t.freshLine()
	if t.original != nil {
		term.Restore(int(os.Stdin.Fd()), t.original)
	}
}

// lend runs another program's use of the terminal.
func (t *terminal) lend(use func() error) error {
	t.restore()
	defer t.reclaim()
	return use()
}

// reclaim sets liner's modes again, after an editor, or the shell after Ctrl-Z, has had the terminal.
func (t *terminal) reclaim() {
	if t.editing != nil {
		term.Restore(int(os.Stdin.Fd()), t.editing)
	}
}

func (t *terminal) readLine(label string, indent int) (line string, err error) {
	t.freshLine()
	if t.editor == nil {
		fmt.Fprint(os.Stderr, label)
		line, err = t.plain.ReadString('\n')
		line = strings.TrimRight(line, "\r\n")
	} else {
		if width, _, _ := term.GetSize(int(os.Stdout.Fd())); width < narrowest {
			indent = 0
		}
		t.reclaim()
		t.label.Store(&label)
		line, err = t.editText(label, indent)
	}
	if err == io.EOF {
		if !term.IsTerminal(int(os.Stdin.Fd())) {
			return "", errors.New("the terminal has closed")
		}
		fmt.Fprintln(os.Stderr)
	}
	return line, err
}

func (t *terminal) confirm(question string) bool {
	fmt.Fprintln(os.Stderr, question)
	answer, _ := t.readLine("[y/N] ", 0)
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}

// endEntry moves the typed lines into the history, as one item.
func (t *terminal) endEntry() {
	t.remember(strings.Join(t.typed, "\n"))
	t.typed = nil
}

func (t *terminal) remember(entry string) {
	if t.history.add(entry) && t.editor != nil {
		t.editor.AppendHistory(toEditor.Replace(entry))
	}
}

// dropTypeahead forgets the rest of a paste whose entry was interrupted.
func (t *terminal) dropTypeahead() { t.keys.drop() }

// freshLine undoes what a script's output left behind, so that the editor does not write over it.
func (t *terminal) freshLine() {
	if t == nil {
		return
	}
	if t.styled.Swap(false) {
		fmt.Print(ansi.ResetStyle, ansi.ShowCursor)
	}
	if t.midLine.Swap(false) {
		fmt.Fprintln(os.Stderr)
	}
}

// watch returns a writer that notes where w leaves the screen.
func (t *terminal) watch(w io.Writer) io.Writer { return watcher{t, w} }

type watcher struct {
	t *terminal
	w io.Writer
}

func (w watcher) Write(p []byte) (int, error) {
	if w.t.keys.idle() && len(p) > 0 { // a goroutine's output goes above the prompt
		if !w.t.midLine.Load() {
			fmt.Print(screen.EraseLine)
		}
		if p[len(p)-1] == '\n' {
			defer fmt.Print(*w.t.label.Load())
		}
	}
	visible := bytes.ReplaceAll(p, []byte(ansi.EraseLineRight), nil) // as the progress bar does
	if len(visible) > 0 {
		last := visible[len(visible)-1]
		w.t.midLine.Store(last != '\n' && (last != '\r' || len(visible) > 1))
	}
	if w.t.editor != nil && bytes.IndexByte(visible, ansi.ESC) >= 0 {
		w.t.styled.Store(true)
	}
	return w.w.Write(p)
}
