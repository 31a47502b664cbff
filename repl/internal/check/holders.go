package check

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// A function value keeps the body that it was taken with. So we follow such
// values into the session's variables, to say who may hold one that is outdated.

// A version is one text that a function has had.
type version struct {
	definition *Definition
	source     string
}

// A holding is a version that may be kept at a place, such as "params.Encoding".
type holding struct {
	place string
	version
}

// dealings are what a function's latest body does with function values.
type dealings struct {
	source string
	takes  []*Definition // as values
	stores []*types.Var  // the session's variables that it assigns and that can hold one
}

// noteDealings is told of each declaration of a function.
func (p *Program) noteDealings(fn *types.Func, decl *ast.FuncDecl, info *types.Info) {
	parsed := p.fset.File(decl.Pos())
	t, d := p.texts[parsed], p.definitions[fn]
	now := dealings{source: t.Text[parsed.Offset(decl.Pos())-t.prefix : parsed.Offset(decl.End())-t.prefix]}
	for _, v := range p.versionsIn(decl, info) {
		now.takes = append(now.takes, v.definition)
	}
	for n := range ast.Preorder(decl) {
		if assignment, ok := n.(*ast.AssignStmt); ok {
			for _, target := range assignment.Lhs {
				if v := p.sessionVariable(target, info); v != nil && canHoldFunction(info.TypeOf(target)) {
					now.stores = append(now.stores, v)
				}
			}
		}
	}
	if old, again := p.dealings[d]; again && old.source != now.source {
		p.plan.rewritten = append(p.plan.rewritten, d)
	}
	set(p.plan, p.dealings, d, now)
}

// versionsIn lists the function values that code may come by: itself, from variables, or through its calls.
func (p *Program) versionsIn(code ast.Node, info *types.Info) (found []version) {
	add := func(v version) {
		if !slices.Contains(found, v) {
			found = append(found, v)
		}
	}
	called := map[types.Object]int{} // calls that have not yet met their names
	for n := range ast.Preorder(code) {
		if call, ok := n.(*ast.CallExpr); ok {
			called[typeutil.Callee(info, call)]++
		}
		name, _ := n.(*ast.Ident)
		switch obj := info.Uses[name].(type) {
		case *types.Var:
			for _, h := range p.holdings[obj] {
				add(h.version)
			}
		case *types.Func:
			d := p.definitions[obj.Origin()]
			if called[obj.Origin()]--; called[obj.Origin()] < 0 && d != nil {
				add(version{d, p.dealings[d].source})
			}
			called[obj.Origin()] = max(called[obj.Origin()], 0)
			for _, taken := range p.dealings[d].takes {
				add(version{taken, p.dealings[taken].source})
			}
		}
	}
	return found
}

// noteHoldings follows function values through an entry's statements, whose variables have joined the session.
func (p *Program) noteHoldings(body *ast.BlockStmt, info *types.Info) {
	ast.Inspect(body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.AssignStmt:
			for i, target := range n.Lhs {
				if v := p.sessionVariable(target, info); v != nil && canHoldFunction(info.TypeOf(target)) {
					p.hold(v, types.ExprString(target), p.versionsIn(n.Rhs[min(i, len(n.Rhs)-1)], info), true)
				}
			}
		case *ast.CallExpr:
			for _, v := range p.filledBy(n, info) {
				p.hold(v, v.Name(), p.versionsIn(n, info), false)
			}
		}
		return true
	})
}

// filledBy lists the variables in which a call may store what it is given.
func (p *Program) filledBy(call *ast.CallExpr, info *types.Info) []*types.Var {
	fn, ok := typeutil.Callee(info, call).(*types.Func)
	if !ok {
		return nil
	}
	filled := slices.Clone(p.dealings[p.definitions[fn.Origin()]].stores)
	if fn.Signature().Results().Len() > 0 {
		return filled
	}
	for _, operand := range append([]ast.Expr{call.Fun}, call.Args...) {
		if address, ok := operand.(*ast.UnaryExpr); ok && address.Op == token.AND {
			operand = address.X
		} else if _, isMethod := operand.(*ast.SelectorExpr); operand != call.Fun || !isMethod {
			continue
		}
		if v := p.sessionVariable(operand, info); v != nil && canHoldFunction(v.Type()) {
			filled = append(filled, v)
		}
	}
	return filled
}

func (p *Program) hold(v *types.Var, place string, versions []version, overwrites bool) {
	kept := slices.DeleteFunc(slices.Clone(p.holdings[v]), func(h holding) bool {
		rest, within := strings.CutPrefix(h.place, place)
		return overwrites && within && (rest == "" || rest[0] == '.' || rest[0] == '[')
	})
	for _, version := range versions {
		known := func(h holding) bool { return h.version == version && (!overwrites || h.place == place) }
		if !slices.ContainsFunc(kept, known) {
			kept = append(kept, holding{place, version})
		}
	}
	if len(kept) > 0 || p.holdings[v] != nil {
		set(p.plan, p.holdings, v, kept)
	}
}

// canHoldFunction leaves out errors, and fields of type any, which seldom do.
func canHoldFunction(t types.Type) bool {
	seen := map[types.Type]bool{types.Universe.Lookup("error").Type(): true}
	var can func(t types.Type, inField bool) bool
	can = func(t types.Type, inField bool) bool {
		if seen[t] {
			return false
		}
		seen[t] = true
		switch u := t.Underlying().(type) {
		case *types.Signature:
			return true
		case *types.Interface:
			return !inField || u.NumMethods() > 0
		case *types.Struct:
			fields := slices.Collect(u.Fields())
			return slices.ContainsFunc(fields, func(f *types.Var) bool { return can(f.Type(), true) })
		case interface{ Elem() types.Type }:
			return can(u.Elem(), inField)
		}
		return false
	}
	return t != nil && can(t, false)
}

// holderNotices name the places that may hold a function as it was before the entry.
func (p *Program) holderNotices() (notices []string) {
	outdated := map[*Definition]bool{}
	for _, d := range p.plan.rewritten {
		outdated[d] = false
	}
	for _, r := range p.plan.replaced {
		if fn, ok := r.old.(*types.Func); ok {
			for d := range p.dealings {
				if d.First == fn {
					outdated[d] = true
				}
			}
		}
	}
	for d, replaced := range outdated {
		places := map[string]bool{}
		for v, holdings := range p.holdings {
			for _, h := range holdings {
				if p.names[v.Name()] == v && h.definition == d && (replaced || h.source != p.dealings[d].source) {
					places[h.place] = true
				}
			}
		}
		if len(places) > 0 {
			pronoun := map[bool]string{true: "it", false: "them"}[len(places) == 1]
			notices = append(notices, fmt.Sprintf("%s may still hold the old %s; assign %s again to use the new one",
				enumerate(slices.Collect(maps.Keys(places))), FuncName(d.First), pronoun))
		}
	}
	slices.Sort(notices)
	return notices
}
