// Package asm is what the assemblers share: a buffer with labels, and the walk through a function's blocks.
package asm

import (
	"encoding/binary"
	"errors"

	"cogpad/repl/internal/native/ir"
	"cogpad/repl/internal/native/regalloc"
)

// MaxSize is the most code in one function: as far as arm64's conditional branch reaches.
const MaxSize = 1 << 20

// ErrTooLarge is the error for a function over MaxSize.
var ErrTooLarge = errors.New("it would take more than a megabyte of machine code")

// Runtime is what generated code must know of the process around it.
type Runtime struct {
	Gate        uintptr // the routine through which it calls Go
	BarrierFlag uintptr // a 32-bit word that is not zero while the collector must hear of pointers being written
	Barrier     uintptr // the runtime's routine that gives room for two of them
	StackGuard  int32   // the offset, in a goroutine's record, of the limit that the scheduler raises to make it yield
}

// A Label is a place in the code.
type Label int

// A Call is a place to which a callee returns.
type Call struct {
	Offset int
	Site   ir.Site
}

// A Buffer collects the code of one function.
type Buffer struct {
	Runtime
	*regalloc.Allocation
	Code  []byte
	Calls []Call // in order

	labels     []int
	references []reference
	later      []func()
	literals   map[int64]Label
	pool       []int64
}

type reference struct {
	at int
	to Label
}

// NewLabel returns a label that has no place yet.
func (b *Buffer) NewLabel() Label {
	b.labels = append(b.labels, -1)
	return Label(len(b.labels) - 1)
}

// Bind puts the label here.
func (b *Buffer) Bind(l Label) { b.labels[l] = len(b.Code) }

// Refer notes that the next four bytes are to be patched with the distance to a label.
func (b *Buffer) Refer(l Label) { b.references = append(b.references, reference{len(b.Code), l}) }

// Word appends four bytes.
func (b *Buffer) Word(w uint32) { b.Code = binary.LittleEndian.AppendUint32(b.Code, w) }

// Aside returns the label of code that emit will add after the function's blocks.
func (b *Buffer) Aside(emit func()) Label {
	l := b.NewLabel()
	b.later = append(b.later, func() {
		b.Bind(l)
		emit()
	})
	return l
}

// Literal returns the label of eight constant bytes.
func (b *Buffer) Literal(bits int64) Label {
	if _, ok := b.literals[bits]; !ok {
		b.literals[bits], b.pool = b.NewLabel(), append(b.pool, bits)
	}
	return b.literals[bits]
}

// Called notes that a call has just been emitted.
func (b *Buffer) Called(site ir.Site) { b.Calls = append(b.Calls, Call{len(b.Code), site}) }

// An Assembler writes one processor's instructions to a Buffer.
type Assembler interface {
	Prologue()
	Move(dst, src regalloc.Place, kind ir.Kind)
	Instruction(in regalloc.Instruction)
	// Branch jumps if the condition of a Branch or a Preempted is as given.
	Branch(in regalloc.Instruction, when bool, to Label)
	Jump(to Label)
	AlignLoop()
	// Patch completes the four bytes that Refer marked, given the distance from their start to the label.
	Patch(word uint32, distance int) uint32
}

// A Processor is a kind of machine for which there is an assembler.
type Processor struct {
	regalloc.Target
	Assembler func(*Buffer) Assembler
	Rounds    bool // it has instructions for Floor, Ceil and Trunc
}

// Assemble allocates registers for a function that has been arranged, and returns its code.
func (p *Processor) Assemble(f *ir.Func, runtime Runtime) (*Buffer, error) {
	b := &Buffer{Runtime: runtime, Allocation: regalloc.Allocate(f, &p.Target), literals: map[int64]Label{}}
	a := p.Assembler(b)
	var blocks []*ir.Block
	for _, block := range f.Blocks {
		if b.NewLabel(); !b.onlyJumps(block) {
			blocks = append(blocks, block)
		}
	}
	a.Prologue()
	for i, block := range blocks {
		next := Label(-1)
		if i+1 < len(blocks) {
			next = Label(blocks[i+1].Index)
		}
		if block.IsHeader() && !block.Loop.Nests {
			a.AlignLoop()
		}
		b.Bind(Label(block.Index))
		b.block(a, block, next)
	}
	for i := 0; i < len(b.later); i++ {
		b.later[i]()
	}
	b.Code = append(b.Code, make([]byte, -len(b.Code)&7)...)
	for _, bits := range b.pool {
		b.Bind(b.literals[bits])
		b.Code = binary.LittleEndian.AppendUint64(b.Code, uint64(bits))
	}
	if len(b.Code) >= MaxSize {
		return nil, ErrTooLarge
	}
	for _, r := range b.references {
		word := b.Code[r.at:]
		binary.LittleEndian.PutUint32(word, a.Patch(binary.LittleEndian.Uint32(word), b.labels[r.to]-r.at))
	}
	return b, nil
}

// onlyJumps reports whether a block can be left out. No cycle is of such blocks alone, since each loop polls.
func (b *Buffer) onlyJumps(block *ir.Block) bool {
	return block.Index > 0 && len(b.Blocks[block.Index]) == 1 && block.Last().Op == ir.Jump
}

func (b *Buffer) destination(block *ir.Block) Label {
	for b.onlyJumps(block) {
		block = block.Succs[0]
	}
	return Label(block.Index)
}

func (b *Buffer) block(a Assembler, block *ir.Block, next Label) {
	for _, in := range b.Blocks[block.Index] {
		switch {
		case in.Value == nil:
			a.Move(in.Dst, in.Args[0], in.Kind)
		case in.Value.Op == ir.Jump:
			if to := b.destination(block.Succs[0]); to != next {
				a.Jump(to)
			}
		case len(block.Succs) == 2 && in.Value == block.Last():
			yes, no := b.destination(block.Succs[0]), b.destination(block.Succs[1])
			when := yes != next && (no == next || yes < no) // with two jumps, the first is for the nearer block
			if !when {
				yes, no = no, yes
			}
			if a.Branch(in, when, yes); no != next {
				a.Jump(no)
			}
		default:
			a.Instruction(in)
		}
	}
}
