package machine

import (
	"sync"
	"sync/atomic"
	"time"

	"cogpad/repl/internal/assume"
)

// A goroutine that panics first makes its deferred calls, and one of them may
// tell another goroutine that its work is done. So an entry does not succeed
// until it is known whether such a panic is recovered.

// patience is how long a panic's deferred calls are waited for. They may be waiting for a later
// entry, so those that are overdue are left alone until the session ends.
const patience = 500 * time.Millisecond

// openPanics are those whose goroutines are making deferred calls.
type openPanics struct {
	mu          sync.Mutex
	byGoroutine map[int64]*unwinding
}

type unwinding struct {
	panics  map[*Panic]bool // a deferred call may have one of its own
	settled chan struct{}
	overdue atomic.Bool
}

// replacePanic notes that the calling goroutine unwinds for next in place of old. Either may be nil.
func (m *Machine) replacePanic(old, next *Panic) {
	id := assume.Goroutine()
	if r, ok := m.owners.Load(id); !ok || r.(*run).first == id {
		return // its panic reaches whoever called it
	}
	open := &m.open
	open.mu.Lock()
	defer open.mu.Unlock()
	u := open.byGoroutine[id]
	if u == nil {
		u = &unwinding{panics: map[*Panic]bool{}, settled: make(chan struct{})}
		open.byGoroutine[id] = u
	}
	if delete(u.panics, old); next != nil {
		u.panics[next] = true
	}
	if len(u.panics) == 0 {
		open.settleLocked(id)
	}
}

func (open *openPanics) settle(id int64) {
	open.mu.Lock()
	defer open.mu.Unlock()
	open.settleLocked(id)
}

func (open *openPanics) settleLocked(id int64) {
	if u := open.byGoroutine[id]; u != nil {
		close(u.settled)
		delete(open.byGoroutine, id)
	}
}

// others lists the unwindings of goroutines other than the caller.
func (open *openPanics) others() (others []*unwinding) {
	open.mu.Lock()
	defer open.mu.Unlock()
	for id, u := range open.byGoroutine {
		if id != assume.Goroutine() {
			others = append(others, u)
		}
	}
	return others
}

// AwaitPanics waits until the panics of other goroutines have been recovered or have stopped the entry.
func (m *Machine) AwaitPanics() {
	if others := m.open.others(); others != nil {
		deadline := time.Now().Add(patience)
		for _, u := range others {
			if u.overdue.Load() {
				continue
			}
			select {
			case <-u.settled:
			case <-m.Stopped():
			case <-time.After(time.Until(deadline)):
				u.overdue.Store(true)
			}
		}
	}
	m.Poll()
}

// blame finds an entry to fail for the panic that ended one of from's goroutines:
// the running one or, in a script, the next.
func (m *Machine) blame(p *Panic, from *run) {
	p.Goroutine = true
	m.turn.Lock()
	running := m.current.Load()
	taken := running != nil && (running.stop(p) || running == from)
	switch {
	case taken:
	case running == nil && m.inScript:
		if taken = true; m.held == nil {
			m.held = p
		}
	default:
		m.strayed = p
	}
	m.turn.Unlock()
	if !taken {
		m.stray(p)
	}
}

// begin makes r the running entry, and returns the panic that it must fail with, if any.
func (m *Machine) begin(r *run, inScript bool) *Panic {
	m.turn.Lock()
	held := m.held
	m.current.Store(r)
	m.held, m.inScript = nil, inScript
	if inScript || held == nil {
		m.turn.Unlock()
		return held
	}
	m.strayed = held
	m.turn.Unlock()
	m.stray(held)
	return nil
}

// finish leaves no entry running. Every panic that comes later is somebody else's.
func (m *Machine) finish() {
	m.turn.Lock()
	defer m.turn.Unlock()
	m.current.Store(nil)
}

// Strayed returns the latest panic that was reported but failed no entry, or nil.
func (m *Machine) Strayed() *Panic {
	m.turn.Lock()
	defer m.turn.Unlock()
	return m.strayed
}
