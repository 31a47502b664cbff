package check

import (
	"go/ast"
	"go/build"
	"go/token"
	"go/types"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/tools/go/ssa"
)

// A folder is a package loaded from source.
type folder struct {
	sources []Source
	imports map[string]*types.Package
	pkg     *types.Package
}

// Main compiles a program: one file of package main.
func (p *Program) Main(source Source) (*Plan, *Problem) {
	return p.compile(func() {
		parsed := p.parse(source, "", source.Text, "")
		if parsed.Name.Name != "main" {
			reject(parsed.Name.Pos(),
				"a program is package main; import the folder of package %s from a script instead", parsed.Name.Name)
		}
		files := []*ast.File{parsed}
		main := p.buildFiles("main", files, p.importsOf(files, filepath.Dir(source.File), nil)).Func("main")
		if main == nil {
			reject(parsed.Name.Pos(), "the program has no func main")
		}
		p.plan.run(main)
	})
}

// importSpec loads a package for code in dir. The folders in loading are waiting for it.
func (p *Program) importSpec(spec *ast.ImportSpec, dir string, loading []string) *types.Package {
	path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
	if build.IsLocalImport(path) {
		return p.load(filepath.Join(dir, path), spec.Path.Pos(), loading)
	}
	pkg, err := p.importListed(path)
	if err != nil {
		reject(spec.Path.Pos(), "%v", err)
	}
	return pkg
}

func (p *Program) importsOf(files []*ast.File, dir string, loading []string) map[string]*types.Package {
	imports := map[string]*types.Package{}
	for _, f := range files {
		for _, spec := range f.Imports {
			path, _ := strconv.Unquote(spec.Path.Value)
			imports[path] = p.importSpec(spec, dir, loading)
		}
	}
	return imports
}

// load returns the package in dir, which is the same one as before unless it,
// or one that it imports, has been edited.
func (p *Program) load(dir string, pos token.Pos, loading []string) *types.Package {
	real, sources := p.readFolder(dir, pos)
	if slices.Contains(loading, real) {
		reject(pos, "import cycle: %s imports itself, directly or through another folder", dir)
	}
	var files []*ast.File
	for _, source := range sources {
		parsed := p.parse(source, "", source.Text, "")
		if files = append(files, parsed); parsed.Name.Name == "main" {
			reject(parsed.Name.Pos(),
				"package main is a program, and cannot be imported; name the package after its folder")
		}
	}
	imports := p.importsOf(files, dir, append(slices.Clip(loading), real))
	sameText := func(a, b Source) bool { return a.Text == b.Text }
	if old := p.folders[real]; old != nil && slices.EqualFunc(old.sources, sources, sameText) &&
		maps.Equal(old.imports, imports) {
		return old.pkg
	}
	pkg := p.buildFiles("./"+filepath.ToSlash(dir), files, imports).Pkg
	set(p.plan, p.folders, real, &folder{sources, imports, pkg})
	return pkg
}

// readFolder returns a folder's real path, and the files that the go command would build.
func (p *Program) readFolder(dir string, pos token.Pos) (real string, sources []Source) {
	real, entries, err := p.host.ListSource(dir)
	if err != nil {
		reject(pos, "cannot import %s: %v", dir, err)
	}
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			continue
		}
		source, context := Source{File: filepath.Join(dir, name)}, build.Default
		context.OpenFile = func(string) (io.ReadCloser, error) {
			source.Text = p.readFile(source.File, pos)
			return io.NopCloser(strings.NewReader(source.Text)), nil
		}
		// An error here is one of syntax, which the parser will place.
		if match, err := context.MatchFile(dir, name); match || err != nil {
			sources = append(sources, source)
		}
	}
	if len(sources) == 0 {
		reject(pos, "cannot import %s: it has no .go files", dir)
	}
	return real, sources
}

func (p *Program) readFile(name string, pos token.Pos) string {
	f, err := p.host.OpenSource(name)
	if err != nil {
		reject(pos, "%v", err)
	}
	defer f.Close()
	decoded, err := io.ReadAll(io.LimitReader(transform.NewReader(f, unicode.BOMOverride(transform.Nop)), maxBytes+1))
	if err != nil {
		reject(pos, "cannot read %s: %v", name, err)
	}
	return string(decoded)
}

// buildFiles compiles an ordinary package, and plans its initialisation.
func (p *Program) buildFiles(path string, files []*ast.File, imports map[string]*types.Package) *ssa.Package {
	u := p.newUnit(path, files[0].Name.Name, file, files...)
	u.importer = func(path string) (*types.Package, error) { return imports[path], nil }
	p.check(u)
	p.inspect(u, nil)
	built := p.build(u)
	for _, f := range files {
		for _, decl := range f.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok && decl.Name.Name != "_" {
				p.plan.declare(p.ssa.FuncValue(u.info.Defs[decl.Name].(*types.Func)))
			}
		}
	}
	p.plan.run(built.Func("init"))
	return built
}
