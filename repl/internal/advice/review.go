package advice

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"cogpad/repl/internal/check"
)

// A Warning is about legal Go that is nearly always a mistake.
type Warning struct {
	Pos     token.Pos
	Message string
}

// A Reviewer looks at a session's code in the order that it is entered.
type Reviewer struct {
	extended   map[string]extension // by the name of a slice
	incomplete map[string]string    // what the distribution in a session variable lacks, by its name
	adjusted   map[string]bool      // the names of distributions that get parameters after they are made
}

// An extension is an append whose result went to another variable.
type extension struct {
	base   types.Object
	target string
}

// A review is the look at one piece of code.
type review struct {
	*Reviewer
	check.Checked
	warnings []Warning
}

// Review returns the warnings about code, or rejects it for a mistake that is certain.
func (reviewer *Reviewer) Review(code check.Checked) []Warning {
	if reviewer.extended == nil {
		*reviewer = Reviewer{map[string]extension{}, map[string]string{}, map[string]bool{}}
	}
	r := review{Reviewer: reviewer, Checked: code}
	ast.PreorderStack(code.Node, nil, func(n ast.Node, stack []ast.Node) bool {
		switch n := n.(type) {
		case *ast.BinaryExpr:
			r.division(n, stack)
			r.power(n)
		case *ast.RangeStmt:
			r.indexAsElement(n)
			r.assignedCopy(n)
		case *ast.AssignStmt:
			r.secondAppend(n)
			r.blankError(n)
		case *ast.ExprStmt:
			r.ignoredError(n)
		case *ast.CallExpr:
			r.printedAddress(n)
		}
		return true
	})
	r.distributions()
	return r.warnings
}

func (r *review) warn(pos token.Pos, format string, args ...any) {
	r.warnings = append(r.warnings, Warning{pos, fmt.Sprintf(format, args...)})
}

func hasInfo(t types.Type, info types.BasicInfo) bool {
	if t == nil {
		return false
	}
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&info != 0
}

func (r *review) is(x ast.Expr, info types.BasicInfo) bool { return hasInfo(r.Info.TypeOf(x), info) }

func (r *review) division(x *ast.BinaryExpr, stack []ast.Node) {
	if x.Op != token.QUO || !r.is(x.X, types.IsInteger) || !r.is(x.Y, types.IsInteger) {
		return
	}
	a, b := r.Info.Types[x.X].Value, r.Info.Types[x.Y].Value
	if a != nil && b != nil && constant.Sign(constant.BinaryOp(constant.ToInt(a), token.REM, constant.ToInt(b))) == 0 {
		return
	}
	becomesFloat := r.is(x, types.IsFloat)
outward:
	for _, outer := range slices.Backward(stack) {
		switch outer := outer.(type) {
		case *ast.ParenExpr, *ast.UnaryExpr, *ast.BinaryExpr:
			becomesFloat = becomesFloat || r.is(outer.(ast.Expr), types.IsFloat)
		case *ast.CallExpr:
			becomesFloat = becomesFloat || r.Info.Types[outer.Fun].IsType() && r.is(outer, types.IsFloat)
			break outward
		default:
			break outward
		}
	}
	if becomesFloat {
		r.warn(x.OpPos, "%s divides integers, so its fraction is lost before it becomes a float; write %s / %s",
			types.ExprString(x), asFloat(x.X), asFloat(x.Y))
	} else if shown, ok := stack[len(stack)-1].(*ast.ExprStmt); ok && isDecimal(x.X) && isDecimal(x.Y) &&
		slices.Contains(r.Shown, ast.Stmt(shown)) {
		r.warn(x.OpPos, "%s divides integers, so its fraction is lost; write %s / %s",
			types.ExprString(x), asFloat(x.X), asFloat(x.Y))
	}
}

// printedAddress finds Go's built-in print used as R's or Python's.
func (r *review) printedAddress(call *ast.CallExpr) {
	builtin, ok := typeutil.Callee(r.Info, call).(*types.Builtin)
	isAddress := func(x ast.Expr) bool { return !r.is(x, types.IsConstType) }
	if ok && strings.HasPrefix(builtin.Name(), "print") && slices.ContainsFunc(call.Args, isAddress) {
		r.warn(call.Pos(), "%s shows only where this value is in memory; write fmt.Println or Show", builtin.Name())
	}
}

