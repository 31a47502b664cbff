// Package sandbox runs a session in a confined worker process, and brings the
// session back when that process dies.
//
// Session is the supervisor's end, which every front end uses, and Serve is the worker's.
package sandbox

import (
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"sync"

	"cogpad/repl/internal/assume"
)

// A link carries values between a supervisor and its worker, encoded with gob.
type link struct {
	mu      sync.Mutex
	encoder *gob.Encoder
	decoder *gob.Decoder
}

func newLink(r io.Reader, w io.Writer) *link {
	return &link{encoder: gob.NewEncoder(w), decoder: gob.NewDecoder(r)}
}

// send passes a value to the other end. It is safe for concurrent use.
func (l *link) send(value any) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.encoder.Encode(value)
}

// receive stores the next value in what pointer points to, which must be zero.
// It fails once the other end has gone.
func (l *link) receive(pointer any) error { return l.decoder.Decode(pointer) }

// A process is the supervisor's end of a worker.
type process struct {
	*link
	command *exec.Cmd
	memory  uint64
	dump    crashDump
}

// start runs this program again with args, which must lead it to attach and
// confine. The memory limit is only for wording the worker's death.
func start(memory uint64, args ...string) (*process, error) {
	self, err := executable()
	if err != nil {
		return nil, err
	}
	p := &process{command: exec.Command(self, args...), memory: memory}
	p.command.Env = []string{assume.ShowLabels}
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
	p.link = newLink(out, in)
	return p, nil
}

// executable finds this program, on Linux even after an upgrade has replaced or removed its file.
func executable() (string, error) {
	const self = "/proc/self/exe" // Wine shows it too, but it is Wine's there
	path, err := os.Executable()
	if running, selfErr := os.Stat(self); selfErr == nil && runtime.GOOS == "linux" {
		if installed, err := os.Stat(path); err != nil || !os.SameFile(running, installed) {
			return self, nil
		}
	}
	return path, err
}

// kill ends the worker at once, which makes receive fail.
func (p *process) kill() { p.command.Process.Kill() }

// wait releases the worker and says why it ended. Call it once, after receive has failed.
func (p *process) wait() *Death {
	p.kill() // in case it is the link that broke, and not the worker
	p.command.Wait()
	return diagnose(p.dump.text.String(), p.memory)
}

// attach returns the worker's end of the link. The worker must exit when
// receive fails, so that it never outlives its supervisor.
func attach() *link {
	// The terminal sends Ctrl-C to both, and the supervisor decides. On Windows, signal.Ignore would not stop it.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	l := newLink(os.Stdin, os.Stdout)
	os.Stdout = os.Stderr // a library that prints must not corrupt the link
	return l
}
