package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"go/ast"
	"go/doc"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"strings"

	"cogpad/stdlib/binding"
)

// A manual gathers one package's documentation.
type manual struct {
	fset    *token.FileSet
	pkg     *doc.Package
	entries []binding.Doc
}

func docs(l listing) ([]byte, error) {
	m := manual{fset: token.NewFileSet()}
	var files []*ast.File
	for _, path := range l.GoFiles {
		file, err := parser.ParseFile(m.fset, path, nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	var err error
	if m.pkg, err = doc.NewFromFiles(m.fset, files, l.as); err != nil {
		return nil, err
	}
	m.add("", "package "+l.Name+` // import "`+l.as+`"`, m.pkg.Doc)
	m.members(m.pkg.Consts, m.pkg.Vars, m.pkg.Funcs)
	for _, t := range m.pkg.Types {
		m.add(t.Name, m.source(t.Decl), t.Doc)
		m.fields(t)
		m.members(t.Consts, t.Vars, t.Funcs)
		m.functions(t.Name+".", t.Methods)
	}
	var data bytes.Buffer
	zipped := gzip.NewWriter(&data)
	if err := json.NewEncoder(zipped).Encode(m.entries); err != nil {
		return nil, err
	}
	err = zipped.Close()
	return data.Bytes(), err
}

func (m *manual) add(name, declaration, comment string) {
	m.entries = append(m.entries, binding.Doc{
		Name: name, Declaration: declaration, Comment: strings.TrimSpace(string(m.pkg.Text(comment))),
	})
}

func (m *manual) source(node ast.Node) string {
	var text strings.Builder
	_ = format.Node(&text, m.fset, node) // it fails only on a writer's error
	return text.String()
}

func (m *manual) members(consts, vars []*doc.Value, funcs []*doc.Func) {
	const longestGroup = 30
	for _, group := range append(consts, vars...) {
		whole := m.source(group.Decl)
		for _, spec := range group.Decl.Specs {
			spec := spec.(*ast.ValueSpec)
			for _, name := range spec.Names {
				if declaration := whole; name.IsExported() {
					if strings.Count(whole, "\n") > longestGroup {
						declaration = group.Decl.Tok.String() + " " + name.Name
					}
					m.add(name.Name, declaration, cmp.Or(group.Doc, spec.Doc.Text(), spec.Comment.Text()))
				}
			}
		}
	}
	m.functions("", funcs)
}

func (m *manual) functions(prefix string, funcs []*doc.Func) {
	for _, fn := range funcs {
		if params := fn.Decl.Type.Params; len(params.List) > 0 &&
			types.ExprString(params.List[0].Type) == "*host.Host" {
			params.List = params.List[1:]
		}
		m.add(prefix+fn.Name, m.source(fn.Decl), fn.Doc)
	}
}

// fields documents a struct's fields and an interface's methods.
func (m *manual) fields(t *doc.Type) {
	var list *ast.FieldList
	switch spec := t.Decl.Specs[0].(*ast.TypeSpec).Type.(type) {
	case *ast.StructType:
		list = spec.Fields
	case *ast.InterfaceType:
		list = spec.Methods
	default:
		return
	}
	for _, field := range list.List {
		for _, name := range field.Names {
			m.add(t.Name+"."+name.Name, name.Name+" "+types.ExprString(field.Type),
				field.Doc.Text()+field.Comment.Text())
		}
	}
}
