package main

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/txtar"
)

// wholeSource names the standard packages that are generic throughout. Their
// own source is interpreted, less the functions that we replace.
var wholeSource = []string{"cmp", "maps", "slices"}

const goNotice = "From the Go distribution. Copyright The Go Authors; see LICENSE-go in stdlib/generic.\n"

// genericSource gathers what the interpreter instantiates in place of a
// package's generic functions, which have no compiled form.
func genericSource(l listing, replacements string) ([]byte, error) {
	var archive txtar.Archive
	fset, declared := token.NewFileSet(), map[string]bool{}
	add := func(name string, source []byte) error {
		file, err := parser.ParseFile(fset, name, source, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		file.Decls = slices.DeleteFunc(file.Decls, func(decl ast.Decl) bool {
			fn, ok := decl.(*ast.FuncDecl)
			if !ok || fn.Recv != nil {
				return false
			}
			replaced := declared[fn.Name.Name]
			declared[fn.Name.Name] = true
			return replaced
		})
		astutil.DeleteImport(fset, file, "unsafe")
		astutil.DeleteNamedImport(fset, file, "_", "unsafe")
		var text bytes.Buffer
		err = format.Node(&text, fset, file)
		archive.Files = append(archive.Files, txtar.File{Name: name, Data: text.Bytes()})
		return err
	}

	replacement, err := os.ReadFile(filepath.Join(replacements, l.Name+".go.txt"))
	if err == nil {
		err = add("replaced.go", replacement)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	whole := slices.Contains(wholeSource, l.PkgPath)
	if whole {
		archive.Comment = []byte(goNotice)
	}
	for _, path := range l.GoFiles {
		name := filepath.Base(path)
		// The zsort files are the sorting algorithms, for which package sort stands in.
		if whole && !strings.HasPrefix(name, "zsort") || name == "generic.go" && replacement == nil {
			source, err := os.ReadFile(path)
			if err == nil {
				err = add(name, source)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	for obj := range exported(l.Types) {
		if _, ok := obj.(*types.Func); ok && isGeneric(obj) && !declared[obj.Name()] {
			return nil, fmt.Errorf("the generic function %s must be in a file named generic.go", obj.Name())
		}
	}
	return txtar.Format(&archive), nil
}
