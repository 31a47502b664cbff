package lower

import (
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"cogpad/repl/internal/check"
	"cogpad/repl/internal/machine"
)

// maxSteps bounds one function, since yaegi takes about 10 kB for each step, and recurses through them all.
const maxSteps = 40_000

// A lowering is the state of lowering one function.
type lowering struct {
	*Linker
	fn *ssa.Function
	storage
	alone bool // it lowers one instruction as an errand, whose operands each need a place of their own

	flat    machine.Flat
	text    strings.Builder
	pending []machine.Placed // host ops that the next statement must follow
	pos     token.Pos
	defers  machine.Loc
}

func isWrapper(fn *ssa.Function) bool {
	return slices.ContainsFunc([]string{"wrapper", "thunk", "bound"}, func(kind string) bool {
		return strings.HasPrefix(fn.Synthetic, kind)
	})
}

func lowerFunction(l *Linker, fn *ssa.Function) *machine.Function {
	if fn.Blocks == nil {
		refuse("%s has no body", fn.Name())
	}
	w := &lowering{Linker: l, fn: fn, pos: fn.Pos()}
	defer func() {
		if r := recover(); r != nil {
			panic(problem(r, w.pos))
		}
	}()
	lowered := &machine.Function{
		Name: displayName(fn), Hidden: isWrapper(fn) ||
			l.front.IsLibrary(fn), Wrapper: isWrapper(fn), Machine: l.library.Machine,
	}
	w.plan()
	w.enter()
	for _, block := range fn.Blocks {
		if block != fn.Recover {
			w.block(block)
		}
	}
	w.flush()
	w.flat.Statements = w.text.String()
	if strings.Count(w.flat.Statements, "\n") > maxSteps {
		w.pos = fn.Pos()
		refuse("this code is over the limit of %d operations and branches in one function or entry; split it, "+
			"or use a loop", maxSteps)
	}
	if fn.Recover != nil {
		for _, instr := range fn.Recover.Instrs {
			w.instruction(instr)
		}
		lowered.Recovered = machine.Sequence(w.pending)
	}
	w.offer(lowered)
	lowered.Registers = machine.LayoutOf(machine.StructOf(w.registers))
	lowered.Body = w.flat.Body()
	return lowered
}

// displayName is a function's name in a backtrace; "" for an entry's statements.
func displayName(fn *ssa.Function) string {
	if parent := fn.Parent(); parent != nil {
		outer := displayName(parent)
		if fn.Synthetic != "" || strings.HasPrefix(outer, "func literal") { // a loop's body is no literal
			return outer
		}
		return strings.TrimSuffix("func literal in "+outer, " in ")
	}
	obj, ok := fn.Object().(*types.Func)
	if !ok || obj.Name() == check.Statements {
		return ""
	}
	return check.FuncName(obj)
}

func (w *lowering) enter() {
	var params []machine.Operand
	for _, param := range w.fn.Params {
		params = append(params, w.define(param))
	}
	var captured []reflect.Type
	for _, free := range w.fn.FreeVars {
		captured = append(captured, w.typeOf(free).Runtime)
	}
	layout := machine.StructOf(captured)
	for i, free := range w.fn.FreeVars {
		w.host(machine.Capture(w.define(free), layout.Field(i).Offset))
	}
	w.host(machine.Enter(params))
	if w.fn.Recover != nil {
		w.ownDefers()
	}
}

func (w *lowering) ownDefers() {
	w.defers = w.register(pointerType)
	w.host(machine.DeferStack(w.defers, w.isEntry()))
}

func (w *lowering) isEntry() bool { return w.fn.Name() == check.Statements }

// host queues an op. Neighbouring ops share one call from yaegi.
func (w *lowering) host(op machine.Op) {
	w.pending = append(w.pending, machine.Placed{Op: op, Pos: w.pos})
}

func (w *lowering) flush() {
	if len(w.pending) > 0 {
		w.text.WriteString(machine.CallOp(len(w.flat.Ops)) + "\n")
		w.flat.Ops, w.pending = append(w.flat.Ops, machine.Sequence(w.pending)), nil
	}
}

// emit writes a line for yaegi.
func (w *lowering) emit(format string, args ...any) {
	w.flush()
	fmt.Fprintf(&w.text, format+"\n", args...)
}

func (w *lowering) block(block *ssa.BasicBlock) {
	if slices.ContainsFunc(block.Preds, func(pred *ssa.BasicBlock) bool { return !fallsInto(pred, block) }) {
		if len(w.pending) == 0 && strings.HasSuffix(w.text.String(), ":\n") { // yaegi misses a label on a label
			w.emit("goto B%d", block.Index)
		}
		w.emit("B%d:", block.Index)
	}
	for _, instr := range block.Instrs {
		if instr.Pos().IsValid() {
			w.pos = instr.Pos()
		}
		w.protectCompiled(instr)
		switch instr := instr.(type) {
		case *ssa.If:
			w.emit("if %s {", w.condition(instr.Cond))
			w.edge(block, 0)
			w.emit("goto B%d\n}", block.Succs[0].Index)
			w.leave(block, 1)
		case *ssa.Jump:
			w.leave(block, 0)
		case *ssa.Return:
			if w.instruction(instr); len(w.fn.Blocks) > 1 {
				w.emit("goto End")
			}
		default:
			w.instruction(instr)
		}
	}
}

// fallsInto reports whether pred reaches block with no jump.
func fallsInto(pred, block *ssa.BasicBlock) bool {
	return pred.Index+1 == block.Index && slices.Index(pred.Succs, block) == len(pred.Succs)-1
}

func (w *lowering) leave(block *ssa.BasicBlock, way int) {
	w.edge(block, way)
	if next := block.Succs[way]; !fallsInto(block, next) {
		w.emit("goto B%d", next.Index)
	}
}
