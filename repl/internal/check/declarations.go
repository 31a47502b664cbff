package check

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// typesAndConstants declares both. A type whose definition is unchanged stays as it was.
func (p *Program) typesAndConstants(decls []*ast.GenDecl) {
	if len(decls) == 0 {
		return
	}
	var all []ast.Decl
	var unchanged []*ast.TypeSpec
	for _, decl := range decls {
		all = append(all, decl)
		for _, spec := range decl.Specs {
			if spec, ok := spec.(*ast.TypeSpec); ok && !spec.Assign.IsValid() && p.definedType(spec.Name.Name) != nil {
				unchanged = append(unchanged, spec)
			}
		}
	}
	// Suppose that they are all unchanged, and drop those that prove not to be.
	var u *unit
	for u == nil {
		supposed := len(unchanged)
		problem := attempt(func() { u = p.checkBeside(all, unchanged) })
		if problem != nil && supposed == 0 {
			panic(problem)
		}
		unchanged = slices.DeleteFunc(unchanged, func(spec *ast.TypeSpec) bool {
			return problem != nil ||
				!sameDefinition(p.definedType(spec.Name.Name), u.info.Defs[spec.Name].Type().(*types.Named))
		})
		if len(unchanged) < supposed {
			u = nil
		}
	}
	p.inspect(u, nil)
	p.build(u)
	for _, decl := range decls {
		for _, name := range namesOf(decl) {
			obj := u.info.Defs[name]
			if obj.Name() != name.Name {
				continue
			}
			if named, ok := obj.Type().(*types.Named); ok && named.Obj() == obj && named.TypeParams() != nil {
				p.reserveSlots(named)
			}
			p.bind(obj)
		}
	}
}

// definedType returns the type that the prompt has defined under name, or nil.
func (p *Program) definedType(name string) *types.Named {
	if obj, ok := p.names[name].(*types.TypeName); ok && !obj.IsAlias() && p.origins[obj.Pkg()] == prompt {
		return obj.Type().(*types.Named)
	}
	return nil
}

// checkBeside checks decls while the names of the given types keep their old meanings.
func (p *Program) checkBeside(decls []ast.Decl, old []*ast.TypeSpec) *unit {
	for _, spec := range old {
		spec.Name.Name += "·"
		defer func() { spec.Name.Name = strings.TrimSuffix(spec.Name.Name, "·") }()
	}
	u := p.promptUnit(decls...)
	p.check(u)
	return u
}

func sameDefinition(old, again *types.Named) bool {
	params := old.TypeParams()
	if params.Len() != again.TypeParams().Len() {
		return false
	}
	for i := range params.Len() {
		before, after := params.At(i).Constraint(), again.TypeParams().At(i).Constraint()
		if before.Underlying().String() != after.Underlying().String() {
			return false
		}
	}
	return types.Identical(old.Underlying(), withParameters(again, params).Underlying())
}

// withParameters instantiates t, if it is generic, with another type's parameters.
func withParameters(t *types.Named, params *types.TypeParamList) *types.Named {
	if params.Len() == 0 {
		return t
	}
	var args []types.Type
	for param := range params.TypeParams() {
		args = append(args, param)
	}
	instance, _ := types.Instantiate(nil, t, args, false) // it fails only if asked to validate
	return instance.(*types.Named)
}

// functions declares functions and methods, which may call each other.
func (p *Program) functions(decls []*ast.FuncDecl) {
	if len(decls) == 0 {
		return
	}
	var methods []*method
	for _, decl := range decls {
		if decl.Recv != nil {
			methods = append(methods, &method{decl: decl, name: decl.Name.Name})
		} else if decl.Name.Name == "init" {
			reject(decl.Name.Pos(), "func init runs only in a package; at the prompt, enter its statements themselves")
		}
	}
	if len(methods) > 0 {
		signatures := p.checkFunctions(decls, methods, true)
		for _, m := range methods {
			p.attach(m, signatures.info.Defs[m.decl.Name].(*types.Func))
		}
	}
	u := p.checkFunctions(decls, methods, false)
	bodies := map[*ast.FuncDecl]*types.Func{}
	for _, m := range methods {
		bodies[m.decl] = p.giveBody(m, u)
	}
	p.inspect(u, nil)
	p.build(u)

	for _, decl := range decls {
		obj := u.info.Defs[decl.Name].(*types.Func)
		if decl.Name.Name == "_" {
			continue
		}
		if decl.Recv == nil {
			bodies[decl] = obj
			p.definitions[obj] = &Definition{First: obj}
			if old, ok := p.names[obj.Name()].(*types.Func); ok && p.IsReplaceable(old) &&
				types.Identical(old.Type(), obj.Type()) {
				p.definitions[obj] = p.definitions[old]
			}
			p.bind(obj)
		}
		fn := p.ssa.FuncValue(obj)
		p.bodies[bodies[decl]] = body{fn, obj}
		p.plan.declare(fn)
		p.plan.Steps = append(p.plan.Steps, Step{Definition: p.definitions[obj], Body: bodies[decl]})
	}
	for _, decl := range decls {
		fn := u.info.Defs[decl.Name].(*types.Func)
		if p.noteUses(FuncName(fn), decl, u.info); p.definitions[fn] != nil {
			p.noteDealings(fn, decl, u.info)
		}
	}
}

// checkFunctions checks methods under a blank name, because their types belong to other units.
func (p *Program) checkFunctions(decls []*ast.FuncDecl, methods []*method, signaturesOnly bool) *unit {
	for _, m := range methods {
		m.decl.Name.Name = "_"
		defer func() { m.decl.Name.Name = m.name }()
	}
	var all []ast.Decl
	for _, decl := range decls {
		all = append(all, decl)
	}
	u := p.promptUnit(all...)
	u.signaturesOnly = signaturesOnly
	u.tolerate = func(err types.Error) bool {
		return strings.HasPrefix(err.Msg, "cannot define new methods on non-local type") ||
			strings.HasSuffix(err.Msg, "func main must have no arguments and no return values")
	}
	p.check(u)
	return u
}
