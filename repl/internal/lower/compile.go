package lower

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"cogpad/repl/internal/machine"
	"cogpad/repl/internal/native/translate"
)

// This file is the seam between the engines. A function is always lowered for yaegi first, so that both refuse the
// same code. If it proves hot, package translate reads its SSA again, and asks here for whatever the two must share.

// compiling is what a linker keeps for the sake of machine code.
type compiling struct {
	sources    map[*machine.Function]*translate.Function
	resolvers  map[*machine.Slot]func() *machine.Function   // for a caller that holds the lock
	dependents map[*machine.Slot]map[*machine.Function]bool // has every slot that the prompt can change
	outlived   bool                                         // code may be running while a slot changes
}

// offer lets a lowered function be compiled.
func (w *lowering) offer(lowered *machine.Function) {
	source := &translate.Function{SSA: w.fn, Lowered: lowered, Results: map[*ssa.Alloc]translate.Home{}}
	plain := w.fn.Recover != nil && !w.isEntry() && translate.HasPlainDefers(w.fn, seam{Linker: w.Linker})
	for _, block := range w.fn.Blocks {
		lowered.Loops = lowered.Loops || slices.ContainsFunc(block.Succs, func(next *ssa.BasicBlock) bool {
			return next.Dominates(block)
		})
		for _, instr := range block.Instrs {
			_, isCall := instr.(*ssa.Call)
			lowered.Framed = lowered.Framed || needsFrame(instr) && (isCall || !plain)
			if load, ok := instr.(*ssa.UnOp); ok && block == w.fn.Recover {
				source.Results[load.X.(*ssa.Alloc)] = w.resultHome(load.X)
			}
		}
	}
	if !lowered.Framed {
		source.Results = nil
	}
	lowered.Loops = lowered.Loops || slices.ContainsFunc(w.fn.AnonFuncs, func(literal *ssa.Function) bool {
		return literal.Synthetic != "" // the body of a loop over an iterator
	})
	if lowered.Method = w.fn.Signature.Recv() != nil; lowered.Method {
		lowered.ByReference = !w.typeOf(w.fn.Params[0]).IsDirect()
	}
	l := w.Linker
	l.sources[lowered], lowered.Compile = source, func() error { return l.compile(source) }
}

func (w *lowering) resultHome(variable ssa.Value) translate.Home {
	if home, ok := w.home(variable); ok {
		return translate.Home{Offset: home.Offset}
	}
	return translate.Home{Offset: w.define(variable).Offset, Indirect: true}
}

// needsFrame reports whether an instruction's op uses the frame for more than its registers.
func needsFrame(instr ssa.Instruction) bool {
	switch v := instr.(type) {
	case *ssa.RunDefers:
		return true
	case *ssa.Defer:
		return v.DeferStack == nil
	case *ssa.Call:
		builtin, ok := v.Call.Value.(*ssa.Builtin)
		return ok && (builtin.Name() == "recover" || builtin.Name() == "ssa:deferstack")
	}
	return false
}

func (l *Linker) compile(fn *translate.Function) (err error) {
	l.Lock()
	defer l.Unlock()
	if fn.Lowered.IsCompiled() {
		return nil
	}
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("cogpad's compiler failed: %v", r)
		}
	}()
	code, err := translate.Compile(fn, seam{l, fn.Lowered})
	if err == nil {
		fn.Lowered.Install(code)
	}
	return err
}

// discard takes machine code from the functions that count on what a slot holds. The caller holds the lock.
func (l *Linker) discard(slot *machine.Slot) {
	for fn := range l.dependents[slot] {
		fn.Install(machine.Compiled{})
	}
	clear(l.dependents[slot])
}

// outlive ends the inlining of functions that the prompt can replace, since a goroutine that is still running when
// one is replaced must call the new one. The calls that are under way end before any is.
func (l *Linker) outlive() {
	l.Lock()
	defer l.Unlock()
	l.outlived = true
	for slot := range l.dependents {
		l.discard(slot)
	}
}

// IsReplaceable reports whether the prompt can give fn another body.
func (l *Linker) IsReplaceable(fn *ssa.Function) bool {
	obj, ok := fn.Object().(*types.Func)
	return ok && !isWrapper(fn) && l.front.IsReplaceable(obj)
}

// A seam implements translate.Linker while one function is compiled.
type seam struct {
	*Linker
	compiled *machine.Function
}

func (s seam) Type(t types.Type) *machine.Type               { return s.describe(t) }
func (s seam) Constant(c *ssa.Const) unsafe.Pointer          { return s.constant(c) }
func (s seam) Global(global *ssa.Global) unsafe.Pointer      { return s.cell(global) }
func (s seam) MethodID(method *types.Func) *machine.MethodID { return s.methodID(method) }
func (s seam) Callee(fn *ssa.Function) machine.Callee        { return s.callee(fn) }

func (s seam) Body(slot *machine.Slot) (fn *translate.Function) {
	if s.outlived && s.dependents[slot] != nil {
		return nil
	}
	defer func() { _ = recover() }() // a callee that is refused fails only when it is called
	return s.held(slot)
}

func (l *Linker) held(slot *machine.Slot) *translate.Function {
	if slot.Peek() == nil {
		l.resolvers[slot]()
	}
	return l.sources[slot.Peek()]
}

func (s seam) Depend(slot *machine.Slot) {
	if dependents := s.dependents[slot]; dependents != nil {
		dependents[s.compiled] = true
	}
}

func (s seam) Positions(fn *ssa.Function) map[ssa.Instruction]token.Pos {
	w := &lowering{Linker: s.Linker, fn: fn, pos: fn.Pos()}
	w.number()
	positions := map[ssa.Instruction]token.Pos{}
	for _, block := range fn.Blocks {
		for i, instr := range block.Instrs {
			if instr.Pos().IsValid() && block != fn.Recover {
				w.pos = instr.Pos()
			}
			if positions[instr] = w.pos; i > 0 {
				if address, ok := block.Instrs[i-1].(ssa.Value); ok && w.isFolded(address) {
					positions[block.Instrs[i-1]] = w.pos
				}
			}
		}
	}
	return positions
}

func (s seam) Errand(instr ssa.Instruction) translate.Errand {
	w := &lowering{Linker: s.Linker, fn: instr.Parent(), storage: newStorage(), alone: true}
	if _, defers := instr.(*ssa.Defer); defers && needsFrame(instr) {
		w.ownDefers()
	}
	w.instruction(instr)
	var e translate.Errand
	var seen []ssa.Value
	for _, operand := range instr.Operands(nil) {
		v := *operand
		if slices.Contains(seen, v) {
			continue
		}
		seen = append(seen, v)
		if extract, ok := instr.(*ssa.Extract); ok {
			e.Operands = append(e.Operands, translate.Operand{
				Operand: w.tuples[v][extract.Index], Value: v, Index: extract.Index,
			})
		} else if _, placed := w.places[v]; placed {
			e.Operands = append(e.Operands, translate.Operand{Operand: w.define(v), Value: v})
		}
	}
	if v, ok := instr.(ssa.Value); ok {
		e.Results = w.results(v)
	}
	registers := machine.LayoutOf(machine.StructOf(w.registers))
	e.Errand = s.library.Machine.NewErrand(registers, machine.Sequence(w.pending), needsFrame(instr))
	return e
}
