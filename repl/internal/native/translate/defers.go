package translate

import (
	"reflect"
	"slices"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"cogpad/repl/internal/assume"
	"cogpad/repl/internal/machine"
	"cogpad/repl/internal/native/ir"
)

func instructionsOf[T ssa.Instruction](fn *ssa.Function) (all []T) {
	for _, block := range fn.Blocks {
		for _, instr := range block.Instrs {
			if found, ok := instr.(T); ok {
				all = append(all, found)
			}
		}
	}
	return all
}

// HasPlainDefers reports whether it is known, at each return, which calls a function has deferred, and that none of
// them can recover. Such a function needs no frame for them: see machine.Deferral.
func HasPlainDefers(fn *ssa.Function, linker Linker) bool {
	const most = 8
	defers, returns := instructionsOf[*ssa.Defer](fn), instructionsOf[*ssa.RunDefers](fn)
	return len(defers) <= most && !slices.ContainsFunc(defers, func(d *ssa.Defer) bool {
		callee, later := d.Call.StaticCallee(), reachable(d.Block())
		return d.DeferStack != nil || callee == nil || later[d.Block()] || mayRecover(callee, linker) ||
			slices.ContainsFunc(returns, func(r *ssa.RunDefers) bool {
				return later[r.Block()] && !d.Block().Dominates(r.Block())
			})
	})
}

func reachable(from *ssa.BasicBlock) map[*ssa.BasicBlock]bool {
	reached := map[*ssa.BasicBlock]bool{}
	for work := slices.Clone(from.Succs); len(work) > 0; work = work[1:] {
		if !reached[work[0]] {
			reached[work[0]], work = true, append(work, work[0].Succs...)
		}
	}
	return reached
}

func mayRecover(fn *ssa.Function, linker Linker) bool {
	if _, compiled := linker.Callee(fn).(*machine.Native); compiled {
		return false
	}
	return fn.Synthetic != "" || linker.IsReplaceable(fn) ||
		slices.ContainsFunc(instructionsOf[ssa.CallInstruction](fn), func(call ssa.CallInstruction) bool {
			builtin, ok := call.Common().Value.(*ssa.Builtin)
			return ok && builtin.Name() == "recover"
		})
}

// A deferral is a call that has been put off, with the values that it had then.
type deferral struct {
	*ssa.Defer
	record   *ir.Value
	args     []value
	captured []value
}

func (a *activation) deferCall(v *ssa.Defer) {
	fn, d := v.Call.StaticCallee(), deferral{Defer: v, args: a.all(v.Call.Args)}
	if made, ok := v.Call.Value.(*ssa.MakeClosure); ok {
		d.captured = a.all(made.Bindings)
	}
	captures, fields := a.captures(fn)
	var argTypes []reflect.Type
	for _, arg := range v.Call.Args {
		argTypes = append(argTypes, a.shape(arg).Runtime)
	}
	site := &machine.Deferral{
		Owner: a.Lowered, Callee: a.Callee(fn), Record: machine.RecordOf(captures.Runtime, argTypes),
	}
	for _, result := range a.shapes.ofTuple(fn.Signature.Results()) {
		site.Results = append(site.Results, result.Layout)
	}
	d.record = a.object(site.Record, false)
	for i, field := range fields {
		a.store(field, d.record, site.Record.Runtime.Field(1).Offset+captures.Runtime.Field(i).Offset, d.captured[i])
	}
	for i, arg := range v.Call.Args {
		a.store(a.shape(arg), d.record, site.Record.Runtime.Field(2+i).Offset, d.args[i])
	}
	a.Store(ir.Pointer, d.record, machine.DeferredNext, a.Load(ir.Pointer, a.thread(), machine.ThreadDeferred))
	a.Store(ir.Pointer, d.record, machine.DeferredSite, a.Pointer(unsafe.Pointer(site)))
	a.Store(ir.Int64, d.record, machine.DeferredDepth, a.Plus(a.depth, int64(a.level)))
	a.Store(ir.Pointer, a.thread(), machine.ThreadDeferred, d.record)
	a.deferred = append(a.deferred, d)
}

// runDefers relies on blocks being translated after those that dominate them.
func (a *activation) runDefers(v *ssa.RunDefers) {
	for _, d := range slices.Backward(a.deferred) {
		if d.Block().Dominates(v.Block()) {
			a.runDeferred(d)
		}
	}
}

func (a *activation) runDeferred(d deferral) {
	pop := func() {
		a.Store(ir.Pointer, a.thread(), machine.ThreadDeferred, a.Load(ir.Pointer, d.record, machine.DeferredNext))
	}
	fn := d.Call.StaticCallee()
	params, results := a.shapesOf(d.Call.Args), a.shapes.ofTuple(fn.Signature.Results())
	switch callee := a.Callee(fn).(type) {
	case *machine.Native:
		if c := conventionOf(callee.Value().Type(), params, results); c != nil {
			pop()
			a.callCompiled(a.Pointer(assume.FuncPointer(callee.Value())), c, d.args, params, results)
			return
		}
	case *machine.Slot:
		if known := (closure{callee, d.captured}); a.canInline(known, d.args) {
			pop()
			a.inline(known, d.args)
			return
		}
	}
	callHelper(a.translator, machine.RunDeferred, value{a.thread()})
}
