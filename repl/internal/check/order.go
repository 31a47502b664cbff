package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/go/types/typeutil"
)

// Go's specification does not say whether "return p, fill(&p)" reads p before or after the call, and
// package ssa reads it before. But programs are written and tried with Go's compiler, which makes a
// statement's calls first and reads its variables last. So we move the calls ahead, into temporaries.

// callFirst rewrites each statement in which a variable stands to the left of a call.
func callFirst(u *unit) {
	for _, f := range u.files {
		astutil.Apply(f, nil, func(c *astutil.Cursor) bool {
			_, inFor := c.Parent().(*ast.ForStmt)
			// Package ssa needs these statements in the forms that they have.
			fixed := c.Name() == "Comm" || c.Name() == "Assign" || inFor && c.Name() == "Init"
			if stmt, ok := c.Node().(ast.Stmt); ok && !fixed {
				_, labeled := c.Parent().(*ast.LabeledStmt)
				if ordered := (&orderer{unit: u}).statement(stmt, labeled); ordered != stmt {
					c.Replace(ordered)
				}
			}
			return true
		})
	}
}

// An orderer rewrites one statement. Its blocks hide nothing, since names have been resolved.
type orderer struct {
	*unit
	before []ast.Stmt
}

func (o *orderer) statement(stmt ast.Stmt, labeled bool) ast.Stmt {
	switch s := stmt.(type) {
	case *ast.ExprStmt:
		o.order(o.parts(s.X)...)
	case *ast.GoStmt:
		o.order(o.parts(s.Call)...)
	case *ast.DeferStmt:
		o.order(o.parts(s.Call)...)
	case *ast.IncDecStmt:
		o.order(o.parts(s.X)...)
	case *ast.SendStmt:
		o.order(&s.Chan, &s.Value)
	case *ast.ReturnStmt:
		o.order(addresses(s.Results)...)
	case *ast.AssignStmt:
		o.assignment(s)
	case *ast.DeclStmt:
		var each []ast.Stmt
		for _, spec := range s.Decl.(*ast.GenDecl).Specs {
			if spec, ok := spec.(*ast.ValueSpec); ok && s.Decl.(*ast.GenDecl).Tok == token.VAR {
				o.order(addresses(spec.Values)...)
				each = append(each, o.then(&ast.DeclStmt{Decl: &ast.GenDecl{Tok: token.VAR, Specs: []ast.Spec{spec}}}))
			}
		}
		if slices.ContainsFunc(each, func(s ast.Stmt) bool { _, moved := s.(*ast.BlockStmt); return moved }) {
			return &ast.BlockStmt{List: each}
		}
	case *ast.RangeStmt:
		if !labeled {
			o.order(&s.X)
		}
	case *ast.IfStmt:
		s.Init = o.header(s.Init, &s.Cond)
	case *ast.SwitchStmt:
		s.Init = o.header(s.Init, &s.Tag)
	case *ast.ForStmt:
		if calls := o.header(nil, &s.Cond); calls != nil {
			leave := &ast.BranchStmt{TokPos: s.Pos(), Tok: token.BREAK}
			test := &ast.IfStmt{Init: calls, Cond: s.Cond, Body: new(ast.BlockStmt), Else: leave}
			s.Cond, s.Body.List = nil, slices.Insert(s.Body.List, 0, ast.Stmt(test))
		}
	}
	return o.then(stmt)
}

// then returns the statements made so far, followed by last.
func (o *orderer) then(last ast.Stmt) ast.Stmt {
	if len(o.before) == 0 {
		return last
	}
	defer func() { o.before = nil }()
	return &ast.BlockStmt{List: append(o.before, last)}
}

// header returns init followed by the calls of e.
func (o *orderer) header(init ast.Stmt, e *ast.Expr) ast.Stmt {
	if o.order(e); len(o.before) > 0 && init != nil {
		o.before = slices.Insert(o.before, 0, init)
	} else if len(o.before) == 0 {
		return init
	}
	return o.then(new(ast.EmptyStmt))
}

func (o *orderer) assignment(s *ast.AssignStmt) {
	var operands []*ast.Expr
	for _, target := range s.Lhs {
		operands = append(operands, o.parts(target)...)
	}
	operands = append(operands, addresses(s.Rhs)...)
	if !o.order(operands...) || len(s.Lhs) == len(s.Rhs) || !o.comesFirst(ast.Unparen(s.Rhs[0])) {
		return
	}
	var results []types.Type
	for result := range o.info.TypeOf(s.Rhs[0]).(*types.Tuple).Variables() {
		results = append(results, result.Type())
	}
	s.Rhs = o.temporaries(s.Rhs[0], results...)
}

func addresses(list []ast.Expr) (all []*ast.Expr) {
	for i := range list {
		all = append(all, &list[i])
	}
	return all
}

// order moves the calls of some operands ahead, and reports whether that was needed.
func (o *orderer) order(operands ...*ast.Expr) bool {
	if !o.readsBeforeCall(operands, new(false)) {
		return false
	}
	for _, e := range operands {
		o.hoist(e)
	}
	return true
}

