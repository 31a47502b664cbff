package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"strconv"

	"golang.org/x/tools/go/ssa"
)

// A Definition is a function or method, whichever body it has. Declaring it again
// with the same signature keeps the Definition.
type Definition struct{ First *types.Func }

// A body is one declaration at the prompt.
type body struct {
	function *ssa.Function
	object   *types.Func // by which other code refers to it
}

// Definition returns the definition of any of the script's functions and methods.
func (p *Program) Definition(fn *types.Func) *Definition {
	fn = fn.Origin()
	if p.definitions[fn] == nil {
		p.definitions[fn] = &Definition{First: fn}
	}
	return p.definitions[fn]
}

// Instance returns the code of one body, for the given type arguments if it is generic.
// It panics with a *Problem if they no longer fit.
func (p *Program) Instance(fn *types.Func, args []types.Type) *ssa.Function {
	b, ok := p.bodies[fn]
	if !ok {
		b = body{p.ssa.FuncValue(fn), fn}
	}
	if len(args) == 0 {
		return b.function
	}
	if b.object != fn { // a slot, which may have been given a later body
		now := *b.object
		*b.object = *renamed(fn, now.Name())
		defer func() { *b.object = now }()
	}

	// Package ssa instantiates only what some code mentions, so we write that code.
	spec := &ast.ValueSpec{Names: []*ast.Ident{ast.NewIdent("·instance")}}
	code := &ast.File{
		Name: ast.NewIdent("main"), Decls: []ast.Decl{&ast.GenDecl{Tok: token.VAR, Specs: []ast.Spec{spec}}},
	}
	u := p.newUnit(fn.Pkg().Path(), "main", file, code)
	mention := func(t types.Type) ast.Expr {
		name := "·" + strconv.Itoa(u.pkg.Scope().Len())
		u.pkg.Scope().Insert(types.NewTypeName(token.NoPos, nil, name, t))
		return ast.NewIdent(name)
	}
	if named := receiverOf(fn); named == nil {
		instance := &ast.IndexListExpr{X: ast.NewIdent(fn.Name())}
		for _, arg := range args {
			instance.Indices = append(instance.Indices, mention(arg))
		}
		u.pkg.Scope().Insert(fn)
		spec.Values = []ast.Expr{instance}
	} else {
		receiver, _ := types.Instantiate(nil, named.Origin(), args, false)
		spec.Values = []ast.Expr{&ast.SelectorExpr{
			X: mention(types.NewPointer(receiver)), Sel: ast.NewIdent(b.object.Name()),
		}}
	}
	p.check(u)
	return mentioned(p.build(u).Func("init"))
}

// mentioned finds the one instance of a generic function that fn refers to, perhaps through a thunk.
func mentioned(fn *ssa.Function) *ssa.Function {
	for _, block := range fn.Blocks {
		for _, instr := range block.Instrs {
			for _, operand := range instr.Operands(nil) {
				if other, ok := (*operand).(*ssa.Function); ok && other.Origin() != nil {
					return other
				} else if ok {
					return mentioned(other)
				}
			}
		}
	}
	return nil
}
