package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
)

// A slot is a place in the method list of a type declared at the prompt. Since
// go/types can neither remove nor replace a method, its object is overwritten.
// One that is not in use has a name that no script can spell.
type slot struct {
	object *types.Func
	name   string // "" until it is first taken
}

// genericSlots is how many methods and signatures a generic type can ever have.
// Its instances remember the length of its list, so that cannot grow.
const genericSlots = 200

// A method is a declaration on its way into a slot.
type method struct {
	decl *ast.FuncDecl
	name string
	slot *slot
}

func (p *Program) addSlot(t *types.Named) *slot {
	pkg := t.Obj().Pkg()
	signature := types.NewSignatureType(types.NewParam(token.NoPos, pkg, "", t), nil, nil, nil, nil, false)
	s := &slot{object: types.NewFunc(token.NoPos, pkg, "·"+strconv.Itoa(len(p.slots[t])), signature)}
	t.AddMethod(s.object)
	p.slots[t] = append(p.slots[t], s)
	return s
}

func (p *Program) reserveSlots(t *types.Named) {
	for range genericSlots {
		p.addSlot(t)
	}
}

func renamed(fn *types.Func, name string) *types.Func {
	return types.NewFunc(fn.Pos(), fn.Pkg(), name, fn.Signature())
}

// overwrite changes a slot's object until the plan is undone.
func (p *Program) overwrite(s *slot, with *types.Func) {
	old := *s.object
	*s.object = *with
	p.plan.undo = append(p.plan.undo, func() { *s.object = old })
}

// attach puts a method's signature in its type, so that bodies can be checked.
func (p *Program) attach(m *method, declared *types.Func) {
	if m.name == "_" {
		return
	}
	t := p.receiver(m, declared)
	for i, s := range p.slots[t] {
		if s.name == m.name && sameSignature(t, s.object, declared) {
			m.slot = s
		} else if s.object.Name() == m.name {
			alias := m.name + "·" + strconv.Itoa(i)
			p.plan.replaced = append(p.plan.replaced, replacement{FuncName(s.object), p.identity(s.object)})
			p.overwrite(s, renamed(s.object, alias))
			set(p.plan, p.retired, m.name, append(slices.Clip(p.retired[m.name]), alias))
		}
	}
	if m.slot == nil {
		m.slot = p.freeSlot(t, m)
		m.slot.name = m.name
		*m.slot.object = *renamed(declared, m.slot.object.Name()) // it keeps this signature for good
	}
	p.overwrite(m.slot, renamed(declared, m.name))
}

func (p *Program) receiver(m *method, declared *types.Func) *types.Named {
	pos, t := m.decl.Recv.List[0].Type.Pos(), receiverOf(declared)
	if t == nil || p.origins[t.Obj().Pkg()] != prompt {
		name := types.TypeString(declared.Signature().Recv().Type(), (*types.Package).Name)
		reject(pos, "cannot add a method to %s, which was not declared at the prompt; "+
			"declare a type of your own that embeds it, or write a function", name)
	}
	switch t = t.Origin(); u := t.Underlying().(type) {
	case *types.Pointer, *types.Interface:
		reject(pos, "invalid receiver type %s (pointer or interface type)", t.Obj().Name())
	case *types.Struct:
		for field := range u.Fields() {
			if field.Name() == m.name {
				reject(m.decl.Name.Pos(), "%s has a field named %s, so a method needs another name",
					t.Obj().Name(), m.name)
			}
		}
	}
	return t
}

func (p *Program) freeSlot(t *types.Named, m *method) *slot {
	if t.TypeParams() == nil {
		return p.addSlot(t)
	}
	i := slices.IndexFunc(p.slots[t], func(s *slot) bool { return s.name == "" })
	if i < 0 {
		reject(m.decl.Name.Pos(),
			"a generic type at the prompt can have %d methods, earlier signatures included; put %s in a source package",
			genericSlots, t.Obj().Name())
	}
	return p.slots[t][i]
}

// sameSignature also compares receivers, and ignores the names of type parameters.
func sameSignature(t *types.Named, a, b *types.Func) bool {
	byPointer := func(fn *types.Func) bool {
		_, ok := types.Unalias(fn.Signature().Recv().Type()).(*types.Pointer)
		return ok
	}
	comparable := func(fn *types.Func) types.Type {
		holder := types.NewNamed(types.NewTypeName(token.NoPos, fn.Pkg(), "holder", nil), types.NewStruct(nil, nil),
			[]*types.Func{fn})
		var params []*types.TypeParam
		for param := range t.TypeParams().TypeParams() {
			params = append(params,
				types.NewTypeParam(types.NewTypeName(token.NoPos, fn.Pkg(), "_", nil), param.Constraint()))
		}
		holder.SetTypeParams(params)
		return withParameters(holder, t.TypeParams()).Method(0).Type()
	}
	return byPointer(a) == byPointer(b) && types.Identical(comparable(a), comparable(b))
}

// giveBody makes a method's slot the object that u declares, and returns a lasting copy.
func (p *Program) giveBody(m *method, u *unit) *types.Func {
	if m.slot == nil {
		return nil
	}
	lasting := renamed(u.info.Defs[m.decl.Name].(*types.Func), m.name)
	p.overwrite(m.slot, lasting)
	u.info.Defs[m.decl.Name] = m.slot.object
	if p.definitions[m.slot.object] == nil {
		p.definitions[m.slot.object] = &Definition{First: lasting}
	}
	return lasting
}

// A Method is a method of some type, with the embedded fields that lead to its receiver.
type Method struct {
	Func *types.Func
	Path []int
}

// Methods finds a method in the method set of t: as it is now, and then with
// each signature that it had before. An exported name has no package.
func (p *Program) Methods(t types.Type, pkgPath, name string) (found []Method) {
	if _, isPointer := t.Underlying().(*types.Pointer); isPointer && t != t.Underlying() {
		return nil
	}
	pkg := types.NewPackage(pkgPath, "")
	for _, name := range append([]string{name}, p.retired[name]...) {
		obj, path, _ := types.LookupFieldOrMethod(t, false, pkg, name)
		if fn, ok := obj.(*types.Func); ok {
			found = append(found, Method{fn, path[:len(path)-1]})
		}
	}
	return found
}
