package advice

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// R gives most distributions a standard scale. Gonum leaves an omitted field at 0,
// and then answers 0, 1 or NaN without complaint.

// neededFields are those of each distuv type that are no use at 0.
var neededFields = map[string][]string{
	"AlphaStable": {"Alpha", "C"}, "Bernoulli": {"P"}, "Beta": {"Alpha", "Beta"}, "Binomial": {"N", "P"},
	"Chi": {"K"}, "ChiSquared": {"K"}, "Exponential": {"Rate"}, "F": {"D1", "D2"}, "Gamma": {"Alpha", "Beta"},
	"GumbelRight": {"Beta"}, "InverseGamma": {"Alpha", "Beta"}, "Laplace": {"Scale"}, "Logistic": {"S"},
	"LogNormal": {"Sigma"}, "NoncentralT": {"Nu"}, "Normal": {"Sigma"}, "Pareto": {"Xm", "Alpha"},
	"Poisson": {"Lambda"}, "StudentsT": {"Sigma", "Nu"}, "Uniform": {"Max"}, "Weibull": {"K", "Lambda"},
}

// fittingMethods make sense before a distribution has its parameters.
var fittingMethods = []string{"Fit", "ConjugateUpdate", "SuffStat", "NumSuffStat", "NumParameters"}

// omission describes what a literal with these elements lacks, or returns "".
func (r *review) omission(t types.Type, elements []ast.Expr) string {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || named.Obj().Pkg() == nil || named.Obj().Pkg().Path() != "gonum.org/v1/gonum/stat/distuv" {
		return ""
	}
	missing := slices.Clone(neededFields[named.Obj().Name()])
	for _, element := range elements {
		pair, keyed := element.(*ast.KeyValueExpr)
		if !keyed {
			return ""
		}
		given := types.ExprString(pair.Key)
		if low := r.Info.Types[pair.Value].Value; given == "Min" && (low == nil || constant.Sign(low) < 0) {
			return ""
		}
		missing = slices.DeleteFunc(missing, func(field string) bool { return field == given })
	}
	if len(missing) == 0 {
		return ""
	}
	example := map[bool]string{true: "0.5", false: "1"}[missing[0] == "P"]
	return fmt.Sprintf("distuv.%s has no default for %s, and the 0 that Go supplies makes its results meaningless; "+
		"give a value, as in %s: %s", named.Obj().Name(), strings.Join(missing, " or "), missing[0], example)
}

// distributions refuses to compute with one that certainly lacks a parameter, and warns of one that may.
func (r *review) distributions() {
	r.noteAdjusted()
	own := map[types.Object]string{} // the omission of each variable that this code has assigned
	assign := func(name *ast.Ident, omission string, stack []ast.Node) {
		own[r.Info.ObjectOf(name)] = omission
		if slices.ContainsFunc(stack[max(len(stack)-3, 0):], r.isShown) {
			r.incomplete[name.Name] = omission
		} else if r.Info.Defs[name] == nil {
			delete(r.incomplete, name.Name)
		}
	}
	stored := map[ast.Expr]bool{}
	store := func(target, value ast.Expr, stack []ast.Node) {
		if name, ok := target.(*ast.Ident); ok {
			literal, omission := literalOf(value), ""
			if literal != nil {
				stored[literal], omission = true, r.omission(r.Info.TypeOf(literal), literal.Elts)
			}
			assign(name, omission, stack)
		}
	}
	ast.PreorderStack(r.Node, nil, func(n ast.Node, stack []ast.Node) bool {
		switch n := n.(type) {
		case *ast.AssignStmt:
			for i, target := range n.Lhs {
				store(target, n.Rhs[min(i, len(n.Rhs)-1)], append(stack, n))
			}
		case *ast.ValueSpec:
			for i, name := range n.Names {
				if n.Values == nil {
					assign(name, r.omission(r.Info.TypeOf(n.Type), nil), stack)
				} else {
					store(name, n.Values[min(i, len(n.Values)-1)], stack)
				}
			}
		case *ast.CompositeLit:
			if omission := r.omission(r.Info.TypeOf(n), n.Elts); omission != "" && !stored[n] && len(n.Elts) > 0 {
				r.warn(n.Pos(), "%s", omission)
			}
		case *ast.SelectorExpr:
			if literal := literalOf(n.X); literal != nil {
				stored[literal] = true
			}
			if omission := r.omissionOfReceiver(n, own, stack); omission != "" {
				r.Reject(n.Pos(), omission)
			}
		}
		return true
	})
}

func (r *review) isShown(n ast.Node) bool {
	stmt, ok := n.(ast.Stmt)
	return ok && slices.Contains(r.Shown, stmt)
}

func (r *review) omissionOfReceiver(method *ast.SelectorExpr, own map[types.Object]string, stack []ast.Node) string {
	selection := r.Info.Selections[method]
	if selection == nil || selection.Kind() != types.MethodVal || slices.Contains(fittingMethods, method.Sel.Name) {
		return ""
	}
	if literal := literalOf(method.X); literal != nil {
		return r.omission(r.Info.TypeOf(literal), literal.Elts)
	}
	name, ok := ast.Unparen(method.X).(*ast.Ident)
	runsLater := func(n ast.Node) bool { _, is := n.(*ast.FuncLit); return is }
	if !ok || r.adjusted[name.Name] || slices.ContainsFunc(stack, runsLater) {
		return ""
	}
	omission, assigned := own[r.Info.Uses[name]]
	if !assigned && r.Shown != nil && r.Info.Uses[name].Pos() < r.Shown[0].Pos() {
		return r.incomplete[name.Name]
	}
	return omission
}

// noteAdjusted finds the names of distributions that may get their parameters after they are made.
func (r *review) noteAdjusted() {
	note := func(x ast.Expr) {
		if name, ok := ast.Unparen(x).(*ast.Ident); ok && r.Info.TypeOf(name) != nil {
			t := r.Info.TypeOf(name)
			if pointer, ok := t.(*types.Pointer); ok {
				t = pointer.Elem()
			}
			if r.omission(t, nil) != "" {
				r.adjusted[name.Name] = true
			}
		}
	}
	ast.PreorderStack(r.Node, nil, func(n ast.Node, stack []ast.Node) bool {
		switch n := n.(type) {
		case *ast.AssignStmt:
			for _, target := range n.Lhs {
				if field, ok := target.(*ast.SelectorExpr); ok && field.Sel.Name != "Src" && field.Sel.Name != "Mu" {
					note(field.X)
				} else if n.Tok != token.DEFINE && !r.isShown(n) { // it may run at any time
					note(target)
				}
			}
		case *ast.UnaryExpr:
			note(n.X)
		case *ast.SelectorExpr:
			if slices.Contains(fittingMethods, n.Sel.Name) {
				note(n.X)
			}
		}
		return true
	})
}

// literalOf returns nil unless x is a composite literal.
func literalOf(x ast.Expr) *ast.CompositeLit {
	literal, _ := ast.Unparen(x).(*ast.CompositeLit)
	return literal
}
