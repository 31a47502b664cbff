package prompt

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"cogpad/repl"
	"cogpad/repl/script"
)

// Piped runs the entries and commands in input as they arrive, and carries on
// after errors. It returns ErrFailed if there were any.
func Piped(config Config, input io.Reader) error {
	config.Restore = true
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
	scanned := make(chan bool, 1)
	var outcome error
	for more := true; more; {
		go func() { scanned <- scanner.Scan() }()
		select {
		case more = <-scanned:
		case <-config.Interrupts:
			return &repl.Error{Cause: repl.Interrupted, Message: "interrupted", Report: "interrupted"}
		}
		if errors.Is(scanner.Err(), bufio.ErrTooLong) {
			return fmt.Errorf("a line of the input is longer than the limit of %d MB; load data with the read package", script.MaxFileBytes>>20)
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
		if err := p.do(entry); err == errQuit {
			break
		} else if err != nil {
			outcome = ErrFailed
			p.carryOn(err)
		}
	}
	return outcome
}
