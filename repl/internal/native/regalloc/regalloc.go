// Package regalloc gives each value of a function a register where it is used, and a slot in the frame where it must
// wait. It goes through the blocks once, in order. A value is written to its slot only when its register is needed,
// and when one is, the value that gives way is the one whose next use is farthest off. No register survives a call.
package regalloc

import (
	"slices"

	"cogpad/repl/internal/native/ir"
)

// A Register is numbered as the processor numbers it, plus FirstFloat if it holds floats.
type Register int8

// FirstFloat is the first floating-point register.
const FirstFloat Register = 32

const noRegister Register = -1

// Range lists the registers from first up to, but not including, end.
func Range(first, end Register) (all []Register) {
	for r := first; r < end; r++ {
		all = append(all, r)
	}
	return all
}

// A Target describes a processor.
type Target struct {
	Ints, Floats       []Register // free for values; each list begins with those for arguments and results
	IntArgs, FloatArgs int        // how many of them those are
	Callee             Register   // holds the function value or the address that is being called
	Spare              Register   // a float register, not among Floats, in which any value can wait for a moment
	// Immediate reports whether the instruction can take its argument i, a constant, without a register.
	Immediate func(v *ir.Value, i int) bool
}

// Where says what kind of place a Place is.
type Where uint8

// The kinds of place.
const (
	InRegister Where = iota
	InSlot
	Constant
)

// A Place is where an instruction finds or leaves a value.
type Place struct {
	Where    Where
	Register Register
	Offset   int32 // of a slot, in bytes from the start of the frame
	Bits     int64 // of a constant
}

// At is the place that is a register.
func At(r Register) Place { return Place{Register: r} }

// SlotSize is the size of a frame's slots. Each has a word for a number and then a word for a pointer, so that the
// collector can scan a stack of them without knowing whose they are. The first number is the return address.
const SlotSize = 16

// An Instruction is a value with its places. With no Value, it moves Args[0], of the given Kind, to Dst.
type Instruction struct {
	Value *ir.Value
	Kind  ir.Kind
	Dst   Place
	Args  []Place
}

// An Allocation is a function that is ready to be assembled.
type Allocation struct {
	Blocks    [][]Instruction // by the blocks' indices
	FrameSize int32
	Pointers  []int32 // the offsets of the slots that should keep nothing alive once the function returns
}

// A holding says which value a register has.
type holding struct {
	value *ir.Value
	dirty bool // its slot does not have it
}

// registers is the state at one point of the code. Any live value that is in none of them is in its slot.
type registers [2 * FirstFloat]holding

func (rs *registers) find(v *ir.Value) Register {
	for r := range rs {
		if rs[r].value == v {
			return Register(r)
		}
	}
	return noRegister
}

type allocator struct {
	*Target
	*lives
	Allocation

	starts, ends []*registers // by block
	slots        []int32      // by value; 0 for none
	words        [2]int32     // how many numbers and pointers have slots
	wishes       []Register   // by value
	feeds        []*ir.Value  // by value, a phi that takes it

	block    *ir.Block
	now      registers
	position int
}

// Allocate takes a function that has been arranged.
func Allocate(f *ir.Func, target *Target) *Allocation {
	a := &allocator{
		Target: target, lives: livesOf(f), words: [2]int32{1, 0},
		starts: make([]*registers, len(f.Blocks)), ends: make([]*registers, len(f.Blocks)),
		slots: make([]int32, f.Values), feeds: make([]*ir.Value, f.Values),
		wishes: slices.Repeat([]Register{noRegister}, f.Values),
	}
	a.Blocks = make([][]Instruction, len(f.Blocks))
	a.noteWishes(f)
	for _, b := range f.Blocks {
		a.block, a.position = b, a.first[b.Index]
		a.enter(b)
		a.starts[b.Index] = new(a.now)
		a.instructions(b)
		a.ends[b.Index] = new(a.now)
	}
	for _, b := range f.Blocks {
		if len(b.Succs) == 1 {
			a.reconcile(b, b.Succs[0])
		}
	}
	a.FrameSize = SlotSize * max(a.words[0], a.words[1])
	return &a.Allocation
}

// passing hands out the registers for arguments or results, in order.
func (t *Target) passing() func(ir.Kind) Register {
	ints, floats := t.Ints[:t.IntArgs], t.Floats[:t.FloatArgs]
	return func(kind ir.Kind) (r Register) {
		if kind.IsFloat() {
			r, floats = floats[0], floats[1:]
		} else {
			r, ints = ints[0], ints[1:]
		}
		return r
	}
}

// passed returns the arguments that a call or a return has in fixed registers.
func passed(v *ir.Value) []*ir.Value {
	if v.Op.IsCall() {
		return v.Args[1:]
	} else if v.Op == ir.Return {
		return v.Args
	}
	return nil
}

func (a *allocator) noteWishes(f *ir.Func) {
	for v := range f.All {
		if v.Op == ir.Phi {
			for _, arg := range v.Args {
				if a.feeds[arg.ID] == nil || v.Block.IsHeader() {
					a.feeds[arg.ID] = v
				}
			}
		} else if args := passed(v); len(args) > 0 && !v.Block.Cold {
			next := a.passing()
			for _, arg := range args {
				a.wishes[arg.ID] = next(arg.Kind)
			}
		}
	}
}

func (a *allocator) class(v *ir.Value) []Register {
	if v.Kind.IsFloat() {
		return a.Floats
	}
	return a.Ints
}

