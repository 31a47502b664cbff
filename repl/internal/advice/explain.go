package advice

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"cogpad/internal/suggest"
	"cogpad/repl/internal/check"
)

// Explain returns a compile error's message, with a spelling if one is near, and perhaps a hint.
func Explain(front *check.Program, problem *check.Problem) (message, hint string) {
	e := explanation{front: front, Problem: problem, path: pathTo(problem)}
	message = regexp.MustCompile(`"main"\.|\bmain\.|·`).ReplaceAllString(problem.Message, "")
	if problem.Syntax {
		plainer := strings.NewReplacer("found 'EOF'", "found the end", "found newline", "found the end of the line")
		message = plainer.Replace(message)
	}
	for _, find := range []func(string) string{
		e.lineHabit, e.hiddenPackage, e.undeclared, e.oldType, e.indexedTable, messageHabit,
	} {
		if hint = find(message); hint != "" {
			return message, hint
		}
	}
	if name, ok := e.innermost().(*ast.Ident); ok && matches(`undefined|^unknown field|not exported`, message) &&
		!strings.Contains(message, "but does have") {
		message += suggest.Clause(name.Name, e.candidates(name))
	}
	return message, ""
}

// ExplainPanic returns a hint for a panic's message, or "".
func ExplainPanic(message string) string {
	m := regexp.MustCompile(`index out of range \[(\d+)\] with length (\d+)`).FindStringSubmatch(message)
	if m != nil && m[1] == m[2] && m[1] != "0" {
		return "indices run from 0 to len(xs)-1"
	}
	for _, h := range panicHabits {
		if matches(h.message, message) {
			return h.hint
		}
	}
	return ""
}

type explanation struct {
	*check.Problem
	front *check.Program
	path  []ast.Node // to the innermost node that starts at the problem
}

func pathTo(problem *check.Problem) (path []ast.Node) {
	for _, file := range problem.Files {
		ast.PreorderStack(file, nil, func(n ast.Node, stack []ast.Node) bool {
			if n.Pos() == problem.Pos {
				path = append(slices.Clone(stack), n)
			}
			return true
		})
	}
	return path
}

func (e explanation) ancestor(generations int) ast.Node {
	if generations >= len(e.path) {
		return nil
	}
	return e.path[len(e.path)-1-generations]
}

func (e explanation) innermost() ast.Node { return e.ancestor(0) }

func (e explanation) lineHabit(message string) string {
	place, _ := e.front.Locate(e.Pos)
	line := regexp.MustCompile(`"(\\.|[^"\\])*"|//.*`).ReplaceAllString(place.Text, `""`)
	for _, h := range lineHabits {
		if (h.message == "" && e.Syntax || h.message != "" && matches(h.message, message)) && matches(h.line, line) {
			return h.hint
		}
	}
	return ""
}

func messageHabit(message string) string {
	for _, h := range messageHabits {
		pattern := regexp.MustCompile(h.message)
		if found := pattern.FindStringSubmatchIndex(message); found != nil {
			return string(pattern.ExpandString(nil, h.hint, message, found))
		}
	}
	return ""
}

func (e explanation) hiddenPackage(string) string {
	selector, ok := e.ancestor(1).(*ast.SelectorExpr)
	if !ok {
		return ""
	}
	name, ok := selector.X.(*ast.Ident)
	if !ok {
		return ""
	}
	pkg, ok := e.front.Predeclared(name.Name).(*types.PkgName)
	if !ok {
		return ""
	}
	switch e.Info.Uses[name].(type) {
	case nil:
		if e.front.Lookup(name.Name) == types.Object(pkg) {
			return fmt.Sprintf("a package file imports what it uses: add import %q", e.front.ImportPath(pkg.Imported()))
		}
	case *types.PkgName:
		return ""
	}
	return fmt.Sprintf("your %s hides the package %[1]s; use another name, and import %q to have the package back",
		name.Name, e.front.ImportPath(pkg.Imported()))
}

