package machine

import (
	"errors"
	"sync/atomic"
	"time"

	"cogpad/repl/internal/assume"
	"cogpad/stdlib/host"
)

var errDeadlock = host.Failure{Err: errors.New("deadlock: this waits for ever, because every goroutine is blocked")}

// sleepers counts the script's goroutines, and those that only another of them can wake.
type sleepers struct {
	live, asleep, wakes atomic.Int64
	callbacks           atomic.Bool
}

// ExpectCallbacks says that compiled code may start a goroutine of the script at
// any time, so that no wait is certain to be for ever.
func (m *Machine) ExpectCallbacks() { m.sleep.callbacks.Store(true) }

// doze counts the calling goroutine as asleep until wake is called.
func (m *Machine) doze() (wake func()) {
	if _, counted := m.owners.Load(assume.Goroutine()); !counted {
		return func() {}
	}
	m.sleep.asleep.Add(1)
	return m.sleep.wake
}

func (s *sleepers) wake() {
	s.wakes.Add(1)
	s.asleep.Add(-1)
}

// watch calls deadlocked once all have slept through several looks. One look is
// not enough, since a goroutine that has been woken may not have run yet.
func (s *sleepers) watch(deadlocked func()) (stop func()) {
	const interval, looks = 100 * time.Millisecond, 5
	done := make(chan struct{})
	timer := time.AfterFunc(interval, func() {
		for still, wakes := 0, s.wakes.Load(); still < looks; still++ {
			select {
			case <-done:
				return
			case <-time.After(interval):
			}
			if now := s.wakes.Load(); now != wakes || s.asleep.Load() < s.live.Load() || s.callbacks.Load() {
				still, wakes = -1, now
			}
		}
		deadlocked()
	})
	return func() {
		timer.Stop()
		close(done)
	}
}
