package sandbox

import (
	"bytes"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"cogpad/stdlib/host"
)

// grace is how long an interrupted entry has to stop before anything more is done.
const grace = time.Second

// A client is the supervisor's end of one worker.
type client struct {
	config  *Config
	process *Process
	muted   atomic.Bool
	started atomic.Bool // whether the latest request has arrived
	answers chan answer
	dead    chan struct{}
	death   *Death // set before dead is closed
}

func newClient(config *Config, scratch string) (*client, error) {
	process, err := Start(config.Memory, WorkerCommand)
	if err != nil {
		return nil, err
	}
	c := &client{config: config, process: process, answers: make(chan answer, 1), dead: make(chan struct{})}
	process.Send(setup{
		Dir: config.Dir, WriteTo: config.WriteTo, Allow: config.Allow, Scratch: scratch, Args: config.Args,
		Params: config.Params, Seed: config.Seed, Memory: config.Memory, Record: config.Record,
	})
	go c.listen()
	return c, nil
}

func (c *client) listen() {
	barShown := false
	for {
		var m message
		if c.process.Receive(&m) != nil {
			if barShown {
				io.WriteString(c.config.Stderr, host.EraseLine)
			}
			c.death = c.process.Wait()
			close(c.dead)
			return
		}
		switch {
		case m.Answer != nil:
			c.answers <- *m.Answer
		case m.Started:
			c.started.Store(true)
		case m.WantsInput:
			go c.passInput()
		case c.muted.Load():
		case m.Stdout != nil:
			c.config.Stdout.Write(m.Stdout)
		default:
			c.config.Stderr.Write(m.Stderr)
			bar, ok := bytes.CutPrefix(m.Stderr, []byte(host.EraseLine))
			barShown = ok && len(bar) > 0
		}
	}
}

func (c *client) passInput() {
	buffer, n := make([]byte, chunkBytes), 0
	if c.config.Stdin != nil {
		n, _ = io.ReadAtLeast(c.config.Stdin, buffer, 1)
	}
	c.process.Send(request{Op: opInput, Input: buffer[:n]})
}

func (c *client) close() {
	c.process.Kill()
	<-c.dead
}

// A stop is the supervisor's reason for ending a request.
type stop int

const (
	notStopped stop = iota
	byUser
	byTimeout
)

// A reply is what came of a request: an answer, or the worker's death.
type reply struct {
	answer
	death   *Death
	stopped stop
}

// call waits for a request's answer. A timeout of 0 is none.
func (c *client) call(r request, timeout time.Duration) (result reply) {
	c.started.Store(false)
	c.process.Send(r) // if this fails the worker is dead, which listen reports
	var deadline, patience <-chan time.Time
	if timeout > 0 {
		deadline = time.After(timeout)
	}
	var killed *Death
	kill := func(reason string) {
		killed = &Death{Reason: reason, Hint: "It would not stop, so its worker process was ended."}
		c.process.Kill()
	}
	interrupt := func(why stop) {
		result.stopped, deadline, patience = why, nil, time.After(grace)
		go c.process.Send(request{Op: opInterrupt}) // never blocks a second Ctrl-C, even if the worker is not reading
	}
	for {
		select {
		case result.answer = <-c.answers:
			if killed == nil {
				return result
			}
		case <-c.dead:
			if killed == nil && len(c.answers) > 0 {
				continue // it answered first, and the next request will find it dead
			}
			if result.death = c.death; killed != nil {
				result.death = killed
			}
			return result
		case <-deadline:
			interrupt(byTimeout)
		case <-c.config.Interrupts:
			if result.stopped == notStopped {
				interrupt(byUser)
			} else {
				kill("the entry was interrupted")
			}
		case <-patience:
			if result.stopped == byTimeout {
				kill(timedOut(timeout))
			} else {
				fmt.Fprintln(c.config.Stderr, "Still running. Press Ctrl-C again to end the worker process.")
			}
		}
	}
}

func timedOut(timeout time.Duration) string {
	return fmt.Sprintf("the entry timed out: it ran longer than --timeout %v", timeout)
}
