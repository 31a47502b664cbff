package sandbox

import (
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"cogpad/repl/script"
	"cogpad/stdlib/disk"
	"cogpad/stdlib/event"
)

// grace is how long an interrupted entry has to stop before anything more is done.
const grace = time.Second

// A client is the supervisor's end of one worker.
type client struct {
	config  *Config
	process *process
	muted   atomic.Bool
	started atomic.Bool // whether the latest request has arrived
	ended   atomic.Bool // whether its entry is over, and the worker is only taking stock
	answers chan answer
	dead    chan struct{}
	death   *Death // set before dead is closed

	mu       sync.Mutex
	recorder script.Recorder
	touches  []disk.Touch
}

// notes are what the record keeps of a request's events.
type notes struct {
	output  string
	touches []disk.Touch
}

// newClient starts a worker, which may also write in scratch.
func newClient(config *Config, scratch string) (*client, error) {
	process, err := start(config.Memory, WorkerCommand)
	if err != nil {
		return nil, err
	}
	c := &client{config: config, process: process, answers: make(chan answer, 1), dead: make(chan struct{})}
	folders := append([]string{config.Dir, config.Output, scratch}, config.Allow...)
	folders = slices.DeleteFunc(folders, func(folder string) bool { return folder == "" })
	process.send(confinement{Folders: folders, Sources: config.Sources, Memory: config.Memory, Cores: config.Cores})
	go c.listen()
	return c, nil
}

func (c *client) listen() {
	running := false
	for {
		var m message
		if c.process.receive(&m) != nil {
			if running {
				c.take(event.Event{Kind: event.Ended})
			}
			c.death = c.process.wait()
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
		case m.Event != nil:
			running = m.Event.Kind == event.Began || running && m.Event.Kind != event.Ended
			if m.Event.Kind == event.Began || m.Event.Kind == event.Ended {
				c.ended.Store(!running)
			}
			c.take(*m.Event)
		}
	}
}

func (c *client) take(e event.Event) {
	c.mu.Lock()
	switch {
	case e.Kind == event.File:
		c.touches = append(c.touches, *e.Touch)
	case e.Kind == event.Output && c.config.Record:
		io.WriteString(&c.recorder, e.Text)
	case e.Kind == event.Shown && c.config.Record:
		io.WriteString(&c.recorder, e.Value.Canonical)
	}
	c.mu.Unlock()
	if !c.muted.Load() {
		c.config.Front.Take(e)
	}
}

func (c *client) takeNotes() notes {
	c.mu.Lock()
	defer c.mu.Unlock()
	n := notes{c.recorder.Output(), c.touches}
	c.recorder, c.touches = script.Recorder{}, nil
	return n
}

func (c *client) passInput() {
	buffer, n := make([]byte, chunkBytes), 0
	if c.config.Stdin != nil {
		n, _ = io.ReadAtLeast(c.config.Stdin, buffer, 1)
	}
	c.process.send(request{Op: opInput, Input: buffer[:n]})
}

func (c *client) close() {
	c.process.kill()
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
	notes
	death   *Death
	stopped stop
}

// call waits for a request's answer. A timeout of 0 is none.
func (c *client) call(r request, timeout time.Duration) (result reply) {
	c.started.Store(false)
	c.ended.Store(false)
	between := c.takeNotes().touches // a goroutine that outlived its entry may have made some
	defer func() {
		result.notes = c.takeNotes()
		result.touches = append(between, result.touches...)
	}()
	c.process.send(r) // if this fails the worker is dead, which listen reports
	var deadline, patience <-chan time.Time
	if timeout > 0 {
		deadline = time.After(timeout)
	}
	var killed *Death
	abort := c.config.Abort
	kill := func(reason string) {
		killed = &Death{Reason: reason, Hint: "It would not stop, so its worker process was ended."}
		c.process.kill()
	}
	interrupt := func(why stop) {
		result.stopped, deadline, patience = why, nil, time.After(grace)
		go c.process.send(request{Op: opInterrupt}) // never blocks a second Ctrl-C, even if the worker is not reading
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
		case <-abort:
			result.stopped, abort = byUser, nil
			kill("the entry was interrupted")
		case <-deadline:
			if !c.ended.Load() {
				interrupt(byTimeout)
			}
		case <-c.config.Interrupts:
			if result.stopped == notStopped {
				interrupt(byUser)
			} else {
				kill("the entry was interrupted")
			}
		case <-patience:
			switch {
			case c.ended.Load():
			case result.stopped == byTimeout:
				kill(timedOut(timeout))
			default:
				c.config.say("Still running. Press Ctrl-C again to end the worker process.")
			}
		}
	}
}

func timedOut(timeout time.Duration) string {
	return fmt.Sprintf("the entry timed out: it ran longer than --timeout %v", timeout)
}