func (e explanation) undeclared(message string) string {
	name, ok := e.innermost().(*ast.Ident)
	if !ok || message != "undefined: "+name.Name {
		return ""
	}
	near := suggest.Nearest(name.Name, e.candidates(name))
	if assignment, ok := e.ancestor(1).(*ast.AssignStmt); ok && slices.Contains(assignment.Lhs, ast.Expr(name)) {
		hint := fmt.Sprintf("declare a new variable with :=, as in %s := …; plain = assigns to one that exists",
			name.Name)
		if near != "" && len(name.Name) > 2 {
			hint += fmt.Sprintf(", such as %s", near)
		}
		return hint
	}
	_, called := e.ancestor(1).(*ast.CallExpr)
	if instead, ok := foreignNames[name.Name]; ok && (len(name.Name) > 1 || called) {
		return fmt.Sprintf("for %s, use %s", name.Name, instead)
	}
	return ""
}

func (e explanation) oldType(message string) string {
	mismatch := regexp.MustCompile(`type ([^()]+)\) as (.+?) value|mismatched types (\S+) and ([^\s)]+)`)
	m := mismatch.FindStringSubmatch(message)
	if m != nil && m[1]+m[3] == m[2]+m[4] {
		return "the type has been declared again since this value was made, and is a new type; make the value again"
	}
	return ""
}

// indexedTable explains the brackets by which R and pandas reach columns and rows.
func (e explanation) indexedTable(message string) string {
	for _, n := range slices.Backward(e.path) {
		var table, index ast.Expr
		switch n := n.(type) {
		case *ast.IndexExpr:
			table, index = n.X, n.Index
		case *ast.IndexListExpr:
			table = n.X
		case *ast.SliceExpr:
			table = n.X
		case *ast.SelectorExpr:
			if isColumnName := !n.Sel.IsExported() && strings.Contains(message, "undefined"); isColumnName &&
				suggest.Nearest(n.Sel.Name, e.candidates(n.Sel)) == "" {
				table, index = n.X, &ast.BasicLit{Kind: token.STRING, Value: strconv.Quote(n.Sel.Name)}
			}
		}
		t := e.Info.TypeOf(table)
		if t == nil || strings.TrimPrefix(TypeName(t), "*") != "table.Table" {
			continue
		}
		name := types.ExprString(table)
		literal, ok := index.(*ast.BasicLit)
		if ok && literal.Kind == token.STRING || hasInfo(e.Info.TypeOf(index), types.IsString) {
			return fmt.Sprintf("a table gives a column by a method: Must(%s.Floats(%s)) for numbers, "+
				"or Must(%[1]s.Strings(%[2]s)) for text", name, types.ExprString(index))
		}
		return fmt.Sprintf("a table takes no brackets; %s.Slice(from, to) gives rows, "+
			"and Must(%[1]s.Floats(\"name\")) a column; see :doc table.Table", name)
	}
	return ""
}

// candidates are the names that could stand where name does.
func (e explanation) candidates(name *ast.Ident) []string {
	switch parent := e.ancestor(1).(type) {
	case *ast.SelectorExpr:
		if parent.Sel != name {
			break
		}
		qualifier, _ := parent.X.(*ast.Ident)
		if pkg, ok := e.Info.Uses[qualifier].(*types.PkgName); ok {
			return Exports(pkg.Imported())
		} else if t := e.Info.TypeOf(parent.X); t != nil {
			return Members(t)
		}
		return nil
	case *ast.KeyValueExpr:
		if t := e.Info.TypeOf(e.ancestor(2).(ast.Expr)); t != nil && parent.Key == ast.Expr(name) && Fields(t) != nil {
			return Fields(t)
		}
	}
	var own []string
	for _, obj := range e.front.Declared() {
		own = append(own, obj.Name())
	}
	for declared, obj := range e.Info.Defs {
		if obj != nil && obj.Parent() != nil && (declared.Pos() < name.Pos() || obj.Parent() == obj.Pkg().Scope()) {
			own = append(own, declared.Name)
		}
	}
	all := slices.Concat(e.front.Visible(), own)
	if _, selected := e.ancestor(1).(*ast.SelectorExpr); !selected { // so no package was meant
		packages := e.front.Packages()
		all = slices.DeleteFunc(all, func(other string) bool { return slices.Contains(packages, other) })
		all = append(all, own...)
	}
	// Of two that are as near, the user's own is the likelier.
	if mine := suggest.Nearest(name.Name, own); mine != "" &&
		suggest.Distance(name.Name, mine) <= suggest.Distance(name.Name, suggest.Nearest(name.Name, all)) {
		return own
	}
	return all
}
