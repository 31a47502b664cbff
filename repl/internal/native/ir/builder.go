package ir

import (
	"math"
	"slices"
	"unsafe"
)

// A Builder adds instructions to the end of a block.
type Builder struct {
	*Func
	Block *Block
	Site  Site
}

// NewBuilder starts a function.
func NewBuilder() *Builder {
	b := &Builder{Func: &Func{constants: map[constant]*Value{}}}
	b.Block = b.NewBlock()
	return b
}

// NewBlock adds an empty block.
func (f *Func) NewBlock() *Block {
	block := &Block{Index: len(f.Blocks)}
	f.Blocks = append(f.Blocks, block)
	return block
}

func (f *Func) newValue(op Op, kind Kind, args ...*Value) *Value {
	f.Values++
	return &Value{ID: f.Values - 1, Op: op, Kind: kind, Args: args}
}

// Const is the value with these bits.
func (f *Func) Const(kind Kind, bits int64) *Value {
	if kind.IsNarrow() {
		kind = Int64
	}
	key := constant{kind, bits}
	if f.constants[key] == nil {
		f.constants[key] = f.newValue(Const, kind)
		f.constants[key].Int = bits
	}
	return f.constants[key]
}

// Int is an integer constant.
func (f *Func) Int(n int64) *Value { return f.Const(Int64, n) }

// Float is a floating-point constant.
func (f *Func) Float(kind Kind, x float64) *Value {
	if kind == Float32 {
		return f.Const(kind, int64(math.Float32bits(float32(x))))
	}
	return f.Const(kind, int64(math.Float64bits(x)))
}

// Pointer is a constant address, whose memory the function keeps alive.
func (f *Func) Pointer(p unsafe.Pointer) *Value {
	f.Keep = append(f.Keep, p)
	return f.Const(Pointer, int64(uintptr(p)))
}

// Emit adds an instruction.
func (b *Builder) Emit(op Op, kind Kind, args ...*Value) *Value {
	v := b.newValue(op, kind, slices.Clone(args)...)
	v.Site, v.Block = b.Site, b.Block
	b.Block.Values = append(b.Block.Values, v)
	return v
}

// Binary adds an operation on two floats, or on two integers as 64 bits.
func (b *Builder) Binary(op Op, x, y *Value) *Value {
	if x.Kind.IsFloat() {
		return b.Emit(op, x.Kind, x, y)
	}
	return b.Emit(op, Int64, x, y)
}

// Plus is x + n.
func (b *Builder) Plus(x *Value, n int64) *Value { return b.Binary(Add, x, b.Int(n)) }

func (b *Builder) comparing(op Op, cond Cond, args ...*Value) *Value {
	v := b.Emit(op, Int64, args...)
	if v.Cond = cond; args[0].Kind.IsFloat() && cond >= Less {
		v.swap()
	}
	return v
}

func (v *Value) swap() { v.Args[0], v.Args[1], v.Cond = v.Args[1], v.Args[0], v.Cond.Swapped() }

// Compare is 1 if x cond y, or else 0.
func (b *Builder) Compare(x *Value, cond Cond, y *Value) *Value {
	return b.comparing(Compare, cond, x, y)
}

// Select is yes if x cond y, or else no.
func (b *Builder) Select(x *Value, cond Cond, y, yes, no *Value) *Value {
	return b.comparing(Select, cond, x, y, yes, no)
}

// Check calls fail, a Go function value that panics, with x and y unless x cond y.
func (b *Builder) Check(x *Value, cond Cond, y *Value, fail unsafe.Pointer) {
	b.comparing(Check, cond, x, y).Int = b.Pointer(fail).Int
}

// maxOffset keeps the constant part of an address within what an instruction can hold.
const maxOffset = 1 << 30

// Offset is the address p + n.
func (b *Builder) Offset(p *Value, n int64) *Value {
	switch {
	case n == 0:
		return p
	case n > maxOffset:
		return b.Emit(Address, Pointer, p, b.Int(n))
	}
	v := b.Emit(Address, Pointer, p)
	v.Int = n
	return v
}

// Element is the address p + index*size.
func (b *Builder) Element(p, index *Value, size int64) *Value {
	scale := slices.Index([]int64{1, 2, 4, 8}, size)
	if scale < 0 {
		index, scale = b.Binary(Mul, index, b.Int(size)), 0
	}
	v := b.Emit(Address, Pointer, p, index)
	v.Scale = uint8(scale)
	return v
}

