package prompt

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/peterh/liner"
)

const ctrlC = 3

// A keyboard stands between the terminal and liner, which would take a pasted
// tab as a request to complete, and so change the pasted code. It reads only
// while a line is being edited. A nil keyboard does nothing.
type keyboard struct {
	reading atomic.Bool
	dropped atomic.Bool
	resumed chan struct{}

	unread    []byte
	bracketed bool // inside a paste that the terminal has marked
	burst     bool // several lines came at once, as in an unmarked paste
	previous  byte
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
	k := &keyboard{resumed: make(chan struct{}, 1)}
	go func() {
		defer w.Close()
		k.pump(stdin, w)
	}()
	return editor, k
}

func (k *keyboard) resume() {
	if k == nil {
		return
	}
	fmt.Print(ansi.SetModeBracketedPaste)
	select {
	case k.resumed <- struct{}{}:
	default:
	}
	k.reading.Store(true)
}

func (k *keyboard) pause() {
	if k != nil && k.reading.Swap(false) {
		fmt.Print(ansi.ResetModeBracketedPaste)
	}
}

func (k *keyboard) drop() {
	if k != nil {
		k.dropped.Store(true)
	}
}

func (k *keyboard) pump(terminal io.Reader, editor io.Writer) {
	buffer := make([]byte, 64<<10)
	for {
		k.await()
		if k.dropped.Swap(false) {
			k.unread, k.bracketed = nil, false
		}
		for ended := false; !ended; {
			var keys []byte
			if keys, ended = k.next(); len(keys) > 0 {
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
func (k *keyboard) await() {
	for {
		select {
		case <-k.resumed:
			return
		case <-time.After(500 * time.Millisecond):
			if k.reading.Load() && len(k.resumed) == 0 {
				return
			}
		}
	}
}

// next translates unread input, up to the end of a line.
func (k *keyboard) next() (keys []byte, ended bool) {
	for len(k.unread) > 0 && !ended {
		if rest, ok := bytes.CutPrefix(k.unread, []byte(ansi.BracketedPasteStart)); ok {
			k.unread, k.bracketed = rest, true
			continue
		}
		if rest, ok := bytes.CutPrefix(k.unread, []byte(ansi.BracketedPasteEnd)); ok {
			k.unread, k.bracketed = rest, false
			continue
		}
		if k.bracketed && bytes.HasPrefix([]byte(ansi.BracketedPasteEnd), k.unread) {
			break // the rest of the mark is on its way
		}
		key := k.unread[0]
		k.unread = k.unread[1:]
		switch {
		case key == '\n' && k.previous == '\r':
		case key == '\t' && (k.bracketed || k.burst && len(k.unread) > 0):
			keys = append(keys, tabText...)
		default:
			keys = append(keys, key)
			ended = key == '\r' || key == '\n' || key == ctrlC
			k.bracketed = k.bracketed && key != ctrlC
		}
		k.previous = key
	}
	return keys, ended
}
