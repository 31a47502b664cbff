package translate

import (
	"go/token"
	"go/types"
	"math"
	"slices"

	"golang.org/x/tools/go/ssa"

	"cogpad/repl/internal/machine"
	"cogpad/repl/internal/native"
	"cogpad/repl/internal/native/ir"
)

func is(t types.Type, info types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&info != 0
}

var (
	operators = map[token.Token]ir.Op{
		token.ADD: ir.Add, token.SUB: ir.Sub, token.MUL: ir.Mul, token.QUO: ir.Div, token.REM: ir.Rem,
		token.AND: ir.And, token.OR: ir.Or, token.XOR: ir.Xor,
	}
	conditions = map[token.Token][2]ir.Cond{ // signed, and unsigned
		token.EQL: {ir.Equal, ir.Equal}, token.NEQ: {ir.NotEqual, ir.NotEqual},
		token.LSS: {ir.Less, ir.Below}, token.LEQ: {ir.LessEqual, ir.BelowEqual},
		token.GTR: {ir.Greater, ir.Above}, token.GEQ: {ir.GreaterEqual, ir.AboveEqual},
	}
)

func condition(op token.Token, t types.Type) ir.Cond {
	if is(t, types.IsUnsigned) {
		return conditions[op][1]
	}
	return conditions[op][0]
}

// wrapped makes an integer what a register should hold for its kind.
func (t *translator) wrapped(kind ir.Kind, x *ir.Value) *ir.Value {
	if kind.IsNarrow() {
		return t.Emit(ir.Extend, kind, x)
	}
	return x
}

func (a *activation) binary(v *ssa.BinOp) bool {
	t, x, y := v.X.Type(), a.value(v.X), a.value(v.Y)
	_, compares := conditions[v.Op]
	switch both := slices.Concat(x, y); {
	case is(t, types.IsString) && (v.Op == token.EQL || v.Op == token.NEQ):
		a.define(v, value{a.Compare(a.sameText(x, y), conditions[v.Op][0], a.Int(1))})
	case is(t, types.IsString) && compares:
		a.define(v, callHelper(a.translator, machine.StringComparisons[v.Op], both, ir.Uint8))
	case is(t, types.IsString):
		a.define(v, callHelper(a.translator, machine.JoinStrings, both, ir.Pointer, ir.Int64))
	case compares && is(t, types.IsInteger|types.IsFloat):
		a.define(v, value{a.Compare(x[0], condition(v.Op, t), y[0])})
	case compares:
		return a.equality(v, x, y)
	case is(t, types.IsFloat):
		a.define(v, value{a.Binary(operators[v.Op], x[0], y[0])})
	case is(t, types.IsInteger):
		a.define(v, value{a.integer(v, x[0], y[0])})
	case v.Op == token.ADD || v.Op == token.SUB:
		a.define(v, value{a.Binary(operators[v.Op], x[0], y[0]), a.Binary(operators[v.Op], x[1], y[1])})
	case x[0].Kind == ir.Float32:
		a.define(v, callHelper(a.translator, machine.ComplexOperator[complex64](v.Op), both, ir.Float32, ir.Float32))
	default:
		a.define(v, callHelper(a.translator, machine.ComplexOperator[complex128](v.Op), both, ir.Float64, ir.Float64))
	}
	return true
}

