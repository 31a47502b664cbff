package translate

import (
	"go/token"
	"go/types"
	"slices"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"cogpad/repl/internal/machine"
	"cogpad/repl/internal/native"
	"cogpad/repl/internal/native/ir"
)

// An activation is the translation of one function: the outermost, or one that is inlined.
type activation struct {
	*translator
	*Function
	caller    *activation
	from      ir.Site
	level     int
	positions map[ssa.Instruction]token.Pos

	values   map[ssa.Value][]value // one each, but for tuples
	blocks   []*junction           // with their phis
	exit     *junction             // of an inlined function
	returned [][]value
	deferred []deferral // unless it is Framed
}

func (t *translator) activate(fn *Function, caller *activation) *activation {
	a := &activation{
		translator: t, Function: fn, caller: caller, positions: t.Positions(fn.SSA), values: map[ssa.Value][]value{},
	}
	if caller != nil {
		a.from, a.level = t.Site, caller.level+1
	}
	return a
}

// at says where the following instructions are.
func (a *activation) at(pos token.Pos) {
	a.Site = a.site(native.Place{Function: a.Lowered.Name, Hidden: a.Lowered.Hidden, Pos: pos, Caller: a.from})
}

func (a *activation) define(v ssa.Value, values ...value) { a.values[v] = values }

func (a *activation) shape(v ssa.Value) *shape { return a.shapes.of(v.Type()) }

func (a *activation) shapesOf(values []ssa.Value) (list []*shape) {
	for _, v := range values {
		list = append(list, a.shape(v))
	}
	return list
}

// resultShapes are those of an instruction's value or tuple.
func (a *activation) resultShapes(v ssa.Value) []*shape {
	if tuple, ok := v.Type().(*types.Tuple); ok {
		return a.shapes.ofTuple(tuple)
	}
	return []*shape{a.shape(v)}
}

func (a *activation) value(v ssa.Value) value {
	switch v := v.(type) {
	case *ssa.Const:
		return a.constant(a.shape(v), a.Constant(v))
	case *ssa.Global:
		return value{a.Pointer(a.Global(v))}
	case *ssa.Function:
		return value{a.functionValue(v)}
	}
	return a.values[v][0]
}

// word is a value that has one part.
func (a *activation) word(v ssa.Value) *ir.Value { return a.value(v)[0] }

func (a *activation) all(list []ssa.Value) (values []value) {
	for _, v := range list {
		values = append(values, a.value(v))
	}
	return values
}

func phisOf(block *ssa.BasicBlock) (phis []*ssa.Phi) {
	for _, instr := range block.Instrs {
		if phi, ok := instr.(*ssa.Phi); ok {
			phis = append(phis, phi)
		}
	}
	return phis
}

func (a *activation) body(args, captured []value) {
	for i, param := range a.SSA.Params {
		a.define(param, args[i])
	}
	for i, free := range a.SSA.FreeVars {
		a.define(free, captured[i])
	}
	for _, block := range a.SSA.Blocks {
		var shapes []*shape
		for _, phi := range phisOf(block) {
			shapes = append(shapes, a.shape(phi))
		}
		a.blocks = append(a.blocks, a.junction(shapes...))
	}
	a.blocks[0].reach()
	for _, block := range a.SSA.DomPreorder() {
		if block != a.SSA.Recover {
			a.block(block)
		}
	}
}

func (a *activation) block(block *ssa.BasicBlock) {
	for i, v := range a.blocks[block.Index].enter() {
		a.at(a.positions[block.Instrs[i]])
		a.define(block.Instrs[i].(*ssa.Phi), a.copied(block.Instrs[i].(*ssa.Phi), v))
	}
	for _, instr := range block.Instrs {
		a.at(a.positions[instr])
		switch instr := instr.(type) {
		case *ssa.Phi, *ssa.DebugRef:
		case *ssa.Jump:
			a.edge(block, 0)
		case *ssa.If:
			ways := []*ir.Block{a.NewBlock(), a.NewBlock()}
			a.Branch(a.word(instr.Cond), ir.NotEqual, a.Int(0), ways[0], ways[1])
			for way, start := range ways {
				a.Block = start
				a.edge(block, way)
			}
		case *ssa.Return:
			if results := a.all(instr.Results); a.exit == nil {
				a.leave(results)
			} else {
				a.returned = append(a.returned, results)
				a.exit.reach(results...)
			}
		case *ssa.Panic:
			a.fail(instr)
		default:
			a.instruction(instr)
		}
	}
}

