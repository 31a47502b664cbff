package machine

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"cogpad/repl/internal/native"
)

// A Policy says which functions are compiled to machine code.
type Policy int

// The policies.
const (
	CompileHot  Policy = iota // those that have a loop, which cannot change engines once it runs, or are called often
	CompileNone               // yaegi runs everything
	CompileAll                // each one at its first call, for tests
)

// DefaultPolicy is a new machine's. The build tags compileall and compilenone change it, for tests.
var DefaultPolicy = CompileHot

// hotCalls is how often a function with no loop is interpreted first. By then it has cost about what compiling does.
const hotCalls = 200

// DepthMargin is how near MaxDepth machine code stops being used, so that it need not count the calls that it inlines.
const DepthMargin = 32

// maxThreads ends the use of machine code in a recursion that keeps leaving it, since each way back in takes more
// memory and more of the goroutine's stack than an interpreted call.
const maxThreads = 1000

// Why a whole machine compiles nothing.
var (
	errTurnedOff = errors.New("compiling is turned off")
	errUntested  = errors.New("compiling has not been tested on this system or with this version of Go")
)

// An engine is the part of a machine that runs machine code.
type engine struct {
	Program native.Program
	// Outliving is called before script code first starts that may go on after its entry. Set it before any runs.
	Outliving func()

	policy   Policy
	off      error
	outlived sync.Once
	threads  atomic.Pointer[sync.Pool] // a new one for each entry, so that idle threads keep nothing alive for long
	outside  Function                  // stands for machine code in the frame that its errands get
	errands  atomic.Int32              // how many there are
	tables   dispatchTables

	mu          sync.Mutex
	interpreted []Interpreted
}

// Interpreted names a hot function that was not compiled.
type Interpreted struct {
	Function string // "" for an entry's statements
	Reason   error
}

// SetPolicy must come before any code is lowered.
func (m *Machine) SetPolicy(policy Policy) {
	m.policy, m.off, m.outside = policy, nil, Function{Hidden: true, Machine: m}
	m.Program.Alerts, m.Program.Poll = &m.alerts, func() { m.Poll() }
	if m.threads.Store(new(sync.Pool)); policy == CompileNone {
		m.off = errTurnedOff
	} else if !native.Supported() {
		m.off = errUntested
	}
}

// Outlive says that script code is about to start which may still be running when a later entry declares a function
// again.
func (m *Machine) Outlive() { m.outlived.Do(m.Outliving) }

// beginEntry forgets what the engine knew of the last entry.
func (e *engine) beginEntry() {
	e.threads.Store(new(sync.Pool))
	e.mu.Lock()
	defer e.mu.Unlock()
	e.interpreted = nil
}

// Interpreted lists the script's hot functions that yaegi ran during the latest entry.
func (e *engine) Interpreted() []Interpreted {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.interpreted)
}

// Compiled is a function's machine code. Each way in takes the depth of the call, then the parameters.
type Compiled struct {
	Direct  *native.Code // takes a receiver, or the address of captured variables, last
	Dynamic *native.Code // the same, but takes the address of a receiver if the function is ByReference
	Entry   *native.Code // takes everything from the thread
}

// heat is a function's progress towards machine code. Generated code reads direct and dynamic.
type heat struct {
	calls                  atomic.Int32
	direct, dynamic, entry atomic.Pointer[native.Code]
	refusal                atomic.Pointer[error]
	noted                  atomic.Pointer[run]
}

// Install gives fn its machine code, or with the zero value takes that away. Calls that are under way go on as they
// are.
func (fn *Function) Install(code Compiled) {
	if fn.entry.Store(code.Entry); !fn.Framed {
		fn.direct.Store(code.Direct)
		fn.dynamic.Store(code.Dynamic)
	}
}

// IsCompiled reports whether fn has machine code.
func (fn *Function) IsCompiled() bool { return fn.entry.Load() != nil }

// machineCode counts a call, and returns nil if yaegi is to run it.
func (fn *Function) machineCode(caller *Frame, at nesting) *native.Code {
	if at.depth > MaxDepth-DepthMargin || at.threads >= maxThreads {
		return nil
	}
	if fn.Wrapper && caller.deferrer().isPanicking() { // recover must find the frames between it and the panic
		return nil
	}
	if code := fn.entry.Load(); code != nil || fn.Compile == nil {
		return code
	}
	m := fn.Machine
	if !fn.Loops && m.policy != CompileAll && fn.calls.Load() < hotCalls {
		fn.calls.Add(1)
		return nil
	}
	if fn.refusal.Load() == nil {
		err := m.off
		if err == nil {
			err = fn.Compile()
		}
		if err == nil {
			return fn.entry.Load()
		}
		fn.refusal.Store(&err)
	}
	if r := m.current.Load(); !fn.Hidden && fn.noted.Load() != r && fn.noted.Swap(r) != r {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.interpreted = append(m.interpreted, Interpreted{fn.Name, *fn.refusal.Load()})
	}
	return nil
}