func (a *activation) integer(v *ssa.BinOp, x, y *ir.Value) *ir.Value {
	kind, op, unsigned, bits := a.shape(v).kind(), operators[v.Op], is(v.Type(), types.IsUnsigned), a.Int(64)
	if (v.Op == token.SHL || v.Op == token.SHR) && !is(v.Y.Type(), types.IsUnsigned) {
		a.Check(y, ir.GreaterEqual, a.Int(0), machine.FailShift)
	}
	switch {
	case v.Op == token.SHL:
		return a.wrapped(kind, a.Select(y, ir.Below, bits, a.Binary(ir.Shl, x, y), a.Int(0)))
	case v.Op == token.SHR && unsigned:
		return a.Select(y, ir.Below, bits, a.Binary(ir.Shr, x, y), a.Int(0))
	case v.Op == token.SHR:
		return a.Binary(ir.Sar, x, a.Select(y, ir.Below, bits, y, a.Int(63)))
	case v.Op == token.AND_NOT:
		return a.Binary(ir.And, x, a.Binary(ir.Xor, y, a.Int(-1)))
	case op == ir.And || op == ir.Or || op == ir.Xor:
		return a.Binary(op, x, y)
	case op == ir.Div || op == ir.Rem:
		if a.Check(y, ir.NotEqual, a.Int(0), machine.FailDivisor); unsigned && !kind.IsNarrow() {
			op += ir.UDiv - ir.Div
		}
	}
	return a.wrapped(kind, a.Binary(op, x, y))
}

// sameText compares strings without calling Go, where their lengths, addresses or first bytes decide.
func (t *translator) sameText(x, y value) *ir.Value {
	done, same, differ, read := t.junction(intShape), t.NewBlock(), t.NewBlock(), t.ColdBlock()
	t.Require(x[1], ir.Equal, y[1], differ)
	t.Require(x[0], ir.NotEqual, y[0], same)
	t.Require(x[1], ir.NotEqual, t.Int(0), same)
	t.Branch(t.Load(ir.Uint8, x[0], 0), ir.Equal, t.Load(ir.Uint8, y[0], 0), read, differ)
	for result, block := range []*ir.Block{differ, same} {
		t.Block = block
		done.reach(value{t.Int(int64(result))})
	}
	t.Block = read
	done.reach(callHelper(t, machine.StringComparisons[token.EQL], slices.Concat(x, y), ir.Uint8))
	return done.enter()[0][0]
}

func isNil(v ssa.Value) bool {
	c, ok := v.(*ssa.Const)
	return ok && c.Value == nil
}

// comparesByParts reports whether two values of type t are equal exactly when all their parts are.
func comparesByParts(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Info()&types.IsString == 0
	case *types.Array:
		return comparesByParts(t.Elem())
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(t.Fields()), func(field *types.Var) bool {
			return field.Name() == "_" || !comparesByParts(field.Type())
		})
	case *types.Pointer, *types.Chan:
		return true
	}
	return false
}

func (a *activation) equality(v *ssa.BinOp, x, y value) bool {
	switch t := v.X.Type(); t.Underlying().(type) {
	case *types.Interface, *types.Slice, *types.Map, *types.Signature:
		if !isNil(v.X) && !isNil(v.Y) {
			return false
		}
		x = x[:1]
	default:
		if a.shape(v.X).large || !comparesByParts(t) || len(x) == 0 {
			return false
		}
	}
	cond, join := conditions[v.Op][0], map[token.Token]ir.Op{token.EQL: ir.And, token.NEQ: ir.Or}[v.Op]
	result := a.Compare(x[0], cond, y[0])
	for i := 1; i < len(x); i++ {
		result = a.Binary(join, result, a.Compare(x[i], cond, y[i]))
	}
	a.define(v, value{result})
	return true
}

func (a *activation) unary(v *ssa.UnOp) bool {
	switch x := a.value(v.X); {
	case v.Op == token.ARROW:
		return false
	case v.Op == token.MUL:
		a.dereference(v, x[0])
	case v.Op == token.NOT:
		a.define(v, value{a.Compare(x[0], ir.Equal, a.Int(0))})
	case v.Op == token.XOR:
		a.define(v, value{a.wrapped(a.shape(v).kind(), a.Binary(ir.Xor, x[0], a.Int(-1)))})
	case is(v.Type(), types.IsInteger):
		a.define(v, value{a.wrapped(a.shape(v).kind(), a.Binary(ir.Sub, a.Int(0), x[0]))})
	default:
		negated := make(value, len(x))
		for i, part := range x {
			negated[i] = a.Emit(ir.Neg, part.Kind, part)
		}
		a.define(v, negated)
	}
	return true
}

