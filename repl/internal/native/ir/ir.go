// Package ir is the list of instructions that stands between a script's SSA and machine code, with the passes that
// improve it. It knows nothing of Go's types or of any processor: a value is one integer, pointer or float.
package ir

import "unsafe"

// A Kind is the form of a value in memory. In a register, a narrow integer is always extended to 64 bits.
type Kind uint8

// The kinds. A bool is a Uint8, and Int64 stands for uint64 too.
const (
	Int64 Kind = iota
	Int32
	Int16
	Int8
	Uint32
	Uint16
	Uint8
	Pointer // the collector must see it
	Float32
	Float64
)

// IsFloat reports whether values of kind k are kept in floating-point registers.
func (k Kind) IsFloat() bool { return k >= Float32 }

// IsNarrow reports whether k is an integer of fewer than 64 bits.
func (k Kind) IsNarrow() bool { return Int32 <= k && k <= Uint8 }

// IsSigned reports whether k is an integer that is extended with its sign.
func (k Kind) IsSigned() bool { return k <= Int8 }

// Size is in bytes.
func (k Kind) Size() int64 { return [...]int64{8, 4, 2, 1, 4, 2, 1, 8, 4, 8}[k] }

// Wrap is what a register holds once n has been converted to kind k.
func (k Kind) Wrap(n int64) int64 {
	spare := 64 - 8*k.Size()
	if k.IsSigned() {
		return n << spare >> spare
	}
	return int64(uint64(n) << spare >> spare)
}

// An Op is what an instruction does. Below, a, b, x and y are its arguments in order.
type Op uint8

// The ops from Add to Address depend on their arguments alone.
const (
	Const Op = iota // the bits in Int; it belongs to no block
	Phi             // the argument that matches the predecessor from which the block was entered

	Add // of integers or floats, as are the next three
	Sub
	Mul
	Div     // b is not an integer zero, here or in the next three
	Rem     // of signed integers
	UDiv    // of unsigned integers
	URem    // of unsigned integers
	MulHigh // the upper half of a signed product
	And
	Or
	Xor
	Shl // only the low six bits of b count, here and in the next two
	Shr
	Sar
	Extend // a, wrapped to Kind
	Neg    // of a float, as are the next seven
	Abs
	Sqrt
	Floor
	Ceil
	Trunc
	Min
	Max
	Convert // between a signed 64-bit integer and a float, or between floats
	Bits    // between an integer and a float, unchanged
	Compare // 1 if a Cond b, or else 0
	Select  // x if a Cond b, or else y; all are integers
	Address // a + b<<Scale + Int, where b may be absent

	Load     // from an address, given as for Address
	Thread   // the address of the running thread's record
	FrameEnd // where the frame of a callee would begin
	Get      // the variable numbered Int
	New      // the address of a fresh Object
	Param    // the next parameter of its class; these begin the first block
	Result   // the next result of its class; these follow a call

	Store      // the last argument, to the address that the others give
	Set        // the variable numbered Int to a
	Check      // unless a Cond b, call the Go function at Int with a and b, which panics
	CallGo     // the function value a, with the other arguments in Go's registers
	CallNative // the generated code at a, in the same way

	Jump
	Branch    // to the first successor if a Cond b
	Preempted // to the first successor if Go's scheduler is asking the goroutine to yield
	Return
	Unreachable
)

// IsPure reports whether the result depends on the arguments alone.
func (op Op) IsPure() bool { return Add <= op && op <= Address }

// HasResult reports whether the op yields a value.
func (op Op) HasResult() bool { return op < Store }

// IsCall reports whether the op leaves no register as it was.
func (op Op) IsCall() bool { return op == CallGo || op == CallNative }

// A Cond compares two values. Floats have only the first four.
type Cond uint8

// The last four are for unsigned integers.
const (
	Equal Cond = iota
	NotEqual
	Greater
	GreaterEqual
	Less
	LessEqual
	Above
	AboveEqual
	Below
	BelowEqual
)

// Swapped is the condition on b and a that holds when c does on a and b.
func (c Cond) Swapped() Cond {
	return [...]Cond{Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual, Below, BelowEqual, Above, AboveEqual}[c]
}

// Negated is the opposite condition on integers.
func (c Cond) Negated() Cond {
	return [...]Cond{NotEqual, Equal, LessEqual, Less, GreaterEqual, Greater, BelowEqual, Below, AboveEqual, Above}[c]
}

// Holds compares two integers.
func (c Cond) Holds(a, b int64) bool {
	x, y := uint64(a), uint64(b)
	return [...]bool{a == b, a != b, a > b, a >= b, a < b, a <= b, x > y, x >= y, x < y, x <= y}[c]
}

// A Site is the builder's own number for a place in the source, which a backtrace gives back.
type Site int32

// A Value is an instruction, and its result if it has one.
type Value struct {
	ID      int
	Op      Op
	Kind    Kind
	Cond    Cond
	Scale   uint8
	Borrows bool // a call that keeps none of the pointers that it is given
	Site    Site
	Int     int64
	Args    []*Value
	Object  *Object
	Block   *Block

	replacement *Value
}

// Is reports whether v is a constant with these bits.
func (v *Value) Is(bits int64) bool { return v.Op == Const && v.Int == bits }

// Addressing returns the parts of the address in an Address, Load or Store. The index may be nil.
func (v *Value) Addressing() (base, index *Value) {
	if n := len(v.Args); n == 3 || n == 2 && v.Op != Store {
		index = v.Args[1]
	}
	return v.Args[0], index
}

// An Object is memory that New provides.
type Object struct {
	Type     unsafe.Pointer // as the runtime's allocator takes it
	Size     int64
	Pointers bool
	Local    bool // it is not used once the function returns, or once the same New runs again
	Filled   bool // it is written before it is read, so it need not be cleared
}

// A Block is a run of instructions, of which the last says where to go next.
type Block struct {
	Index        int // in Func.Blocks, once they are in order
	Phis, Values []*Value
	Preds, Succs []*Block
	Cold         bool  // it seldom runs
	Loop         *Loop // the innermost that it is in

	dominator *Block
}

// Last is the instruction that ends b.
func (b *Block) Last() *Value { return b.Values[len(b.Values)-1] }

// A Func is a function, which starts at its first block.
type Func struct {
	Blocks []*Block
	Keep   []unsafe.Pointer // what its constants point to
	Values int              // every ID is below this

	constants map[constant]*Value
	variables []Kind
}

type constant struct {
	kind Kind
	bits int64
}

// All yields each instruction, phis included.
func (f *Func) All(yield func(*Value) bool) {
	for _, b := range f.Blocks {
		for _, list := range [][]*Value{b.Phis, b.Values} {
			for _, v := range list {
				if !yield(v) {
					return
				}
			}
		}
	}
}
