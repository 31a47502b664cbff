package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// A DeferTime says when the call of a defer statement is made.
type DeferTime struct {
	Return     bool // as its function or entry ends
	SessionEnd bool
}

// DeferTime returns the time of the defer statement at pos.
func (p *Program) DeferTime(pos token.Pos) DeferTime {
	if when, ok := p.defers[pos]; ok {
		return when
	}
	return DeferTime{Return: true}
}

// timeDefers has the top-level defer statements of an entry wait for the end of
// the session, unless they were written to follow other statements of that entry.
// It is called once the entry's variables have joined the session.
func (p *Program) timeDefers(stmts []ast.Stmt, followed bool, info *types.Info) {
	var defers []*ast.DeferStmt
	var lastWork token.Pos
	for _, stmt := range stmts {
		ast.Inspect(stmt, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.DeferStmt:
				defers = append(defers, n)
			case *ast.ExprStmt, *ast.AssignStmt, *ast.IncDecStmt, *ast.SendStmt, *ast.GoStmt:
				lastWork = max(lastWork, n.Pos())
			case *ast.FuncLit:
			default:
				return true
			}
			return false
		})
	}
	for _, stmt := range defers {
		// Later entries may go on writing to a session variable.
		finishing := p.sessionMethods(stmt.Call, info)
		switch flushes := slices.Contains(finishing, "Flush"); {
		case !followed && stmt.Pos() > lastWork, slices.Contains(finishing, "Close"):
			p.defers[stmt.Pos()] = DeferTime{SessionEnd: true}
		case flushes:
			p.defers[stmt.Pos()] = DeferTime{Return: true, SessionEnd: true}
		}
	}
}

// sessionMethods names what code selects from the session's variables, or from their parts.
func (p *Program) sessionMethods(code ast.Node, info *types.Info) (names []string) {
	for n := range ast.Preorder(code) {
		if selector, ok := n.(*ast.SelectorExpr); ok && p.sessionVariable(selector.X, info) != nil {
			names = append(names, selector.Sel.Name)
		}
	}
	return names
}

// sessionVariable returns the session's variable that e is, or is reached from; or nil.
func (p *Program) sessionVariable(e ast.Expr, info *types.Info) *types.Var {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if v, ok := info.Uses[e].(*types.Var); ok && p.names[e.Name] == v {
			return v
		}
	case *ast.SelectorExpr:
		return p.sessionVariable(e.X, info)
	case *ast.IndexExpr:
		return p.sessionVariable(e.X, info)
	case *ast.StarExpr:
		return p.sessionVariable(e.X, info)
	}
	return nil
}
