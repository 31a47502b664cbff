package machine

import "unsafe"

// A Call is a call site. With no Callee, it calls the function value at Func.
type Call struct {
	Callee    Callee
	Func      Loc
	Signature *Signature // of Func
	Args      []Operand
	Results   []Operand // a deferred call's have only their types
}

func (c *Call) target(f *Frame) Callee {
	if c.Callee != nil {
		return c.Callee
	}
	return c.Signature.callee(*at[unsafe.Pointer](c.Func, f))
}

// Op makes the call.
func (c Call) Op() Op {
	if native, ok := c.Callee.(*Native); ok {
		if op := native.inline(c.Args, c.Results); op != nil {
			return op
		}
	}
	split, total := len(c.Args), len(c.Args)+len(c.Results)
	return func(f *Frame) {
		if len(f.scratch) < total {
			f.scratch = make([]unsafe.Pointer, total)
		}
		args, results := f.scratch[:split:split], f.scratch[split:total]
		for i := range args {
			args[i] = c.Args[i].at(f)
		}
		for i := range results {
			results[i] = c.Results[i].at(f)
		}
		c.target(f).Call(f, args, results)
	}
}

// A pending call has been evaluated by a go or defer statement, but not made.
type pending struct {
	callee        Callee
	args, results []unsafe.Pointer
}

func (c *Call) postpone(f *Frame) pending {
	p := pending{callee: c.target(f)}
	for _, arg := range c.Args {
		p.args = append(p.args, arg.Type.clone(arg.at(f)))
	}
	for _, result := range c.Results {
		p.results = append(p.results, result.Type.New())
	}
	if invoke, ok := p.callee.(Invoke); ok {
		p.callee, p.args[0] = invoke.dispatch(p.args[0])
	}
	return p
}

func (p pending) run(caller *Frame) { p.callee.Call(caller, p.args, p.results) }
