package effects

import (
	"go/types"

	"golang.org/x/tools/go/ssa"
)

// An argument is a value that is passed, with the SSA value that it is, if any.
type argument struct {
	holder
	t      types.Type
	source ssa.Value
}

func (a *analysis) argument(v ssa.Value) argument { return argument{a.value(v), v.Type(), v} }

// made returns an argument of type t whose words all lead to one object.
func (a *analysis) made(t types.Type, from *object) argument {
	type key struct {
		t    types.Type
		from *object
	}
	h := holder{in: a.object(key{t, from})}
	a.fill(h, t, from)
	return argument{holder: h, t: t}
}

func (a *analysis) call(dst holder, instr ssa.CallInstruction) {
	c := instr.Common()
	if builtin, ok := c.Value.(*ssa.Builtin); ok {
		a.builtin(dst, instr, builtin.Name())
		return
	}
	var args []argument
	for _, arg := range c.Args {
		args = append(args, a.argument(arg))
	}
	if c.IsInvoke() {
		a.invoke(dst, c, args)
	} else {
		a.callValue(dst, a.targets(c.Value), c.Value.Type(), args)
	}
}

func (a *analysis) pass(dst holder, fn *ssa.Function, params []*ssa.Parameter, args []argument) {
	a.reach(fn)
	for i, param := range params {
		a.copy(holder{in: param}, args[i].holder, param.Type())
	}
	a.copy(dst, holder{in: results{fn}}, fn.Signature.Results())
}

// callValue calls whatever a function value of type t can be.
func (a *analysis) callValue(dst holder, targets []pointer, t types.Type, args []argument) {
	signature := t.Underlying().(*types.Signature)
	for _, p := range targets {
		switch {
		case p.function != nil && a.Current(p.function) == nil:
			a.callCompiled(dst, p.function.Object().(*types.Func), args)
		case p.function != nil:
			fn := a.Current(p.function)
			a.pass(dst, fn, fn.Params, args)
		case isNamed(t, fitValues) && p.object == foreign: // a fit's own, which only looks up a number
		default:
			require(p.object == shared)
			for _, f := range a.funcs {
				if types.Identical(f.signature, signature) {
					require(f.body != nil)
					a.pass(dst, f.body, a.enterShared(f.body), args)
				}
			}
		}
	}
}

func (a *analysis) invoke(dst holder, c *ssa.CallCommon, args []argument) {
	for _, p := range a.targets(c.Value) {
		if p.boxed != nil {
			a.callMethod(dst, argument{holder: holder{in: p.object}, t: p.boxed}, foreign, c.Method, args)
			continue
		}
		require(p.object == shared)
		for _, t := range a.boxed {
			if found, _, _ := a.Method(t, c.Method); found != nil {
				a.callMethod(dst, a.made(t, shared), shared, c.Method, args)
			}
		}
		for _, t := range a.compiled {
			if _, has := t.MethodByName(c.Method.Name()); has {
				require(isPlain(t) && ruleFor(nameOf(t, c.Method.Name())) == reads)
				a.lend(args)
				a.fill(dst, c.Signature().Results(), foreign)
			}
		}
	}
}

// callMethod calls a method of a value in an interface. A receiver that is only a part of that counts as leading to
// rest.
func (a *analysis) callMethod(dst holder, receiver argument, rest *object, method *types.Func, args []argument) {
	found, path, body := a.Method(receiver.t, method)
	if found == nil { // an assertion would not have let the value through
		return
	}
	expected := found.Signature().Recv().Type()
	require(!types.IsInterface(expected))
	if len(path) > 0 {
		receiver = a.made(expected, rest)
	} else if _, byValue := receiver.t.Underlying().(*types.Pointer); byValue && !isPointer(expected) {
		loaded := holder{in: a.object(receiver.holder)}
		a.load(loaded, a.holds[receiver.holder], 0, elem(receiver.t))
		receiver = argument{holder: loaded, t: elem(receiver.t)}
	}
	if args = append([]argument{receiver}, args...); body == nil {
		a.callCompiled(dst, found, args)
	} else {
		a.pass(dst, body, body.Params, args)
	}
}

func isPointer(t types.Type) bool {
	_, ok := t.Underlying().(*types.Pointer)
	return ok
}
