package check

import (
	"go/ast"
	"go/types"
	"slices"
)

// nameFields turns point{1, 2} into point{x: 1, y: 2} where an earlier entry declared
// the fields, which go/types takes for another package's. It reports whether there were any.
func nameFields(u *unit) (found bool) {
	for n := range ast.Preorder(u.files[0]) {
		literal, ok := n.(*ast.CompositeLit)
		if !ok || len(literal.Elts) == 0 || slices.ContainsFunc(literal.Elts, isKeyed) {
			continue
		}
		fields := fieldsOf(u.info.TypeOf(literal))
		isEarlier := func(f *types.Var) bool { return !f.Exported() && f.Pkg() != u.pkg && f.Pkg().Path() == "main" }
		if !slices.ContainsFunc(fields, isEarlier) {
			continue
		}
		if len(literal.Elts) < len(fields) {
			reject(literal.Rbrace, "too few values in struct literal: %d given for %d fields",
				len(literal.Elts), len(fields))
		} else if len(literal.Elts) > len(fields) {
			reject(literal.Elts[len(fields)].Pos(), "too many values in struct literal: %d given for %d fields",
				len(literal.Elts), len(fields))
		}
		for i, value := range literal.Elts {
			if fields[i].Name() == "_" {
				reject(value.Pos(), "at the prompt, a literal of a struct with a blank field must name its fields")
			}
			literal.Elts[i] = &ast.KeyValueExpr{
				Key: &ast.Ident{NamePos: value.Pos(), Name: fields[i].Name()}, Colon: value.Pos(), Value: value,
			}
		}
		found = true
	}
	return found
}

func isKeyed(x ast.Expr) bool {
	_, ok := x.(*ast.KeyValueExpr)
	return ok
}

// fieldsOf returns nil unless a literal of type t makes a struct.
func fieldsOf(t types.Type) []*types.Var {
	if t == nil {
		return nil
	}
	if pointer, ok := t.Underlying().(*types.Pointer); ok { // an element of []*T
		t = pointer.Elem()
	}
	if s, ok := t.Underlying().(*types.Struct); ok {
		return slices.Collect(s.Fields())
	}
	return nil
}