func asFloat(x ast.Expr) string {
	if isDecimal(x) {
		return types.ExprString(x) + ".0"
	}
	return "float64(" + types.ExprString(ast.Unparen(x)) + ")"
}

func isDecimal(x ast.Expr) bool {
	literal, ok := x.(*ast.BasicLit)
	return ok && literal.Kind == token.INT && !strings.HasPrefix(literal.Value, "0")
}

func (r *review) power(x *ast.BinaryExpr) {
	if x.Op != token.XOR || r.is(x, types.IsUnsigned) {
		return
	}
	among := func(x ast.Expr, literals ...string) bool { return slices.Contains(literals, types.ExprString(x)) }
	if isDecimal(x.X) && isDecimal(x.Y) || among(x.X, "2", "10") || among(x.Y, "2", "3", "4") {
		r.warn(x.OpPos, "^ is bitwise exclusive or, not a power; write math.Pow(%s, %s)", asFloat(x.X), asFloat(x.Y))
	}
}

// secondAppend finds results of append that may overwrite each other.
func (r *review) secondAppend(stmt *ast.AssignStmt) {
	for i, left := range stmt.Lhs {
		target := types.ExprString(left)
		if len(stmt.Lhs) == len(stmt.Rhs) {
			if base := r.appendedTo(stmt.Rhs[i]); base != nil && base.Name != target {
				now := extension{r.Info.Uses[base], target}
				if earlier := r.extended[base.Name]; earlier.base == now.base && earlier.target != target {
					r.warn(base.Pos(),
						"%s and %s both append to %s, so one may overwrite the other; "+
							"write append(slices.Clone(%[3]s), …)", earlier.target, target, base.Name)
				}
				r.extended[base.Name] = now
			}
		}
		delete(r.extended, target)
	}
}

func (r *review) appendedTo(x ast.Expr) *ast.Ident {
	call, ok := ast.Unparen(x).(*ast.CallExpr)
	if !ok || len(call.Args) < 2 || typeutil.Callee(r.Info, call) != types.Universe.Lookup("append") {
		return nil
	}
	base, _ := call.Args[0].(*ast.Ident)
	return base
}

// fallible returns the name of what x calls, if its last result is an error that matters.
func (r *review) fallible(x ast.Expr) string {
	call, ok := ast.Unparen(x).(*ast.CallExpr)
	if !ok {
		return ""
	}
	last := r.Info.TypeOf(call)
	if results, ok := last.(*types.Tuple); ok && results.Len() > 0 {
		last = results.At(results.Len() - 1).Type()
	}
	if last != types.Universe.Lookup("error").Type() {
		return ""
	}
	if fn, ok := typeutil.Callee(r.Info, call).(*types.Func); ok {
		harmless := []string{"fmt.Print", "fmt.Fprint", "(*strings.Builder).", "(*bytes.Buffer).Write",
			"(*bufio.Writer).Write", "(*encoding/csv.Writer).Write", "(*text/tabwriter.Writer)."}
		begins := func(prefix string) bool { return strings.HasPrefix(fn.FullName(), prefix) }
		if slices.ContainsFunc(harmless, begins) || fn.Name() == "Close" {
			return ""
		}
	}
	return types.ExprString(call.Fun)
}

func (r *review) ignoredError(stmt *ast.ExprStmt) {
	if name := r.fallible(stmt.X); name != "" && !slices.Contains(r.Shown, ast.Stmt(stmt)) {
		r.warn(stmt.Pos(),
			"the error of %s is discarded, so a failure would go unseen; check it, or assign it to _", name)
	}
}

// blankError finds a result that is kept while its error is not.
func (r *review) blankError(stmt *ast.AssignStmt) {
	isKept := func(x ast.Expr) bool { return types.ExprString(x) != "_" }
	last := stmt.Lhs[len(stmt.Lhs)-1]
	if len(stmt.Rhs) > 1 || isKept(last) || !slices.ContainsFunc(stmt.Lhs, isKept) {
		return
	}
	if name := r.fallible(stmt.Rhs[0]); name != "" {
		r.warn(last.Pos(),
			"the error of %s is discarded, so a failure would pass for a result; check it, or write Must(%[1]s(…))",
			name)
	}
}
