package check

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/txtar"

	"cogpad/internal/suggest"
	"cogpad/stdlib/binding"
)

// A listed package is read when a script first mentions it.
type listed struct {
	binding.Package
	types *types.Package
	// twin holds the source of the package's generic functions, which have no compiled form.
	twin *types.Package
}

// findListed prefers later packages, so that a host's own may take a name.
func (p *Program) findListed(match func(*listed) bool) *listed {
	for _, l := range slices.Backward(p.listed) {
		if match(l) {
			return l
		}
	}
	return nil
}

func (p *Program) read(l *listed) *types.Package {
	if l.types == nil {
		pkg, err := gcexportdata.Read(strings.NewReader(l.Export), p.fset, p.known, l.Compiled)
		if err != nil {
			reject(token.NoPos, "cannot read the package %s: %v", l.Path, err)
		}
		if l.types = pkg; l.Constants != nil {
			localise(pkg, l.Constants())
		}
		p.ssa.CreatePackage(pkg, nil, nil, false)
	}
	return l.types
}

// localise gives constants such as filepath.Separator the values that they have on this system.
func localise(pkg *types.Package, values map[string]any) {
	for name, value := range values {
		if c := pkg.Scope().Lookup(name).(*types.Const); constant.Val(c.Val()) != value {
			*c = *types.NewConst(c.Pos(), pkg, name, c.Type(), constant.Make(value))
		}
	}
}

func (p *Program) importListed(importPath string) (*types.Package, error) {
	if l := p.findListed(func(l *listed) bool { return l.Path == importPath }); l != nil {
		return p.read(l), nil
	}
	if l := p.findListed(func(l *listed) bool { return l.Name == path.Base(importPath) }); l != nil {
		return nil, fmt.Errorf("scripts have no package %q; did you mean %q?", importPath, l.Path)
	}
	var paths []string
	for _, l := range p.listed {
		paths = append(paths, l.Path)
	}
	if clause := suggest.Clause(importPath, paths); clause != "" {
		return nil, fmt.Errorf("scripts have no package %q%s", importPath, clause)
	}
	return nil, fmt.Errorf(`scripts have no package %q; they can use the packages that ":doc packages" lists, `+
		`and a folder of source such as "./codes"`, importPath)
}

// twinOf returns the interpreted form of a compiled package's generic function.
func (p *Program) twinOf(fn *types.Func) types.Object {
	l := p.findListed(func(l *listed) bool { return l.types == fn.Pkg() })
	if l.twin == nil {
		l.twin = p.buildTwin(l)
	}
	return l.twin.Scope().Lookup(fn.Name())
}

func (p *Program) buildTwin(l *listed) *types.Package {
	var files []*ast.File
	for _, f := range txtar.Parse([]byte(l.Generic)).Files {
		parsed, err := parser.ParseFile(p.fset, f.Name, f.Data, parser.SkipObjectResolution)
		if err != nil {
			reject(token.NoPos, "cannot read the generic functions of %s: %v", l.Path, err)
		}
		files = append(files, parsed)
	}
	u := p.newUnit(l.Compiled, l.Name, twin, files...)
	declared := declaredIn(files...)
	for _, name := range l.types.Scope().Names() {
		if !declared[name] {
			u.pkg.Scope().Insert(l.types.Scope().Lookup(name))
		}
	}
	u.tolerate = func(err types.Error) bool { return strings.Contains(err.Msg, "missing function body") }
	p.check(u)
	return p.build(u).Pkg
}

// ImportPath returns the path by which scripts import pkg.
func (p *Program) ImportPath(pkg *types.Package) string {
	if l := p.findListed(func(l *listed) bool { return l.Compiled == pkg.Path() }); l != nil {
		return l.Path
	}
	return pkg.Path()
}
