package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"cogpad/repl/internal/assume"
)

// A unit is one package being checked.
type unit struct {
	pkg   *types.Package
	files []*ast.File
	info  *types.Info

	importer       func(path string) (*types.Package, error)
	signaturesOnly bool
	tolerate       func(types.Error) bool
}

func (p *Program) newUnit(path, name string, from origin, files ...*ast.File) *unit {
	u := &unit{pkg: types.NewPackage(path, name), files: files, importer: p.importListed, info: newInfo()}
	p.origins[u.pkg] = from
	return u
}

func newInfo() *types.Info {
	return &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Instances: map[*ast.Ident]types.Instance{},
		Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Implicits: map[ast.Node]types.Object{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
		Scopes: map[ast.Node]*types.Scope{}, FileVersions: map[*ast.File]string{},
	}
}

// promptUnit holds decls, and sees the session's names other than those it declares.
func (p *Program) promptUnit(decls ...ast.Decl) *unit {
	u := p.newUnit("main", "main", prompt, &ast.File{Name: ast.NewIdent("main"), Decls: decls})
	declared := declaredIn(u.files...)
	p.offerNames(u.pkg, u.files[0], declared)
	// Looking for cycles, go/types follows "type B A" to a declaration of A, and crashes if an earlier entry has it.
	for n := range ast.Preorder(u.files[0]) {
		if spec, ok := n.(*ast.TypeSpec); ok {
			if name, ok := spec.Type.(*ast.Ident); ok && !declared[name.Name] {
				spec.Type = &ast.ParenExpr{Lparen: name.Pos(), X: name, Rparen: name.End()}
			}
		}
	}
	return u
}

// offerNames puts the session's names that code mentions in pkg's scope.
func (p *Program) offerNames(pkg *types.Package, code ast.Node, except map[string]bool) {
	var visit func(ast.Node) bool
	visit = func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.SelectorExpr:
			ast.Inspect(n.X, visit)
			return false
		case *ast.Ident:
			if except[n.Name] || pkg.Scope().Lookup(n.Name) != nil {
				break
			}
			switch obj := p.Lookup(n.Name).(type) {
			case nil:
			case *types.PkgName:
				pkg.Scope().Insert(types.NewPkgName(token.NoPos, pkg, n.Name, obj.Imported()))
			default:
				pkg.Scope().Insert(obj)
			}
		}
		return true
	}
	ast.Inspect(code, visit)
}

// declaredIn returns the package-level names of files.
func declaredIn(files ...*ast.File) map[string]bool {
	declared := map[string]bool{}
	for _, f := range files {
		for _, decl := range f.Decls {
			if fn, ok := decl.(*ast.FuncDecl); !ok || fn.Recv == nil {
				for _, name := range namesOf(decl) {
					declared[name.Name] = true
				}
			}
		}
	}
	return declared
}

// namesOf returns the names that a declaration or a statement declares, blanks apart.
func namesOf(n ast.Node) (names []*ast.Ident) {
	switch n := n.(type) {
	case *ast.FuncDecl:
		names = append(names, n.Name)
	case *ast.GenDecl:
		for _, spec := range n.Specs {
			names = append(names, namesOf(spec)...)
		}
	case *ast.TypeSpec:
		names = append(names, n.Name)
	case *ast.ValueSpec:
		names = append(names, n.Names...)
	case *ast.DeclStmt:
		return namesOf(n.Decl)
	case *ast.LabeledStmt:
		return namesOf(n.Stmt)
	case *ast.AssignStmt:
		for _, left := range n.Lhs {
			if name, ok := left.(*ast.Ident); ok && n.Tok == token.DEFINE {
				names = append(names, name)
			}
		}
	}
	return slices.DeleteFunc(names, func(name *ast.Ident) bool { return name.Name == "_" })
}

type importer func(path string) (*types.Package, error)

func (f importer) Import(path string) (*types.Package, error) { return f(path) }

func isUnused(err types.Error) bool {
	return err.Soft &&
		(strings.Contains(err.Msg, "declared and not used") || strings.HasSuffix(err.Msg, "and not used"))
}

// check rejects the unit at its earliest error.
func (p *Program) check(u *unit) {
	var first *types.Error
	config := types.Config{
		GoVersion: assume.Language, Sizes: types.SizesFor("gc", runtime.GOARCH),
		Importer: importer(u.importer), IgnoreFuncBodies: u.signaturesOnly,
		Error: func(e error) {
			err := e.(types.Error)
			detail := strings.HasPrefix(err.Msg, "\t")
			if !detail && !isUnused(err) && (u.tolerate == nil || !u.tolerate(err)) &&
				(first == nil || err.Pos < first.Pos) {
				first = &err
			}
		},
	}
	_ = types.NewChecker(&config, p.fset, u.pkg, u.info).Files(u.files) // config.Error has had every error
	if first != nil && p.origins[u.pkg] == prompt && nameFields(u) {
		again := p.promptUnit(u.files[0].Decls...)
		u.pkg, u.files, u.info = again.pkg, again.files, again.info
		p.check(u)
	} else if first != nil {
		panic(&Problem{Pos: first.Pos, Message: first.Msg, Files: u.files, Info: u.info})
	}
}

func (p *Program) inspect(u *unit, shown []ast.Stmt) {
	for _, f := range u.files {
		if p.Inspect != nil {
			p.Inspect(Checked{f, u.info, shown})
		}
	}
}

// build makes the SSA of a checked unit.
func (p *Program) build(u *unit) *ssa.Package {
	for id, obj := range u.info.Uses {
		if fn, ok := obj.(*types.Func); ok && fn.Signature().TypeParams() != nil && p.IsCompiled(fn.Pkg()) {
			u.info.Uses[id] = p.twinOf(fn)
		}
	}
	p.failShownErrors(u)
	skipArrayOperands(u)
	keepLoopDefers(u)
	callFirst(u)
	built := p.ssa.CreatePackage(u.pkg, u.files, u.info, false)
	built.Build()
	return built
}
