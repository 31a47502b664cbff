package prompt

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"

	"cogpad/repl"
	"cogpad/repl/script"
)

// Piped runs the entries and commands in input as they arrive, and carries on
// after errors. It returns ErrFailed if there were any.
func Piped(config Config, input io.Reader) error {
	output := watchPipe(config.Stdout, config.Interrupts)
	config.Restore, config.Stdout = true, output
	config.useScreen()
	p, err := open(config)
	if err != nil {
		return err
	}
	defer p.session.Close()
	defer func() {
		if p.adopted {
			p.config.Journal.Finish()
		}
		p.config.Journal.Discard()
		p.config.Journal.Prune()
	}()

	scanner := bufio.NewScanner(input)
	scanner.Buffer(nil, script.MaxFileBytes)
	scanner.Split(scanLines())
	scanned := make(chan bool, 1)
	var outcome error
	for more := true; more; {
		go func() { scanned <- scanner.Scan() }()
		select {
		case more = <-scanned:
		case <-config.Interrupts:
			p.finish()
			return &repl.Error{Cause: repl.Interrupted, Message: "interrupted", Report: "interrupted"}
		}
		if errors.Is(scanner.Err(), bufio.ErrTooLong) {
			return fmt.Errorf("a line of the input is longer than the limit of %d MB; load data with the read package",
				script.MaxFileBytes>>20)
		} else if scanner.Err() != nil {
			return scanner.Err()
		}
		var entry script.Entry
		var ok bool
		if more {
			entry, ok = p.feed(scanner.Text())
		} else {
			entry, ok = p.splitter.Flush()
		}
		if !ok {
			continue
		}
		switch err := p.do(entry); {
		case output.broken.Load():
			return ErrFailed
		case err == errQuit:
			more = false
		case err != nil:
			outcome = ErrFailed
			p.carryOn(err)
		}
	}
	return cmp.Or(p.finish(), outcome)
}

// scanLines also splits input that has only CR line ends, as script.ReadSource does.
func scanLines() bufio.SplitFunc {
	hasLF := false
	return func(data []byte, atEOF bool) (int, []byte, error) {
		hasLF = hasLF || bytes.IndexByte(data, '\n') >= 0
		if line, _, found := bytes.Cut(data, []byte("\r")); found && atEOF && !hasLF {
			return len(line) + 1, line, nil
		}
		return bufio.ScanLines(data, atEOF)
	}
}

// A pipe interrupts the session when its reader has gone, as after "| head".
// Dying of the signal instead would leave a journal that looks like lost work.
type pipe struct {
	io.Writer
	interrupts chan<- os.Signal
	broken     atomic.Bool
}

func watchPipe(w io.Writer, interrupts chan<- os.Signal) *pipe {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return &pipe{Writer: w, interrupts: interrupts}
}

func (p *pipe) Write(data []byte) (int, error) {
	n, err := p.Writer.Write(data)
	if errors.Is(err, syscall.EPIPE) && !p.broken.Swap(true) {
		select {
		case p.interrupts <- syscall.SIGPIPE:
		default:
		}
	}
	return n, err
}
