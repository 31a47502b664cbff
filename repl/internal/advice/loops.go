package advice

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// elementsOf returns nil unless a loop ranges over a slice or an array.
func (r *review) elementsOf(loop *ast.RangeStmt) types.Type {
	switch t := r.Info.TypeOf(loop.X).Underlying().(type) {
	case *types.Slice:
		return t.Elem()
	case *types.Array:
		return t.Elem()
	}
	return nil
}

func (r *review) mentions(code ast.Node, obj types.Object) bool {
	for n := range ast.Preorder(code) {
		if name, ok := n.(*ast.Ident); ok && r.Info.Uses[name] == obj {
			return true
		}
	}
	return false
}

// indexAsElement finds a loop that uses its index, but never to reach an element.
func (r *review) indexAsElement(loop *ast.RangeStmt) {
	key, ok := loop.Key.(*ast.Ident)
	elem := r.elementsOf(loop)
	if !ok || loop.Value != nil || elem == nil || r.Info.Defs[key] == nil || !r.mentions(loop.Body, r.Info.Defs[key]) {
		return
	}
	collection := types.ExprString(loop.X)
	for n := range ast.Preorder(loop.Body) {
		switch n := n.(type) {
		case *ast.IndexExpr:
			if _, isMap := r.Info.TypeOf(n.X).Underlying().(*types.Map); !isMap &&
				r.mentions(n.Index, r.Info.Defs[key]) {
				return
			}
		case *ast.SliceExpr:
			return
		case *ast.Ident, *ast.SelectorExpr:
			if types.ExprString(n.(ast.Expr)) == collection {
				return
			}
		}
	}
	name := strings.ToLower(key.Name)
	namedAsIndex := slices.Contains([]string{"i", "j", "k", "idx", "pos", "position", "row", "col", "column"}, name) ||
		strings.HasSuffix(name, "index")
	if _, literal := loop.X.(*ast.CompositeLit); literal || !namedAsIndex || hasInfo(elem, types.IsInteger) {
		r.warn(key.Pos(),
			"%s is the index (0, 1, 2, …), not the element; for the elements, write for _, %[1]s := range", key.Name)
	}
}

// assignedCopy finds a change to a loop's copy of an element that nothing reads afterwards.
func (r *review) assignedCopy(loop *ast.RangeStmt) {
	value, ok := loop.Value.(*ast.Ident)
	if !ok || r.Info.Defs[value] == nil {
		return
	}
	copied, changed := r.Info.Defs[value], token.NoPos
	ast.Inspect(loop.Body, func(n ast.Node) bool {
		var targets []ast.Expr
		switch n := n.(type) {
		case *ast.AssignStmt:
			targets = n.Lhs
		case *ast.IncDecStmt:
			targets = []ast.Expr{n.X}
		case *ast.ForStmt:
			if r.mentions(n, copied) { // it may read what it changes further down
				changed = token.NoPos
				return false
			}
		case *ast.Ident:
			if r.Info.Uses[n] == copied {
				changed = token.NoPos
			}
		}
		if i := slices.IndexFunc(targets, func(x ast.Expr) bool { return r.isPartOf(x, copied) }); i >= 0 {
			changed = targets[i].Pos()
			return false
		}
		return true
	})
	if changed.IsValid() {
		r.warn(changed, "%s is a copy of the element, so this changes nothing in %s; assign to %[2]s[i] instead",
			value.Name, types.ExprString(loop.X))
	}
}

// isPartOf reports whether x is the variable, or lies in its own memory.
func (r *review) isPartOf(x ast.Expr, variable types.Object) bool {
	switch x := ast.Unparen(x).(type) {
	case *ast.Ident:
		return r.Info.Uses[x] == variable
	case *ast.SelectorExpr:
		selection := r.Info.Selections[x]
		return selection != nil && !selection.Indirect() && r.isPartOf(x.X, variable)
	case *ast.IndexExpr:
		_, isArray := r.Info.TypeOf(x.X).Underlying().(*types.Array)
		return isArray && r.isPartOf(x.X, variable)
	}
	return false
}
