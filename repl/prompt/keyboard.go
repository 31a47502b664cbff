package prompt

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/peterh/liner"
)

const (
	ctrlC, ctrlH, ctrlL, ctrlN, ctrlO, ctrlP, ctrlR = 3, 8, 12, 14, 15, 16, 18

	backspace = "\x7f"
)

// A keyboard stands between the terminal and liner, which would take a pasted
// tab as a request to complete, and so change the pasted code. It also indents
// lines that are typed, and translates keys that liner does not know. It reads only while a line is being edited. A nil
// keyboard does nothing.
type keyboard struct {
	reading atomic.Bool
	touched atomic.Bool // whether the line being edited has had a key
	dropped atomic.Bool
	several atomic.Bool // whether that line is one of several on the screen
	resumed chan int    // takes the indentation of each line that is asked for

	unread    []byte
	bracketed bool // inside a paste that the terminal has marked
	burst     bool // several lines came at once, as in an unmarked paste
	searching bool // the line has had Ctrl-R, and so may hold several
	previous  byte
	indent    int // tabs that were put in the line, until its first key
}

func newEditor() (*liner.State, *keyboard) {
	if runtime.GOOS == "windows" { // liner reads console events there, not a stream
		return liner.NewLiner(), nil
	}
	r, w, err := os.Pipe()
	if err != nil {
		return liner.NewLiner(), nil
	}
	// liner reads from os.Stdin as it is now, and sets modes on descriptor 0.
	stdin := os.Stdin
	os.Stdin = r
	editor := liner.NewLiner()
	os.Stdin = stdin
	k := &keyboard{resumed: make(chan int, 1)}
	go func() {
		defer w.Close()
		k.pump(stdin, w)
	}()
	return editor, k
}

func (k *keyboard) resume(indent int, several, filled bool) {
	if k == nil {
		return
	}
	fmt.Print(ansi.SetModeBracketedPaste)
	k.touched.Store(indent > 0 || filled)
	k.several.Store(several)
	select {
	case k.resumed <- indent:
	default:
	}
	k.reading.Store(true)
}

func (k *keyboard) pause() {
	if k != nil && k.reading.Swap(false) {
		fmt.Print(ansi.ResetModeBracketedPaste)
	}
}

// idle reports whether the editor shows nothing but its prompt.
func (k *keyboard) idle() bool { return k != nil && k.reading.Load() && !k.touched.Load() }

func (k *keyboard) drop() {
	if k != nil {
		k.dropped.Store(true)
	}
}

func (k *keyboard) pump(terminal io.Reader, editor io.Writer) {
	buffer := make([]byte, 64<<10)
	for {
		indent := k.await()
		if k.dropped.Swap(false) {
			k.unread, k.bracketed = nil, false
		}
		if len(k.unread) == 0 && !k.bracketed && indent > 0 {
			k.indent = indent
			io.WriteString(editor, strings.Repeat(tabText, indent))
		}
		for ended := false; !ended; {
			var keys []byte
			if keys, ended = k.next(); len(keys) > 0 {
				if ended && len(k.resumed) > 0 {
					<-k.resumed // this line was asked for while the pump still read, as after Ctrl-D
				}
				k.touched.Store(true)
				editor.Write(keys)
				continue
			}
			n, err := terminal.Read(buffer)
			if err != nil {
				return
			}
			k.unread = append(k.unread, buffer[:n]...)
			k.burst = max(bytes.Count(k.unread, []byte("\r")), bytes.Count(k.unread, []byte("\n"))) > 1
		}
	}
}

// await waits for the next line to be asked for, or for signs that liner did
// not take the last Enter as the end of this one, as in its y-or-n question.
func (k *keyboard) await() (indent int) {
	for {
		select {
		case indent = <-k.resumed:
			return indent
		case <-time.After(500 * time.Millisecond):
			if k.reading.Load() && len(k.resumed) == 0 {
				return 0
			}
		}
	}
}

// unwanted is how much of the indentation the line's first key takes back.
func (k *keyboard) unwanted() int {
	switch key := k.unread[0]; {
	case key == '}', key == ')':
		return min(k.indent, 1)
	case key <= ' ': // the user's own indentation, an empty line, a paste or a command of the editor
		return k.indent
	}
	return 0
}

// next translates unread input, up to the end of a line.
func (k *keyboard) next() (keys []byte, ended bool) {
	if len(k.unread) > 0 {
		keys = []byte(strings.Repeat(backspace, k.unwanted()*utf8.RuneCountInString(tabText)))
		k.indent = 0
	}
	for len(k.unread) > 0 && !ended {
		translated, length := k.translate()
		if length < 0 {
			break
		}
		k.previous, k.unread = k.unread[length-1], k.unread[length:]
		keys = append(keys, translated...)
		ended = translated != "" && strings.IndexByte("\r\n\x03", translated[len(translated)-1]) >= 0
	}
	k.searching = k.searching && !ended
	return keys, ended
}

// translate returns what liner is to have for the first unread key, and that key's length, or -1 if it is incomplete.
func (k *keyboard) translate() (keys string, length int) {
	starts := func(prefix string) bool { return bytes.HasPrefix(k.unread, []byte(prefix)) }
	several := k.several.Load()
	switch {
	case starts(ansi.BracketedPasteStart):
		k.bracketed = true
		return "", len(ansi.BracketedPasteStart)
	case starts(ansi.BracketedPasteEnd):
		if k.bracketed = false; several {
			keys = moveRedraw.keys()
		}
		return keys, len(ansi.BracketedPasteEnd)
	case k.bracketed && bytes.HasPrefix([]byte(ansi.BracketedPasteEnd), k.unread):
		return "", -1
	case starts("\x1b\r"): // Alt-Enter
		return moveBreak.keys(), 2
	}
	if keys, length = readEscape(k.unread); length != 0 {
		if k.bracketed {
			keys = ""
		} else if k.searching && !strings.HasSuffix(keys, "\r") {
			keys += moveRedraw.keys()
		}
		return keys, length
	}
	key := k.unread[0]
	if key >= ' ' && key != backspace[0] {
		return string(k.unread[:1]), 1
	}
	moves := map[byte]move{ctrlP: moveUp, ctrlN: moveDown, ctrlO: moveBreak}
	if several && !k.searching {
		moves[ctrlL], moves[ctrlH], moves[backspace[0]] = moveClear, moveErase, moveErase
	}
	switch {
	case key == '\n' && k.previous == '\r':
		return "", 1
	case key == '\t' && (k.bracketed || k.burst && len(k.unread) > 1):
		return tabText, 1
	case (key == '\r' || key == '\n') && k.bracketed && several:
		return breakMark, 1
	case moves[key] != 0 && !k.bracketed:
		return moves[key].keys(), 1
	case key == ansi.ESC && starts("\x1b"+backspace): // Alt-Backspace
		return "\x1b" + backspace, 2
	}
	k.searching, k.bracketed = k.searching || key == ctrlR, k.bracketed && key != ctrlC
	return string(k.unread[:1]), 1
}
