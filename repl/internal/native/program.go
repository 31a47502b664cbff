package native

import (
	"cmp"
	"go/token"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"cogpad/repl/internal/assume"
	"cogpad/repl/internal/native/asm"
	"cogpad/repl/internal/native/ir"
	"cogpad/repl/internal/native/regalloc"
)

// Supported reports whether this version of Go and this system are among those on which generated code was tested.
func Supported() bool { return processor != nil }

// Processor describes the processor. It must be supported.
func Processor() *asm.Processor { return processor }

// A Place is what an ir.Site stands for.
type Place struct {
	Function string
	Pos      token.Pos
	Hidden   bool    // from backtraces
	Caller   ir.Site // where the function was inlined, or NoSite
}

// NoSite is the site of code that stands for no place.
const NoSite ir.Site = 0

// Code is one function in machine code.
type Code struct {
	Address uintptr
	Room    uintptr // on the stack, for its frame and for those of the calls that it makes without looking

	frame, size uintptr
	calls       []asm.Call
	places      []Place
	keep        []unsafe.Pointer
}

// A Piece is a function to be compiled.
type Piece struct {
	Code    *Code // is filled in
	Builder *ir.Builder
	Places  []Place // by site
	Around  *Code   // the earlier piece that it does no more than call, if any
}

// A Program holds the code of one session. All of it stays until the program is collected, since a goroutine may
// still be in a function that has been replaced.
type Program struct {
	Alerts *atomic.Int32 // is not zero while some goroutine should stop
	Poll   func()        // stops the calling goroutine if it should; it must have a frame, and so a place to yield

	mu   sync.RWMutex
	code []*Code // by address
}

// Compile optimizes and assembles the pieces, and puts them in pages that are never again writable.
func (p *Program) Compile(pieces []Piece) error {
	const alignment = 64
	var text []byte
	for _, piece := range pieces {
		p.prepare(piece.Builder, piece.Around == nil)
		buffer, err := processor.Assemble(piece.Builder.Func, asm.Runtime{
			Gate: routines.gate, StackGuard: assume.StackGuard,
			BarrierFlag: uintptr(unsafe.Pointer(assume.Runtime.BarrierFlag)),
			Barrier:     *(*uintptr)(assume.Func(assume.Runtime.Barrier)),
		})
		if err != nil {
			return err
		}
		text = append(text, make([]byte, -len(text)&(alignment-1))...)
		*piece.Code = Code{
			Address: uintptr(len(text)), Room: uintptr(buffer.FrameSize), frame: uintptr(buffer.FrameSize),
			size: uintptr(len(buffer.Code)), calls: buffer.Calls, places: piece.Places, keep: piece.Builder.Keep,
		}
		if text = append(text, buffer.Code...); piece.Around != nil {
			piece.Code.Room += piece.Around.Room
		}
	}
	pages, err := mapCode(text)
	if err != nil {
		return err
	}
	runtime.AddCleanup(pieces[0].Code, unmapCode, pages)
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, piece := range pieces {
		code := piece.Code
		code.Address += uintptr(unsafe.Pointer(&pages[0]))
		p.code = slices.Insert(p.code, p.search(code.Address), code)
	}
	return nil
}

// search finds the first code that does not end before address.
func (p *Program) search(address uintptr) int {
	i, _ := slices.BinarySearchFunc(p.code, address, func(c *Code, address uintptr) int {
		return cmp.Compare(c.Address+c.size-1, address)
	})
	return i
}

// Backtrace returns the calls that a thread was in when it last called Go, innermost first.
func (p *Program) Backtrace(t *Thread) (trace []Place) {
	p.mu.RLock()
	defer p.mu.RUnlock()
	address, frame := t.resume, t.top-t.base()
	for code := p.code[p.search(address)]; ; {
		call, _ := slices.BinarySearchFunc(code.calls, int(address-code.Address), func(call asm.Call, offset int) int {
			return cmp.Compare(call.Offset, offset)
		})
		for site := code.calls[call].Site; site != NoSite; site = code.places[site].Caller {
			trace = append(trace, code.places[site])
		}
		if frame == 0 {
			return trace
		}
		address = t.stack[frame/regalloc.SlotSize].Number
		code = p.code[p.search(address)]
		frame -= code.frame
	}
}
