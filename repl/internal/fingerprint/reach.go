package fingerprint

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
)

// A Graph says which of a session's names lead to which others: a function to those in its body, a type to those in
// its methods, and a variable to those in the code that it may hold. An entry can change only what it reaches.
type Graph struct {
	leadsTo map[string]map[string]bool
	entry   map[string]bool // the names that the latest entry's statements mention
}

// capturedState stands for all the variables of functions that closures assign to, which no fingerprint sees.
const capturedState = "·captured"

// Begin starts a new entry.
func (g *Graph) Begin() { g.entry = map[string]bool{} }

// Code is a piece of an entry, with its types.
type Code struct {
	File       *ast.File
	Info       *types.Info
	Statements []ast.Stmt                     // if the piece is statements, and not declarations
	Lookup     func(name string) types.Object // what a name meant before the piece
}

// Add takes in a piece of the latest entry.
func (g *Graph) Add(code Code) {
	if g.leadsTo == nil {
		g.leadsTo = map[string]map[string]bool{}
	}
	if code.Statements != nil {
		g.addStatements(code)
		return
	}
	for _, decl := range code.File.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Recv == nil {
				g.leadsTo[decl.Name.Name] = code.mentions(decl)
				continue
			}
			for receiver := range code.mentions(decl.Recv) {
				g.link(receiver, code.mentions(decl))
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				if spec, ok := spec.(*ast.TypeSpec); ok {
					g.link(spec.Name.Name, code.mentions(spec))
				}
			}
		}
	}
}

func (g *Graph) link(from string, to map[string]bool) {
	if g.leadsTo[from] == nil {
		g.leadsTo[from] = map[string]bool{}
	}
	maps.Copy(g.leadsTo[from], to)
}

func (g *Graph) addStatements(code Code) {
	for _, stmt := range code.Statements {
		maps.Copy(g.entry, code.mentions(stmt))
		assignment, ok := stmt.(*ast.AssignStmt)
		if !ok || len(assignment.Lhs) != len(assignment.Rhs) {
			g.addAssignments(code, stmt)
			continue
		}
		for i := range assignment.Lhs {
			g.addAssignments(code, &ast.AssignStmt{Lhs: assignment.Lhs[i : i+1], Rhs: assignment.Rhs[i : i+1]})
		}
	}
}

// addAssignments supposes that each variable which stmt assigns to may hold any of the code that it mentions.
func (g *Graph) addAssignments(code Code, stmt ast.Stmt) {
	held, assigned := map[string]bool{}, map[string]bool{}
	for n := range ast.Preorder(stmt) {
		switch n := n.(type) {
		case *ast.FuncLit:
			maps.Copy(held, code.mentions(n))
		case *ast.Ident:
			if obj := code.sessionObject(n); obj != nil && holdsCode(obj.Type(), map[types.Type]bool{}) {
				held[n.Name] = true
				if code.Info.Defs[n] != nil {
					delete(g.leadsTo, n.Name)
					assigned[n.Name] = true
				}
			}
		case *ast.AssignStmt:
			for _, left := range n.Lhs {
				assigned[rootOf(left).Name] = true
			}
		}
	}
	for name := range assigned {
		if held[name] {
			g.link(name, held)
		}
	}
}

// sessionObject returns what id stands for if that outlasts the entry, or nil.
func (c Code) sessionObject(id *ast.Ident) types.Object {
	obj := c.Info.ObjectOf(id)
	if _, isPackage := obj.(*types.PkgName); obj == nil || isPackage || obj.Pkg() == nil || obj.Pkg().Path() != "main" {
		return nil
	}
	if obj == c.Lookup(id.Name) || obj.Parent() == obj.Pkg().Scope() {
		return obj
	}
	if c.Statements != nil && obj.Parent() == c.Info.Scopes[c.File.Decls[0].(*ast.FuncDecl).Type] {
		return obj
	}
	return nil
}

func (c Code) mentions(node ast.Node) map[string]bool {
	names := map[string]bool{}
	for n := range ast.Preorder(node) {
		switch n := n.(type) {
		case *ast.Ident:
			if c.sessionObject(n) != nil {
				names[n.Name] = true
			}
		case *ast.FuncLit:
			if c.assignsCaptured(n) {
				names[capturedState] = true
			}
		}
	}
	return names
}

// assignsCaptured reports whether a closure assigns to a variable of a function or block around it.
func (c Code) assignsCaptured(literal *ast.FuncLit) bool {
	for n := range ast.Preorder(literal) {
		var targets []ast.Expr
		switch n := n.(type) {
		case *ast.AssignStmt:
			targets = n.Lhs
		case *ast.IncDecStmt:
			targets = []ast.Expr{n.X}
		case *ast.UnaryExpr:
			if n.Op == token.AND {
				targets = []ast.Expr{n.X}
			}
		}
		for _, target := range targets {
			id := rootOf(target)
			v, ok := c.Info.Uses[id].(*types.Var)
			if ok && c.sessionObject(id) == nil && (v.Pos() < literal.Pos() || v.Pos() > literal.End()) {
				return true
			}
		}
	}
	return false
}

// rootOf returns the x of x.f[i], or a blank name.
func rootOf(e ast.Expr) *ast.Ident {
	for {
		switch part := e.(type) {
		case *ast.Ident:
			return part
		case *ast.SelectorExpr:
			e = part.X
		case *ast.IndexExpr:
			e = part.X
		case *ast.StarExpr:
			e = part.X
		case *ast.ParenExpr:
			e = part.X
		default:
			return ast.NewIdent("_")
		}
	}
}

// holdsCode reports whether a value of type t may hold a script's function or have a script's methods.
func holdsCode(t types.Type, seen map[types.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		pkg := t.Obj().Pkg()
		return pkg != nil && (pkg.Path() == "main" || holdsCode(t.Underlying(), seen))
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return holdsCode(f.Type(), seen) })
	case interface{ Elem() types.Type }:
		return holdsCode(t.Elem(), seen)
	case *types.Signature, *types.Interface:
		return true
	}
	return false
}

// Reached returns the names that the latest entry reaches, in order.
func (g *Graph) Reached() []string {
	reached := g.closure(slices.Collect(maps.Keys(g.entry)))
	delete(reached, capturedState)
	return slices.Sorted(maps.Keys(reached))
}

// HidesState reports whether a name may lead to a closure with state of its own.
func (g *Graph) HidesState(name string) bool { return g.closure([]string{name})[capturedState] }

func (g *Graph) closure(names []string) map[string]bool {
	reached := map[string]bool{}
	for ; len(names) > 0; names = names[1:] {
		if !reached[names[0]] {
			reached[names[0]] = true
			names = slices.AppendSeq(names, maps.Keys(g.leadsTo[names[0]]))
		}
	}
	return reached
}

// Users returns the given names and all that lead to one of them, in order.
func (g *Graph) Users(names []string) []string {
	reversed := Graph{leadsTo: map[string]map[string]bool{}}
	for from, targets := range g.leadsTo {
		for to := range targets {
			reversed.link(to, map[string]bool{from: true})
		}
	}
	return slices.Sorted(maps.Keys(reversed.closure(names)))
}