// convert leaves to the interpreter a float that does not fit its integer, whose result differs between processors.
func (a *activation) convert(v *ssa.Convert) bool {
	const number = types.IsInteger | types.IsFloat
	if !is(v.X.Type(), number) || !is(v.Type(), number) {
		return false
	}
	x, from, to := a.word(v.X), a.shape(v.X).kind(), a.shape(v).kind()
	switch {
	case from == to:
		a.define(v, value{x})
	case !from.IsFloat() && !to.IsFloat():
		a.define(v, value{a.wrapped(to, x)})
	case from == ir.Int64 && is(v.X.Type(), types.IsUnsigned):
		a.define(v, value{a.fromUnsigned(to, x)})
	case to.IsFloat() || to == ir.Int64 && !is(v.Type(), types.IsUnsigned):
		a.define(v, value{a.Emit(ir.Convert, to, x)})
	default:
		a.usually(v, func(done *junction, errand *ir.Block) {
			n := a.Emit(ir.Convert, ir.Int64, x)
			if to.IsNarrow() {
				a.Require(a.wrapped(to, n), ir.Equal, n, errand)
			} else {
				a.Require(n, ir.Below, a.Int(math.MaxInt64), errand)
			}
			done.reach(value{n})
		})
	}
	return true
}

// fromUnsigned halves a number that would count as negative, keeping its last bit so that it is rounded alike.
func (a *activation) fromUnsigned(to ir.Kind, x *ir.Value) *ir.Value {
	result, huge, one := a.Variable(to), a.NewBlock(), a.Int(1)
	a.Require(x, ir.GreaterEqual, a.Int(0), huge)
	a.Set(result, a.Emit(ir.Convert, to, x))
	a.Rejoin(huge, func() {
		half := a.Emit(ir.Convert, to, a.Binary(ir.Or, a.Binary(ir.Shr, x, one), a.Binary(ir.And, x, one)))
		a.Set(result, a.Binary(ir.Add, half, half))
	})
	return a.Get(result)
}

// extreme is min or max of numbers.
func (a *activation) extreme(v *ssa.Call, largest bool) {
	op, keeps := ir.Min, token.LSS
	if largest {
		op, keeps = ir.Max, token.GTR
	}
	best := a.word(v.Call.Args[0])
	for _, arg := range v.Call.Args[1:] {
		if x := a.word(arg); x.Kind.IsFloat() {
			best = a.Binary(op, best, x)
		} else {
			best = a.Select(best, condition(keeps, v.Type()), x, best, x)
		}
	}
	a.define(v, value{best})
}

// intrinsic returns the result of a compiled function that is one instruction, or else nil.
func (a *activation) intrinsic(name string, args []value) *ir.Value {
	in, ok := map[string]struct {
		op   ir.Op
		kind ir.Kind
	}{
		"math.Sqrt": {ir.Sqrt, ir.Float64}, "math.Abs": {ir.Abs, ir.Float64},
		"math.Floor": {ir.Floor, ir.Float64}, "math.Ceil": {ir.Ceil, ir.Float64}, "math.Trunc": {ir.Trunc, ir.Float64},
		"math.Float64bits": {ir.Bits, ir.Int64}, "math.Float64frombits": {ir.Bits, ir.Float64},
		"math.Float32bits": {ir.Bits, ir.Int64}, "math.Float32frombits": {ir.Bits, ir.Float32},
	}[name]
	switch {
	case name == "math.IsNaN":
		return a.Compare(args[0][0], ir.NotEqual, args[0][0])
	case !ok || ir.Floor <= in.op && in.op <= ir.Trunc && !native.Processor().Rounds:
		return nil
	}
	return a.Emit(in.op, in.kind, args[0][0])
}
