package lower

import (
	"go/constant"
	"go/token"
	"go/types"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"cogpad/repl/internal/machine"
)

func is(v ssa.Value, info types.BasicInfo) bool {
	basic, ok := v.Type().Underlying().(*types.Basic)
	return ok && basic.Info()&info != 0
}

// isArithmetic reports whether yaegi computes v.
func isArithmetic(v ssa.Value) bool {
	const number = types.IsInteger | types.IsFloat
	switch v := v.(type) {
	case *ssa.BinOp:
		return is(v.X, number)
	case *ssa.UnOp:
		return (v.Op == token.SUB || v.Op == token.XOR) && is(v.X, number)
	}
	return false
}

// isFused reports whether v is a comparison that only the branch right after it uses.
func isFused(v ssa.Value) bool {
	comparison, ok := v.(*ssa.BinOp)
	if !ok || !isArithmetic(v) || len(*v.Referrers()) != 1 {
		return false
	}
	instrs := comparison.Block().Instrs
	branch, ok := instrs[len(instrs)-1].(*ssa.If)
	return ok && branch.Cond == v && instrs[len(instrs)-2] == comparison
}

func (w *lowering) condition(v ssa.Value) string {
	if isFused(v) {
		return w.expression(v.(*ssa.BinOp))
	}
	return w.name(v) + " != 0"
}

func (w *lowering) expression(v *ssa.BinOp) string {
	right, isConstant := v.Y.(*ssa.Const)
	divides, shifts := v.Op == token.QUO || v.Op == token.REM, v.Op == token.SHL || v.Op == token.SHR
	safe := isConstant && (divides && constant.Sign(right.Value) != 0 || shifts && constant.Sign(right.Value) >= 0)
	switch {
	case divides && !safe && is(v, types.IsInteger):
		w.host(machine.CheckDivisor(w.operand(v.Y)))
	case shifts && !safe && !is(v.Y, types.IsUnsigned):
		w.host(machine.CheckShift(w.operand(v.Y)))
	}
	x := w.name(v.X) + " " + v.Op.String() + " "
	if isConstant && (safe || !divides && !shifts) { // quicker, and with a variable on the left nothing is folded
		return x + w.literal(right)
	}
	return x + w.name(v.Y)
}

func (w *lowering) binary(v *ssa.BinOp) {
	switch {
	case isFused(v):
	case isArithmetic(v) && is(v, types.IsBoolean):
		w.emit("%s = 0\nif %s {\n%[1]s = 1\n}", w.name(v), w.expression(v))
	case isArithmetic(v):
		w.emit("%s = %s", w.name(v), w.expression(v))
	case v.Op == token.EQL || v.Op == token.NEQ:
		w.host(machine.Compare(w.define(v).Loc, v.Op, w.operand(v.X), w.operand(v.Y)))
	case is(v.X, types.IsString):
		w.host(machine.Strings(w.define(v).Loc, v.Op, w.operand(v.X).Loc, w.operand(v.Y).Loc))
	default:
		w.host(machine.Complex(w.define(v).Loc, v.Op, w.operand(v.X), new(w.operand(v.Y).Loc)))
	}
}

func (w *lowering) unary(v *ssa.UnOp) {
	switch {
	case isArithmetic(v):
		w.emit("%s = %s%s", w.name(v), v.Op, w.name(v.X))
	case v.Op == token.MUL:
		w.load(v)
	case v.Op == token.NOT:
		w.host(machine.Not(w.define(v).Loc, w.operand(v.X).Loc))
	case v.Op == token.ARROW:
		value, ok := w.commaOK(v)
		w.host(machine.Select(w.register(intType), ok,
			[]machine.Case{{Channel: w.operand(v.X), Value: value.Loc}}, true))
	default:
		w.host(machine.Complex(w.define(v).Loc, v.Op, w.operand(v.X), nil))
	}
}

// commaOK returns the places for a value and its flag, which may go unused.
func (w *lowering) commaOK(v ssa.Value) (machine.Operand, machine.Loc) {
	results := w.results(v)
	if len(results) == 2 {
		return results[0], results[1].Loc
	}
	return results[0], w.register(reflect.TypeFor[bool]())
}
