package ir

import "slices"

// removeVariables gives each Get the value of the Set that reaches it, with a phi wherever several do.
func (f *Func) removeVariables() {
	type place struct {
		block    *Block
		variable int64
	}
	atEnd, atStart := map[place]*Value{}, map[place]*Value{}
	var unset []*Value // Gets with no Set before them in their block
	for _, b := range f.Blocks {
		b.Values = slices.DeleteFunc(b.Values, func(v *Value) bool {
			if v.Op == Set {
				atEnd[place{b, v.Int}] = v.Args[0]
			} else if v.Op == Get {
				if v.replacement = atEnd[place{b, v.Int}]; v.replacement == nil {
					unset = append(unset, v)
				}
			}
			return v.Op == Set || v.Op == Get
		})
	}
	var entering func(at place) *Value
	leaving := func(at place) *Value {
		if v := atEnd[at]; v != nil {
			return v
		}
		return entering(at)
	}
	entering = func(at place) *Value {
		switch b, kind := at.block, f.variables[at.variable]; {
		case atStart[at] != nil:
		case len(b.Preds) == 0:
			atStart[at] = f.Const(kind, 0)
		case len(b.Preds) == 1:
			atStart[at] = leaving(place{b.Preds[0], at.variable})
		default:
			phi := f.newValue(Phi, kind)
			phi.Block, b.Phis, atStart[at] = b, append(b.Phis, phi), phi
			for _, pred := range b.Preds {
				phi.Args = append(phi.Args, leaving(place{pred, at.variable}))
			}
		}
		return atStart[at]
	}
	for _, get := range unset {
		get.replacement = entering(place{get.Block, get.Int})
	}
}

// removeNeedlessPhis replaces each phi that can have only one value.
func (f *Func) removeNeedlessPhis() {
	for changed := true; changed; {
		changed = false
		for _, b := range f.Blocks {
			b.Phis = slices.DeleteFunc(b.Phis, func(phi *Value) bool {
				var only *Value
				phi.resolveArgs()
				for _, arg := range phi.Args {
					if arg != phi && only != nil && arg != only {
						return false
					} else if arg != phi {
						only = arg
					}
				}
				phi.replacement, changed = only, true
				return true
			})
		}
	}
	f.Resolve()
}

// A usage is what a function does with one object.
type usage struct {
	escapes bool // its address may be kept
	whole   bool // it is indexed, or lent to a call, so it needs real memory
	parts   map[int64]Kind
}

// objectOf returns the New that p points into, or nil.
func objectOf(p *Value) *Value {
	for p.Op == Address {
		p = p.Args[0]
	}
	if p.Op == New {
		return p
	}
	return nil
}

func (f *Func) usages() map[*Value]*usage {
	all := map[*Value]*usage{}
	for v := range f.All {
		if v.Op == New {
			all[v] = &usage{parts: map[int64]Kind{}}
		}
	}
	for v := range f.All {
		for i, arg := range v.Args {
			switch u := all[objectOf(arg)]; {
			case u == nil:
			case v.Borrows || v.Op == Address:
				u.whole = true
			case v.Op != Load && v.Op != Store || i > 0:
				u.escapes = true
			default:
				kind, known := u.parts[v.Int]
				_, index := v.Addressing()
				u.whole, u.parts[v.Int] = u.whole || index != nil || known && kind != v.Kind, v.Kind
			}
		}
	}
	return all
}

// dissolveObjects turns each object that is only read and written at fixed offsets into variables, and marks as
// local the others whose addresses go nowhere. It reports whether it made any variables.
func (f *Func) dissolveObjects() bool {
	type part struct {
		object *Value
		offset int64
	}
	usages, variables, offsets := f.usages(), map[part]Variable{}, map[*Value][]int64{}
	for v := range f.All {
		switch u := usages[v]; {
		case u == nil || u.escapes:
		case u.whole:
			v.Object.Local = true
		default:
			offsets[v] = make([]int64, 0, len(u.parts))
			for offset := range u.parts {
				offsets[v] = append(offsets[v], offset)
			}
			slices.Sort(offsets[v]) // the same code every time
			for _, offset := range offsets[v] {
				variables[part{v, offset}] = f.Variable(u.parts[offset])
			}
		}
	}
	if len(offsets) == 0 {
		return false
	}
	b := Builder{Func: f}
	for _, block := range f.Blocks {
		b.Rewrite(block, func(v *Value) *Value {
			switch {
			case offsets[v] != nil:
				for _, offset := range offsets[v] {
					x := variables[part{v, offset}]
					b.Set(x, f.Const(f.variables[x], 0))
				}
				return f.Const(Pointer, 0)
			case v.Op == Load && offsets[v.Args[0]] != nil:
				v.Op, v.Int, v.Args = Get, int64(variables[part{v.Args[0], v.Int}]), nil
			case v.Op == Store && offsets[v.Args[0]] != nil:
				v.Op, v.Int, v.Args = Set, int64(variables[part{v.Args[0], v.Int}]), v.Args[1:]
			}
			return nil
		})
	}
	return true
}
