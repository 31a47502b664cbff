package check

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
)

// skipArrayOperands turns "for i := range array" into a range over its length.
// Go does not evaluate such an operand, which may be a nil pointer's, but package ssa would.
func skipArrayOperands(u *unit) {
	for _, f := range u.files {
		for n := range ast.Preorder(f) {
			loop, ok := n.(*ast.RangeStmt)
			if !ok {
				continue
			}
			if name, _ := loop.Value.(*ast.Ident); loop.Value != nil && (name == nil || name.Name != "_") {
				continue
			}
			t := u.info.TypeOf(loop.X).Underlying()
			if pointer, ok := t.(*types.Pointer); ok {
				t = pointer.Elem().Underlying()
			}
			if array, ok := t.(*types.Array); ok && !callsOrReceives(loop.X, u.info) {
				length := constant.MakeInt64(array.Len())
				loop.X, loop.Value = &ast.BasicLit{ValuePos: loop.X.Pos(), Kind: token.INT, Value: length.String()}, nil
				u.info.Types[loop.X] = types.TypeAndValue{Type: types.Typ[types.Int], Value: length}
			}
		}
	}
}

func callsOrReceives(e ast.Expr, info *types.Info) (found bool) {
	ast.Inspect(e, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.CallExpr:
			found = found || info.Types[n].Value == nil && !info.Types[n.Fun].IsType()
		case *ast.UnaryExpr:
			found = found || n.Op == token.ARROW
		}
		return true
	})
	return found
}

// keepLoopDefers gives a defer statement of its own to each function that defers
// inside a range over a function. Package ssa takes such a function for one with
// nothing deferred, and would return without running the calls.
func keepLoopDefers(u *unit) {
	for _, f := range u.files {
		for n := range ast.Preorder(f) {
			var body *ast.BlockStmt
			switch n := n.(type) {
			case *ast.FuncDecl:
				body = n.Body
			case *ast.FuncLit:
				body = n.Body
			}
			if body == nil || !defersInLoop(body, false) {
				continue
			}
			nothing := &ast.FuncLit{Type: &ast.FuncType{Func: body.Pos()}, Body: &ast.BlockStmt{}}
			signature := types.TypeAndValue{Type: types.NewSignatureType(nil, nil, nil, nil, nil, false)}
			u.info.Types[nothing], u.info.Types[nothing.Type] = signature, signature
			body.List = slices.Insert(body.List, 0, ast.Stmt(&ast.DeferStmt{Call: &ast.CallExpr{Fun: nothing}}))
		}
	}
}

func defersInLoop(block *ast.BlockStmt, inLoop bool) (found bool) {
	ast.Inspect(block, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.RangeStmt:
			found = found || defersInLoop(n.Body, true)
			return false
		case *ast.DeferStmt:
			found = found || inLoop
		}
		return true
	})
	return found
}
