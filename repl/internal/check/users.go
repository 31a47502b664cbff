package check

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// A user is a function, as long as it is the latest of its name.
type user struct{ name string }

// A replacement is a name that now means something else than old.
type replacement struct {
	name string
	old  types.Object
}

// identity is the same for all the bodies of one definition.
func (p *Program) identity(obj types.Object) types.Object {
	switch obj := obj.(type) {
	case *types.Func:
		if d := p.definitions[obj.Origin()]; d != nil {
			return d.First
		}
	case *types.PkgName:
		return p.Lookup(obj.Name())
	}
	return obj
}

// bind gives a name its meaning from now on.
func (p *Program) bind(obj types.Object) {
	name := obj.Name()
	if old := p.names[name]; old != nil && !p.sameMeaning(old, obj) {
		p.plan.replaced = append(p.plan.replaced, replacement{name, p.identity(old)})
	}
	set(p.plan, p.names, name, obj)
	set(p.plan, p.latest, name, nil)
}

func (p *Program) sameMeaning(old, obj types.Object) bool {
	a, isConstant := old.(*types.Const)
	if b, ok := obj.(*types.Const); ok && isConstant {
		return types.Identical(a.Type(), b.Type()) && a.Val().ExactString() == b.Val().ExactString()
	}
	_, isPackage := obj.(*types.PkgName)
	return !isPackage && p.identity(old) == p.identity(obj)
}

// noteUses records the session's names that the function called name uses.
func (p *Program) noteUses(name string, code ast.Node, info *types.Info) {
	u := &user{name}
	set(p.plan, p.latest, name, u)
	for n := range ast.Preorder(code) {
		id, _ := n.(*ast.Ident)
		obj := info.Uses[id]
		if obj == nil || p.origins[obj.Pkg()] != prompt {
			continue
		}
		key := p.identity(obj)
		if users := p.users[key]; len(users) == 0 || users[len(users)-1] != u {
			p.users[key] = append(users, u)
		}
	}
}

// notices name the functions that the entry has left with an old meaning.
func (p *Program) notices() (notices []string) {
	for _, r := range p.plan.replaced {
		var names []string
		for _, u := range p.users[r.old] {
			if p.latest[u.name] == u {
				names = append(names, u.name)
			}
		}
		if len(names) == 1 {
			notices = append(notices, names[0]+" still uses the old "+r.name+"; declare it again to use the new one")
		} else if len(names) > 1 {
			notices = append(notices,
				enumerate(names)+" still use the old "+r.name+"; declare them again to use the new one")
		}
	}
	return notices
}

// enumerate lists some names in order, and counts those that are too many.
func enumerate(names []string) string {
	const most = 8
	if slices.Sort(names); len(names) > most {
		names = append(names[:most], fmt.Sprintf("%d more", len(names)-most))
	}
	last := len(names) - 1
	if last == 0 {
		return names[0]
	}
	return strings.Join(names[:last], ", ") + " and " + names[last]
}
