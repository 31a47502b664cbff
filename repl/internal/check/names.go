package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
)

const (
	labPath    = "cogpad/stdlib/lab"
	promptPath = "cogpad/prompt"
	show       = "·show"
	showOrFail = "·showOrFail"
)

// labNames are in scope unqualified.
var labNames = []string{"Check", "Must", "Param", "Record", "Save", "Show"}

// Lookup returns what a name means at the prompt, or nil. It leaves out Go's universe.
func (p *Program) Lookup(name string) types.Object {
	if obj := p.names[name]; obj != nil {
		return obj
	}
	return p.Predeclared(name)
}

// Predeclared returns what a name means in a new session, or nil.
func (p *Program) Predeclared(name string) types.Object {
	if obj := p.prelude[name]; obj != nil {
		return obj
	}
	named := func(name string) *listed { return p.findListed(func(l *listed) bool { return l.Name == name }) }
	var obj types.Object
	switch {
	case name == "ctx":
		context, _ := p.importListed("context")
		obj = types.NewVar(token.NoPos, types.NewPackage(promptPath, "prompt"), name,
			context.Scope().Lookup("Context").Type())
		p.provide(obj)
	case name == show, name == showOrFail:
		values := types.NewParam(token.NoPos, nil, "", types.NewSlice(types.Universe.Lookup("any").Type()))
		obj = types.NewFunc(token.NoPos, types.NewPackage(promptPath, "prompt"), name,
			types.NewSignatureType(nil, nil, nil, types.NewTuple(values), nil, true))
		p.provide(obj)
	case slices.Contains(labNames, name):
		lab, _ := p.importListed(labPath)
		obj = lab.Scope().Lookup(name)
	case named(name) != nil:
		obj = types.NewPkgName(token.NoPos, nil, name, p.read(named(name)))
	default:
		return nil
	}
	p.prelude[name] = obj
	return obj
}

// provide makes obj the one member of its package, whose code the library supplies.
func (p *Program) provide(obj types.Object) {
	obj.Pkg().Scope().Insert(obj)
	p.ssa.CreatePackage(obj.Pkg(), nil, nil, false)
}

// Declared returns what entries have declared or imported, by name.
func (p *Program) Declared() []types.Object {
	return slices.SortedFunc(maps.Values(p.names), func(a, b types.Object) int {
		return strings.Compare(a.Name(), b.Name())
	})
}

// Visible returns every name that an entry can use, in no order.
func (p *Program) Visible() []string {
	declared := slices.Collect(maps.Keys(p.names))
	return slices.Concat([]string{"ctx"}, labNames, types.Universe.Names(), declared, p.Packages())
}

// Packages returns the names of the listed packages.
func (p *Program) Packages() (names []string) {
	for _, l := range p.listed {
		names = append(names, l.Name)
	}
	return names
}

// Evaluate returns the type of an expression, or the type that it names.
func (p *Program) Evaluate(source Source) (result types.TypeAndValue, problem *Problem) {
	problem = attempt(func() {
		items := p.parseEntry(source)
		if len(items) != 1 || !isExpression(items[0]) {
			reject(token.NoPos, "expected one expression")
		}
		expr := items[0].(*ast.ExprStmt).X
		pkg, info := types.NewPackage("main", "main"), newInfo()
		p.offerNames(pkg, expr, nil)
		if err, failed := types.CheckExpr(p.fset, pkg, token.NoPos, expr, info).(types.Error); failed {
			holder := &ast.File{
				Name: ast.NewIdent("main"), Decls: []ast.Decl{statementsFunc([]ast.Stmt{items[0].(ast.Stmt)})},
			}
			panic(&Problem{Pos: err.Pos, Message: err.Msg, Files: []*ast.File{holder}, Info: info})
		}
		result = info.Types[expr]
	})
	return result, problem
}

// SelectedType returns the type of x in the x._ whose blank is at an offset of an
// entry, or nil. The entry may be full of type errors, and declares nothing.
func (p *Program) SelectedType(source Source, blank int) (selected types.Type) {
	attempt(func() {
		items := p.parseEntry(source)
		decls := slices.DeleteFunc(ofType[ast.Decl](items), func(decl ast.Decl) bool { return isImport(decl) })
		for _, fn := range ofType[*ast.FuncDecl](items) {
			if fn.Recv != nil {
				fn.Name.Name = "_"
			}
		}
		if stmts := ofType[ast.Stmt](items); len(stmts) > 0 {
			decls = append(decls, statementsFunc(stmts))
		}
		u := p.promptUnit(decls...)
		defer delete(p.origins, u.pkg)
		u.tolerate = func(types.Error) bool { return true }
		p.check(u)
		for n := range ast.Preorder(u.files[0]) {
			if selector, ok := n.(*ast.SelectorExpr); ok &&
				p.fset.Position(selector.Sel.Pos()).Offset == len(statementsPrefix)+blank {
				selected = u.info.TypeOf(selector.X)
			}
		}
	})
	return selected
}

func isExpression(n ast.Node) bool {
	_, ok := n.(*ast.ExprStmt)
	return ok
}