// parts returns the operands of e, in the order in which they are written.
func (o *orderer) parts(e ast.Expr) []*ast.Expr {
	if typed := o.info.Types[e]; typed.Value != nil || typed.IsType() {
		return nil
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return []*ast.Expr{&e.X}
	case *ast.SelectorExpr:
		return []*ast.Expr{&e.X}
	case *ast.StarExpr:
		return []*ast.Expr{&e.X}
	case *ast.UnaryExpr:
		return []*ast.Expr{&e.X}
	case *ast.TypeAssertExpr:
		return []*ast.Expr{&e.X}
	case *ast.BinaryExpr:
		return []*ast.Expr{&e.X, &e.Y}
	case *ast.IndexExpr:
		return []*ast.Expr{&e.X, &e.Index}
	case *ast.KeyValueExpr:
		return []*ast.Expr{&e.Key, &e.Value}
	case *ast.SliceExpr:
		return []*ast.Expr{&e.X, &e.Low, &e.High, &e.Max}
	case *ast.CompositeLit:
		return addresses(e.Elts)
	case *ast.CallExpr:
		return append([]*ast.Expr{&e.Fun}, addresses(e.Args)...)
	}
	return nil
}

// comesFirst holds for what the compiler evaluates in the order of the calls.
func (o *orderer) comesFirst(e ast.Expr) bool {
	if typed := o.info.Types[e]; typed.Value != nil || typed.IsType() {
		return false
	}
	switch e := e.(type) {
	case *ast.CallExpr:
		_, toSlice := o.info.TypeOf(e).Underlying().(*types.Slice)
		return !o.info.Types[e.Fun].IsType() || toSlice && isString(o.info.TypeOf(e.Args[0]))
	case *ast.UnaryExpr:
		return e.Op == token.ARROW
	case *ast.BinaryExpr:
		return e.Op == token.LAND || e.Op == token.LOR
	case *ast.CompositeLit:
		_, isMap := o.info.TypeOf(e).Underlying().(*types.Map)
		return isMap
	case *ast.SliceExpr, *ast.TypeAssertExpr:
		return true
	}
	return false
}

func isString(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsString != 0
}

// mayWrite holds for a call or a receive, during which variables can change.
func (o *orderer) mayWrite(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.CallExpr:
		if builtin, ok := typeutil.Callee(o.info, e).(*types.Builtin); ok {
			return builtin.Name() == "append" || builtin.Name() == "copy"
		}
		return !o.info.Types[e.Fun].IsType()
	case *ast.UnaryExpr:
		return e.Op == token.ARROW
	}
	return false
}

// readsBeforeCall reports whether a call among operands has a variable to its left that is still unread.
func (o *orderer) readsBeforeCall(operands []*ast.Expr, unread *bool) bool {
	return slices.ContainsFunc(operands, func(e *ast.Expr) bool {
		outer := *unread
		if outer && o.mayWrite(*e) || o.readsBeforeCall(o.parts(*e), unread) {
			return true
		}
		switch (*e).(type) {
		case *ast.Ident:
			*unread = outer || o.variable(*e) != nil
		case *ast.StarExpr, *ast.IndexExpr, *ast.SelectorExpr:
			*unread = *unread || o.info.Types[*e].Assignable()
		default:
			if o.comesFirst(*e) {
				*unread = outer
			}
		}
		return false
	})
}

func (o *orderer) variable(e ast.Expr) *types.Var {
	name, _ := ast.Unparen(e).(*ast.Ident)
	if v, ok := o.info.Uses[name].(*types.Var); ok && !v.IsField() {
		return v
	}
	return nil
}

// hoist replaces each part of *e that comes first by a temporary.
func (o *orderer) hoist(e *ast.Expr) {
	first := o.comesFirst(*e)
	switch node := (*e).(type) {
	case *ast.BinaryExpr:
		if o.hoist(&node.X); !first {
			o.hoist(&node.Y)
		} else if right := (&orderer{unit: o.unit}); right.order(&node.Y) {
			*e = o.shortCircuit(node, right)
			return
		}
	case *ast.CompositeLit:
		if !first { // a map's entries are set one by one
			o.hoistAll(o.parts(node))
		}
	default:
		o.hoistAll(o.parts(node))
	}
	if _, several := o.info.TypeOf(*e).(*types.Tuple); first && !several {
		*e = o.temporaries(*e, o.info.TypeOf(*e))[0]
	}
}

func (o *orderer) hoistAll(operands []*ast.Expr) {
	for _, e := range operands {
		o.hoist(e)
	}
}

// shortCircuit spells x && y as "t := x; if t { t = y }", with the calls that right has taken from y.
func (o *orderer) shortCircuit(e *ast.BinaryExpr, right *orderer) ast.Expr {
	result := o.temporaries(e.X, o.info.TypeOf(e))
	rest := right.then(&ast.AssignStmt{Lhs: result, Tok: token.ASSIGN, Rhs: []ast.Expr{e.Y}})
	choice := &ast.IfStmt{Cond: result[0], Body: new(ast.BlockStmt), Else: rest}
	if e.Op == token.LAND {
		choice.Body.List, choice.Else = []ast.Stmt{rest}, nil
	}
	o.before = append(o.before, choice)
	return result[0]
}

// temporaries evaluates e now, and returns the variables that hold its values.
func (o *orderer) temporaries(e ast.Expr, values ...types.Type) (uses []ast.Expr) {
	define := &ast.AssignStmt{TokPos: e.Pos(), Tok: token.DEFINE, Rhs: []ast.Expr{e}}
	for _, t := range values {
		v := types.NewVar(e.Pos(), o.pkg, "·", types.Default(t))
		declared, used := &ast.Ident{NamePos: e.Pos(), Name: v.Name()}, &ast.Ident{NamePos: e.Pos(), Name: v.Name()}
		o.info.Defs[declared], o.info.Uses[used], o.info.Types[used] = v, v, types.TypeAndValue{Type: v.Type()}
		define.Lhs, uses = append(define.Lhs, declared), append(uses, used)
	}
	o.before = append(o.before, define)
	return uses
}
