package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

func statementsFunc(stmts []ast.Stmt) *ast.FuncDecl {
	body := &ast.BlockStmt{Lbrace: stmts[0].Pos(), List: stmts, Rbrace: stmts[len(stmts)-1].End()}
	return &ast.FuncDecl{Name: ast.NewIdent(Statements), Type: &ast.FuncType{Params: new(ast.FieldList)}, Body: body}
}

// statements compiles a function of stmts, whose outermost variables join the session.
// It is followed if the entry has more statements, after a declaration.
func (p *Program) statements(stmts []ast.Stmt, followed bool) {
	decl := statementsFunc(stmts)
	ast.Inspect(decl.Body, func(n ast.Node) bool {
		if _, ok := n.(*ast.ReturnStmt); ok {
			reject(n.Pos(), "return belongs inside a function; at the prompt, an expression by itself is shown")
		}
		_, literal := n.(*ast.FuncLit)
		return !literal
	})
	u := p.promptUnit(decl)
	u.tolerate = func(err types.Error) bool {
		return strings.HasSuffix(err.Msg, "is not used") && slices.ContainsFunc(stmts, func(stmt ast.Stmt) bool {
			return isExpression(stmt) && ast.Unparen(stmt.(*ast.ExprStmt).X).Pos() >= err.Pos && err.Pos >= stmt.Pos()
		})
	}
	p.check(u)
	p.inspect(u, stmts)
	if showExpressions(stmts, u.info) {
		u = p.promptUnit(decl)
		if problem := attempt(func() { p.check(u) }); problem != nil {
			unwrapped := strings.NewReplacer(" in argument to "+showOrFail, "", " in argument to "+show, "")
			problem.Message = unwrapped.Replace(problem.Message)
			panic(problem)
		}
	}
	p.liftVariables(decl, u)
	p.noteHoldings(decl.Body, u.info)
	p.timeDefers(decl.Body.List, followed, u.info)
	p.plan.run(p.build(u).Func(Statements))
}

// showExpressions wraps each bare expression in a call that shows it, and reports whether there were any.
func showExpressions(stmts []ast.Stmt, info *types.Info) (found bool) {
	for _, stmt := range stmts {
		bare, ok := stmt.(*ast.ExprStmt)
		if !ok || info.Types[bare.X].IsVoid() || isPrinting(bare.X, info) {
			continue
		}
		name := show
		if endsInError(info.TypeOf(bare.X)) {
			name = showOrFail
		}
		pos := bare.Pos()
		bare.X = &ast.CallExpr{
			Fun: &ast.Ident{NamePos: pos, Name: name}, Lparen: pos, Args: []ast.Expr{bare.X}, Rparen: bare.End(),
		}
		found = true
	}
	return found
}

func endsInError(t types.Type) bool {
	if tuple, ok := t.(*types.Tuple); ok {
		t = tuple.At(tuple.Len() - 1).Type()
	}
	return types.Identical(t, types.Universe.Lookup("error").Type())
}

// failShownErrors has Show(f()) treat a last result that is an error as a bare f() would.
func (p *Program) failShownErrors(u *unit) {
	for _, f := range u.files {
		for n := range ast.Preorder(f) {
			call, ok := n.(*ast.CallExpr)
			if !ok || len(call.Args) != 1 {
				continue
			}
			results, several := u.info.TypeOf(call.Args[0]).(*types.Tuple)
			fn := typeutil.StaticCallee(u.info, call)
			if several && fn != nil && fn.FullName() == labPath+".Show" && endsInError(results) {
				name := &ast.Ident{NamePos: call.Pos(), Name: showOrFail}
				u.info.Uses[name], u.info.Types[name] = p.Predeclared(showOrFail), u.info.Types[call.Fun]
				call.Fun = name
			}
		}
	}
}

func isPrinting(x ast.Expr, info *types.Info) bool {
	call, ok := ast.Unparen(x).(*ast.CallExpr)
	if !ok {
		return false
	}
	fn := typeutil.StaticCallee(info, call)
	return fn != nil &&
		(strings.HasPrefix(fn.FullName(), "fmt.Print") || strings.HasPrefix(fn.FullName(), "fmt.Fprint"))
}

// liftVariables turns the declarations of decl's outermost variables into
// assignments to package-level ones: new, or the session's own of the same type.
func (p *Program) liftVariables(decl *ast.FuncDecl, u *unit) {
	globals, reused := new(ast.ValueSpec), map[types.Object]types.Object{}
	var declared []*ast.Ident
	for _, stmt := range decl.Body.List {
		declared = append(declared, namesOf(stmt)...)
	}
	for _, name := range declared {
		v, ok := u.info.Defs[name].(*types.Var)
		if !ok {
			continue
		}
		if old, ok := p.names[name.Name].(*types.Var); ok && p.origins[old.Pkg()] == prompt &&
			types.Identical(old.Type(), v.Type()) {
			reused[v] = old
		} else {
			global := ast.NewIdent(name.Name)
			u.info.Defs[global] = v
			globals.Names = append(globals.Names, global)
			p.bind(v)
		}
		delete(u.info.Defs, name)
		u.info.Uses[name] = v
	}
	for name, obj := range u.info.Uses {
		if old := reused[obj]; old != nil {
			u.info.Uses[name] = old
		}
	}
	for i, stmt := range decl.Body.List {
		decl.Body.List[i] = p.asAssignment(stmt, u.info)
	}
	u.files[0].Decls = append(u.files[0].Decls, &ast.GenDecl{Tok: token.VAR, Specs: []ast.Spec{globals}})
}

func (p *Program) asAssignment(stmt ast.Stmt, info *types.Info) ast.Stmt {
	switch stmt := stmt.(type) {
	case *ast.LabeledStmt:
		stmt.Stmt = p.asAssignment(stmt.Stmt, info)
	case *ast.AssignStmt:
		if stmt.Tok == token.DEFINE {
			stmt.Tok = token.ASSIGN
		}
		name, _ := stmt.Lhs[0].(*ast.Ident)
		if literal, ok := stmt.Rhs[0].(*ast.FuncLit); ok && name != nil {
			p.noteUses(name.Name, literal, info)
		}
	case *ast.DeclStmt:
		block := new(ast.BlockStmt)
		for _, spec := range stmt.Decl.(*ast.GenDecl).Specs {
			if spec, ok := spec.(*ast.ValueSpec); ok && stmt.Decl.(*ast.GenDecl).Tok == token.VAR {
				block.List = append(block.List, p.asAssignment(assignmentOf(spec, info), info))
			}
		}
		return block
	}
	return stmt
}

func assignmentOf(spec *ast.ValueSpec, info *types.Info) *ast.AssignStmt {
	assignment := &ast.AssignStmt{Tok: token.ASSIGN, TokPos: spec.Pos(), Rhs: spec.Values}
	for _, name := range spec.Names {
		assignment.Lhs = append(assignment.Lhs, name)
		if spec.Values == nil {
			zero := ast.NewIdent("nil") // package ssa reads nil as the zero of whatever type it has
			info.Uses[zero] = types.Universe.Lookup("nil")
			info.Types[zero] = types.TypeAndValue{Type: info.TypeOf(spec.Type)}
			assignment.Rhs = append(assignment.Rhs, zero)
		}
	}
	return assignment
}