// Load reads at p + offset.
func (b *Builder) Load(kind Kind, p *Value, offset uintptr) *Value {
	return b.Emit(Load, kind, b.Offset(p, int64(offset)))
}

// Store writes at p + offset.
func (b *Builder) Store(kind Kind, p *Value, offset uintptr, x *Value) {
	b.Emit(Store, kind, b.Offset(p, int64(offset)), x)
}

// New provides an object.
func (b *Builder) New(object Object) *Value {
	v := b.Emit(New, Pointer)
	v.Object = &object
	return v
}

// Call adds a CallGo or a CallNative, and returns it with its results.
func (b *Builder) Call(op Op, target *Value, args []*Value, results ...Kind) (*Value, []*Value) {
	call := b.Emit(op, Int64, append([]*Value{target}, args...)...)
	values := make([]*Value, len(results))
	for i, kind := range results {
		values[i] = b.Emit(Result, kind)
	}
	return call, values
}

// A Variable may be set in many places. Optimize replaces it with phis.
type Variable int64

// Variable declares one.
func (f *Func) Variable(kind Kind) Variable {
	if kind.IsNarrow() {
		kind = Int64
	}
	f.variables = append(f.variables, kind)
	return Variable(len(f.variables) - 1)
}

// Get reads a variable.
func (b *Builder) Get(x Variable) *Value {
	v := b.Emit(Get, b.variables[x])
	v.Int = int64(x)
	return v
}

// Set assigns a variable.
func (b *Builder) Set(x Variable, value *Value) { b.Emit(Set, b.variables[x], value).Int = int64(x) }

// To gives the block, which its last instruction has ended, its successors.
func (b *Builder) To(succs ...*Block) {
	b.Block.Succs = succs
	for _, succ := range succs {
		succ.Preds = append(succ.Preds, b.Block)
	}
}

// Jump ends the block.
func (b *Builder) Jump(to *Block) {
	b.Emit(Jump, Int64)
	b.To(to)
}

// Branch ends the block. The two successors must differ.
func (b *Builder) Branch(x *Value, cond Cond, y *Value, yes, no *Block) {
	b.comparing(Branch, cond, x, y)
	b.To(yes, no)
}

// Require goes on in a new block if x cond y, and otherwise goes elsewhere.
func (b *Builder) Require(x *Value, cond Cond, y *Value, otherwise *Block) {
	next := b.NewBlock()
	b.Branch(x, cond, y, next, otherwise)
	b.Block = next
}

// ColdBlock adds a block that will seldom run.
func (f *Func) ColdBlock() *Block {
	block := f.NewBlock()
	block.Cold = true
	return block
}

// Rejoin fills a block aside with what add emits, and goes on where that and the present block meet.
func (b *Builder) Rejoin(aside *Block, add func()) {
	next := b.NewBlock()
	b.Jump(next)
	b.Block = aside
	add()
	b.Jump(next)
	b.Block = next
}

// Extend has add emit instructions, and perhaps blocks, just before the jump that ends a block.
func (b *Builder) Extend(block *Block, add func()) {
	jump, succ := block.Last(), block.Succs[0]
	block.Values = block.Values[:len(block.Values)-1]
	b.Block, b.Site = block, jump.Site
	add()
	b.Emit(Jump, Int64)
	b.Block.Succs = []*Block{succ}
	succ.Preds[slices.Index(succ.Preds, block)] = b.Block
}

// Rewrite offers each instruction of a block to edit, which may emit others before it, though no blocks.
// If edit returns a value, that takes the instruction's place. Call Resolve afterwards.
func (b *Builder) Rewrite(block *Block, edit func(*Value) *Value) {
	old := block.Values
	b.Block, block.Values = block, make([]*Value, 0, len(old))
	for _, v := range old {
		b.Site = v.Site
		if v.replacement = edit(v); v.replacement == nil {
			block.Values = append(block.Values, v)
		}
	}
}

func (v *Value) resolved() *Value {
	last := v
	for last.replacement != nil {
		last = last.replacement
	}
	for v != last {
		v, v.replacement = v.replacement, last
	}
	return last
}

func (v *Value) resolveArgs() {
	for i, arg := range v.Args {
		v.Args[i] = arg.resolved()
	}
}

// Resolve makes every argument the value that has replaced it.
func (f *Func) Resolve() {
	for v := range f.All {
		v.resolveArgs()
	}
}