// copied gives a large value memory of its own. A phi's needs it on both sides of the edge, since the instruction
// that made the value, which may be the phi itself, can run again while the phi is needed.
func (a *activation) copied(phi *ssa.Phi, v value) value {
	if s := a.shape(phi); s.large {
		return a.load(s, v[0], 0)
	}
	return v
}

func (a *activation) edge(block *ssa.BasicBlock, way int) {
	next := block.Succs[way]
	var values []value
	for _, phi := range phisOf(next) {
		values = append(values, a.copied(phi, a.value(phi.Edges[slices.Index(next.Preds, block)])))
	}
	if first := slices.IndexFunc(next.Instrs[len(values):], func(instr ssa.Instruction) bool {
		return instr.Pos().IsValid()
	}); first >= 0 && next.Dominates(block) { // an interrupt is reported at the start of its loop
		a.at(next.Instrs[len(values)+first].Pos())
	}
	a.blocks[next.Index].reach(values...)
}

// errand has the interpreter's op do an instruction, and returns its results.
func (a *activation) errand(instr ssa.Instruction) []value {
	e := a.Errand(instr)
	self := a.Pointer(unsafe.Pointer(e.Errand))
	registers := callHelper(a.translator, (*machine.Errand).Prepare, value{self, a.thread()}, ir.Pointer)[0]
	for _, operand := range e.Operands {
		a.store(a.shapes.ofLayout(operand.Type.Layout), registers, operand.Offset,
			a.values[operand.Value][operand.Index])
	}
	callHelper(a.translator, (*machine.Errand).Run, value{self, a.thread(), a.Plus(a.depth, int64(a.level))})
	results := make([]value, len(e.Results))
	for i, result := range e.Results {
		results[i] = a.load(a.shapes.ofLayout(result.Type.Layout), registers, result.Offset)
	}
	return results
}

// fail ends the block with an errand that is sure to panic.
func (a *activation) fail(instr ssa.Instruction) {
	a.errand(instr)
	a.Emit(ir.Unreachable, ir.Int64)
}

// failing returns a block that does so.
func (a *activation) failing(instr ssa.Instruction) *ir.Block {
	here, block := a.Block, a.ColdBlock()
	a.Block = block
	a.fail(instr)
	a.Block = here
	return block
}

// An instruction that has a value.
type valueInstruction interface {
	ssa.Value
	ssa.Instruction
}

// usually emits the usual courses of an instruction. Each either reaches done or goes to the errand.
func (a *activation) usually(instr valueInstruction, courses func(done *junction, errand *ir.Block)) {
	done, errand := a.junction(a.resultShapes(instr)...), a.ColdBlock()
	courses(done, errand)
	a.Block = errand
	done.reach(a.errand(instr)...)
	a.define(instr, done.enter()...)
}

// instruction translates one that does not end a block.
func (a *activation) instruction(instr ssa.Instruction) {
	var done bool
	switch v := instr.(type) {
	case *ssa.BinOp:
		done = a.binary(v)
	case *ssa.UnOp:
		done = a.unary(v)
	case *ssa.Convert:
		done = a.convert(v)
	case *ssa.Call:
		done = a.call(v)
	case *ssa.MakeClosure:
		done = a.makeClosure(v)
	case *ssa.Defer:
		if done = !a.Lowered.Framed && v.DeferStack == nil; done {
			a.deferCall(v)
		}
	case *ssa.RunDefers:
		if done = !a.Lowered.Framed; done {
			a.runDefers(v)
		}
	default:
		done = a.memory(instr) || a.collection(instr) || a.interfaces(instr)
	}
	if !done {
		results := a.errand(instr)
		if v, ok := instr.(ssa.Value); ok {
			a.define(v, results...)
		}
	}
}
