package library

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"

	"cogpad/repl/internal/machine"
)

// waiting replaces what blocks, so that it can be interrupted, and what calls a
// script on another goroutine, so that a panic there does not end the process.
func (l *Library) waiting() map[string]any {
	m := l.Machine
	later := func(f func()) func() {
		m.ExpectCallbacks()
		return func() { m.Go(f) }
	}
	return map[string]any{
		"time.Sleep": func(d time.Duration) {
			select {
			case <-time.After(d):
			case <-m.Stopped():
				m.Poll()
			}
		},
		"time.AfterFunc": func(d time.Duration, f func()) *time.Timer { return time.AfterFunc(d, later(f)) },
		"context.AfterFunc": func(ctx context.Context, f func()) func() bool {
			return context.AfterFunc(ctx, later(f))
		},
		"(*sync.WaitGroup).Go": func(group *sync.WaitGroup, f func()) {
			group.Add(1)
			m.Go(func() {
				f()
				group.Done()
			})
		},
		"(*sync.WaitGroup).Wait": func(group *sync.WaitGroup) {
			m.Block(group.Wait, func() {})
			m.AwaitPanics()
		},
		"(*sync.Mutex).Lock":    func(mu *sync.Mutex) { l.lock(mu.TryLock, mu.Lock, mu.Unlock) },
		"(*sync.RWMutex).Lock":  func(mu *sync.RWMutex) { l.lock(mu.TryLock, mu.Lock, mu.Unlock) },
		"(*sync.RWMutex).RLock": func(mu *sync.RWMutex) { l.lock(mu.TryRLock, mu.RLock, mu.RUnlock) },

		"gonum.org/v1/gonum/optimize.Minimize": l.minimize,
		"gonum.org/v1/gonum/integrate/quad.Fixed": func(f func(float64) float64, lo, hi float64, n int,
			rule quad.FixedLocationer, concurrent int) float64 {
			var r relay
			defer r.rethrow()
			return quad.Fixed(func(x float64) (y float64) {
				r.call(func() { y = f(x) })
				return y
			}, lo, hi, n, rule, concurrent)
		},
	}
}

func (l *Library) lock(try func() bool, lock, unlock func()) {
	if !try() {
		l.Machine.Block(lock, unlock)
	}
}

// A relay carries the first panic from a library's goroutines to its caller.
type relay struct{ first atomic.Pointer[machine.Panic] }

func (r *relay) call(f func()) {
	if r.first.Load() == nil {
		r.first.CompareAndSwap(nil, machine.Catch(f))
	}
}

func (r *relay) rethrow() {
	if p := r.first.Load(); p != nil {
		panic(p)
	}
}

func (l *Library) minimize(
	p optimize.Problem, start []float64, settings *optimize.Settings, method optimize.Method,
) (*optimize.Result, error) {
	if cma, ok := method.(*optimize.CmaEsChol); ok && cma.Src == nil {
		cma.Src = l.host.Source()
		defer func() { cma.Src = nil }()
	}
	var r relay
	defer r.rethrow()
	guarded := optimize.Problem{Status: func() (status optimize.Status, err error) {
		if p.Status != nil {
			r.call(func() { status, err = p.Status() })
		}
		if failure := r.first.Load(); failure != nil {
			return optimize.Failure, failure
		}
		return status, err
	}}
	if p.Func != nil {
		guarded.Func = func(x []float64) (y float64) {
			r.call(func() { y = p.Func(x) })
			return y
		}
	}
	if p.Grad != nil {
		guarded.Grad = func(grad, x []float64) { r.call(func() { p.Grad(grad, x) }) }
	}
	if p.Hess != nil {
		guarded.Hess = func(hess *mat.SymDense, x []float64) { r.call(func() { p.Hess(hess, x) }) }
	}
	return optimize.Minimize(guarded, start, settings, method)
}
