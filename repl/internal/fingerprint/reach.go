package fingerprint

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
)

// A Graph says which of a session's names lead to which others: a function to those in its body, a type to those in
// its methods, and a variable to those in the code that it may hold. An entry can change only what it reaches.
type Graph struct {
	leadsTo map[string]map[string]bool
	entry   map[string]bool // the names that the latest entry's statements mention
	used    map[string]bool // those of them that are more than the whole target of an assignment
}

// Begin starts a new entry.
func (g *Graph) Begin() { g.entry, g.used = map[string]bool{}, map[string]bool{} }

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
		maps.Copy(g.used, code.uses(stmt))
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
					g.link(n.Name, TypeNames(obj.Type()))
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
	if name, ok := obj.(*types.PkgName); ok {
		if IsSource(name.Imported()) {
			return obj
		}
		return nil
	}
	if obj == nil || obj.Pkg() == nil || obj.Pkg().Path() != "main" {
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

// IsSource reports whether a package was imported from a folder, and so has variables that belong to the session.
func IsSource(pkg *types.Package) bool { return strings.HasPrefix(pkg.Path(), "./") }

func (c Code) mentions(node ast.Node) map[string]bool {
	names := map[string]bool{}
	for n := range ast.Preorder(node) {
		if id, ok := n.(*ast.Ident); ok && c.sessionObject(id) != nil {
			names[id.Name] = true
		}
	}
	return names
}

// uses is mentions, without the variables that stmt only declares or replaces.
func (c Code) uses(stmt ast.Stmt) map[string]bool {
	replaced := map[ast.Node]bool{}
	if assignment, ok := stmt.(*ast.AssignStmt); ok &&
		(assignment.Tok == token.ASSIGN || assignment.Tok == token.DEFINE) {
		for _, left := range assignment.Lhs {
			replaced[left] = true
		}
	}
	names := map[string]bool{}
	for n := range ast.Preorder(stmt) {
		if id, ok := n.(*ast.Ident); ok && c.sessionObject(id) != nil && c.Info.Defs[id] == nil && !replaced[id] {
			names[id.Name] = true
		}
	}
	return names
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
		inField := func(f *types.Var) bool { return holdsCode(f.Type(), seen) }
		return slices.ContainsFunc(slices.Collect(t.Fields()), inField)
	case interface{ Elem() types.Type }:
		return holdsCode(t.Elem(), seen)
	case *types.Signature, *types.Interface:
		return true
	}
	return false
}

// TypeNames returns the script's own types of which t is made.
func TypeNames(t types.Type) map[string]bool {
	names, seen := map[string]bool{}, map[types.Type]bool{}
	var visit func(t types.Type)
	visit = func(t types.Type) {
		if seen[t] {
			return
		}
		seen[t] = true
		switch t := types.Unalias(t).(type) {
		case *types.Named:
			for argument := range t.TypeArgs().Types() {
				visit(argument)
			}
			if pkg := t.Obj().Pkg(); pkg != nil && pkg.Path() == "main" {
				names[t.Obj().Name()] = true
				visit(t.Underlying())
			}
		case *types.Struct:
			for field := range t.Fields() {
				visit(field.Type())
			}
		case *types.Map:
			visit(t.Key())
			visit(t.Elem())
		case interface{ Elem() types.Type }:
			visit(t.Elem())
		}
	}
	visit(t)
	return names
}

// Reached returns the names that the latest entry reaches, in order.
func (g *Graph) Reached() []string {
	return slices.Sorted(maps.Keys(g.closure(slices.Collect(maps.Keys(g.entry)), nil)))
}

// Fresh returns the variables that the latest entry set without any use of what they held before.
func (g *Graph) Fresh() []string {
	used := g.closure(slices.Collect(maps.Keys(g.used)), nil)
	return slices.DeleteFunc(slices.Collect(maps.Keys(g.entry)), func(name string) bool { return used[name] })
}

// closure follows the links that holds accepts, or all if it is nil.
func (g *Graph) closure(names []string, holds func(from, to string) bool) map[string]bool {
	reached := map[string]bool{}
	for ; len(names) > 0; names = names[1:] {
		if from := names[0]; !reached[from] {
			reached[from] = true
			for to := range g.leadsTo[from] {
				if !reached[to] && (holds == nil || holds(from, to)) {
					names = append(names, to)
				}
			}
		}
	}
	return reached
}

// Users returns the given names and all that lead to one of them, in order. It asks needs whether a link that the
// code only allows is really there.
func (g *Graph) Users(names []string, needs func(user, used string) bool) []string {
	reversed := Graph{leadsTo: map[string]map[string]bool{}}
	for from, targets := range g.leadsTo {
		for to := range targets {
			reversed.link(to, map[string]bool{from: true})
		}
	}
	return slices.Sorted(maps.Keys(reversed.closure(names, func(used, user string) bool { return needs(user, used) })))
}
