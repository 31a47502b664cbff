package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
)

// Entry compiles an entry. If it cannot, nothing has changed.
func (p *Program) Entry(source Source) (*Plan, *Problem) {
	return p.compile(func() {
		for items := p.parseEntry(source); len(items) > 0; {
			n := leadingRun(items)
			switch first := items[0].(type) {
			case ast.Stmt:
				p.statements(ofType[ast.Stmt](items[:n]), len(ofType[ast.Stmt](items[n:])) > 0)
			default:
				if isImport(first) {
					p.imports(first.(*ast.GenDecl), filepath.Dir(source.File))
					break
				}
				p.typesAndConstants(ofType[*ast.GenDecl](items[:n]))
				p.functions(ofType[*ast.FuncDecl](items[:n]))
			}
			items = items[n:]
		}
	})
}

func isImport(n ast.Node) bool {
	decl, ok := n.(*ast.GenDecl)
	return ok && decl.Tok == token.IMPORT
}

func ofType[T ast.Node](items []ast.Node) (chosen []T) {
	for _, item := range items {
		if t, ok := item.(T); ok {
			chosen = append(chosen, t)
		}
	}
	return chosen
}

// leadingRun counts the items that Go can check together: statements or
// declarations, up to one that declares a name again.
func leadingRun(items []ast.Node) int {
	if isImport(items[0]) {
		return 1
	}
	_, statements := items[0].(ast.Stmt)
	declared := map[string]bool{}
	for i, item := range items {
		var names []string
		for _, name := range namesOf(item) {
			if fn, ok := item.(*ast.FuncDecl); ok && fn.Recv != nil && len(fn.Recv.List) > 0 {
				names = append(names, receiverName(fn.Recv.List[0].Type)+"."+name.Name)
			} else {
				names = append(names, name.Name)
			}
		}
		again := slices.ContainsFunc(names, func(name string) bool { return declared[name] })
		isNew := func(name string) bool { return !declared[name] }
		if _, short := item.(*ast.AssignStmt); short && slices.ContainsFunc(names, isNew) {
			again = false
		}
		if _, statement := item.(ast.Stmt); statement != statements || again || isImport(item) {
			return i
		}
		for _, name := range names {
			declared[name] = true
		}
	}
	return len(items)
}

func receiverName(receiver ast.Expr) string {
	for n := range ast.Preorder(receiver) {
		if name, ok := n.(*ast.Ident); ok {
			return name.Name
		}
	}
	return ""
}

func (p *Program) imports(decl *ast.GenDecl, dir string) {
	for _, spec := range decl.Specs {
		spec := spec.(*ast.ImportSpec)
		pkg := p.importSpec(spec, dir, nil)
		name := pkg.Name()
		if spec.Name != nil {
			name = spec.Name.Name
		}
		switch name {
		case "_":
		case ".":
			for _, member := range pkg.Scope().Names() {
				if token.IsExported(member) {
					p.bind(pkg.Scope().Lookup(member))
				}
			}
		default:
			if old, ok := p.Lookup(name).(*types.PkgName); !ok || old.Imported() != pkg {
				p.bind(types.NewPkgName(spec.Pos(), nil, name, pkg))
			}
		}
	}
}