func (a *allocator) slot(v *ir.Value) Place {
	if a.slots[v.ID] == 0 {
		word := int32(0)
		if v.Kind == ir.Pointer {
			word = 1
		}
		a.slots[v.ID] = SlotSize*a.words[word] + SlotSize/2*word
		a.words[word]++
	}
	return Place{Where: InSlot, Offset: a.slots[v.ID]}
}

func (a *allocator) place(v *ir.Value, state *registers) Place {
	if v.Op == ir.Const {
		return Place{Where: Constant, Bits: v.Int}
	} else if r := state.find(v); r != noRegister {
		return At(r)
	}
	return a.slot(v)
}

func (a *allocator) add(in Instruction) {
	a.Blocks[a.block.Index] = append(a.Blocks[a.block.Index], in)
	if in.Value == nil && in.Kind == ir.Pointer && in.Dst.Where == InSlot && !a.block.Cold &&
		!slices.Contains(a.Pointers, in.Dst.Offset) {
		a.Pointers = append(a.Pointers, in.Dst.Offset)
	}
}

func (a *allocator) move(m move) { a.add(Instruction{Kind: m.kind, Dst: m.dst, Args: []Place{m.src}}) }

func (a *allocator) save(r Register) {
	if held := &a.now[r]; held.dirty {
		a.move(move{a.slot(held.value), At(r), held.value.Kind})
		held.dirty = false
	}
}

// vacant returns an empty register for v, if there is one: by preference that of a phi or a call that will take v.
func (a *allocator) vacant(v *ir.Value, otherwise Register) Register {
	const farthest = 4
	var wishes []Register
	for taker := v; taker != nil && len(wishes) < farthest; taker = a.feeds[taker.ID] {
		wishes = append(wishes, a.wishes[taker.ID])
	}
	slices.Reverse(wishes)
	class := a.class(v)
	for _, r := range append(wishes, otherwise) {
		if slices.Contains(class, r) && a.now[r].value == nil {
			return r
		}
	}
	for _, r := range slices.Backward(class) { // the first are for arguments
		if a.now[r].value == nil {
			return r
		}
	}
	return noRegister
}

// take finds v a register, though none that holds one of the values in use.
func (a *allocator) take(v *ir.Value, otherwise Register, inUse []*ir.Value) Register {
	best := a.vacant(v, otherwise)
	if best != noRegister {
		return best
	}
	farthest := -1
	for _, r := range a.class(v) {
		if held := a.now[r].value; !slices.Contains(inUse, held) {
			if distance := a.distance(held, a.position, a.block.Loop); distance > farthest {
				best, farthest = r, distance
			}
		}
	}
	a.save(best)
	return best
}

func (a *allocator) define(v *ir.Value, r Register) {
	a.now[r], a.wishes[v.ID] = holding{v, true}, r
	if phi := a.feeds[v.ID]; phi != nil && a.wishes[phi.ID] == noRegister {
		a.wishes[phi.ID] = r
	}
}

func (a *allocator) release(values []*ir.Value) {
	for _, v := range values {
		if r := a.now.find(v); r != noRegister {
			a.now[r] = holding{}
		}
	}
}

func (a *allocator) instructions(b *ir.Block) {
	deaths, arriving := a.deaths(b), a.passing()
	for i, v := range b.Values {
		a.position++
		switch {
		case v.Op == ir.Param || v.Op == ir.Result:
			a.define(v, arriving(v.Kind))
		case v.Op.IsCall() || v.Op == ir.Return:
			a.call(v, deaths[i])
			arriving = a.passing()
		default:
			a.instruction(v, deaths[i])
		}
		if slices.Contains(deaths[i], v) {
			a.release([]*ir.Value{v})
		}
	}
}

// instruction may give the result the register of any argument, so an assembler must read those first.
func (a *allocator) instruction(v *ir.Value, dying []*ir.Value) {
	in := Instruction{Value: v, Kind: v.Kind, Args: make([]Place, len(v.Args))}
	for i, arg := range v.Args {
		in.Args[i] = a.place(arg, &a.now)
		if in.Args[i].Where == InRegister || arg.Op == ir.Const && a.Immediate(v, i) {
			continue
		}
		r := a.now.find(arg)
		if r == noRegister {
			r = a.take(arg, noRegister, v.Args)
			a.move(move{At(r), in.Args[i], arg.Kind})
		}
		a.now[r], in.Args[i] = holding{value: arg}, At(r)
	}
	a.release(dying)
	if v.Op.HasResult() {
		first := noRegister
		if len(in.Args) > 0 && in.Args[0].Where == InRegister {
			first = in.Args[0].Register
		}
		in.Dst = At(a.take(v, first, nil))
		a.define(v, in.Dst.Register)
	}
	a.add(in)
}

// call also serves a return, after which nothing is live.
func (a *allocator) call(v *ir.Value, dying []*ir.Value) {
	for r, held := range a.now {
		if !slices.Contains(dying, held.value) {
			a.save(Register(r))
		}
	}
	var moves []move
	if v.Op.IsCall() {
		moves = append(moves, move{At(a.Callee), a.place(v.Args[0], &a.now), ir.Int64})
	}
	next := a.passing()
	for _, arg := range passed(v) {
		moves = append(moves, move{At(next(arg.Kind)), a.place(arg, &a.now), arg.Kind})
	}
	a.moveAtOnce(moves)
	a.add(Instruction{Value: v})
	a.now = registers{}
}
