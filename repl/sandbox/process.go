// Package sandbox runs a session in a confined worker process, and brings the
// session back when that process dies.
//
// Start, Attach and Confine serve any kind of worker. Session and Serve are the
// two ends of the kind that runs entries.
package sandbox

import (
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"sync"
)

// A Link carries values between a supervisor and its worker, encoded with gob.
type Link struct {
	mu      sync.Mutex
	encoder *gob.Encoder
	decoder *gob.Decoder
}

func newLink(r io.Reader, w io.Writer) *Link {
	return &Link{encoder: gob.NewEncoder(w), decoder: gob.NewDecoder(r)}
}

// Send passes a value to the other end. It is safe for concurrent use.
func (l *Link) Send(value any) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.encoder.Encode(value)
}

// Receive stores the next value in what pointer points to, which must be zero.
// It fails once the other end has gone.
func (l *Link) Receive(pointer any) error { return l.decoder.Decode(pointer) }

// A Process is the supervisor's end of a worker.
type Process struct {
	*Link
	command *exec.Cmd
	memory  uint64
	dump    crashDump
}

// Start runs this program again with args, which must lead it to Attach and
// Confine. The memory limit is only for wording the worker's death.
func Start(memory uint64, args ...string) (*Process, error) {
	self, err := executable()
	if err != nil {
		return nil, err
	}
	p := &Process{command: exec.Command(self, args...), memory: memory}
	p.command.Env = []string{"GODEBUG=tracebacklabels=1"}
	for _, name := range []string{"TZ", "GOMAXPROCS", "GOCOVERDIR"} {
		if value, ok := os.LookupEnv(name); ok {
			p.command.Env = append(p.command.Env, name+"="+value)
		}
	}
	p.command.Stderr = &p.dump
	in, err := p.command.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := p.command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := p.command.Start(); err != nil {
		return nil, fmt.Errorf("cannot start the worker process: %w", err)
	}
	p.Link = newLink(out, in)
	return p, nil
}

// executable finds this program even after an upgrade has replaced or removed its file, where the system allows.
func executable() (string, error) {
	const link = "/proc/self/exe"
	path, err := os.Executable()
	if running, linkErr := os.Stat(link); linkErr == nil {
		if installed, err := os.Stat(path); err != nil || !os.SameFile(running, installed) {
			return link, nil
		}
	}
	return path, err
}

// Kill ends the worker at once, which makes Receive fail.
func (p *Process) Kill() { p.command.Process.Kill() }

// Wait releases the worker and says why it ended. Call it once, after Receive has failed.
func (p *Process) Wait() *Death {
	p.Kill() // in case it is the link that broke, and not the worker
	p.command.Wait()
	return diagnose(p.dump.text.String(), p.memory)
}

// Attach returns the worker's end of the link. The worker must exit when
// Receive fails, so that it never outlives its supervisor.
func Attach() *Link {
	// The terminal sends Ctrl-C to both, and the supervisor decides. On Windows, signal.Ignore would not stop it.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	link := newLink(os.Stdin, os.Stdout)
	os.Stdout = os.Stderr // a library that prints must not corrupt the link
	return link
}
