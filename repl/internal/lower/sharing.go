package lower

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"cogpad/repl/internal/effects"
	"cogpad/repl/internal/machine"
)

// judge answers for package sharing.
func (l *Linker) judge(code any, method string, owned []int) bool {
	l.Lock()
	defer l.Unlock()
	return effects.WritesNothing(inspection{seam{Linker: l}}, code, method, owned)
}

// An inspection implements effects.Linker.
type inspection struct{ seam }

func (inspection) Declared(t *machine.Type) types.Type     { return t.Resolver.(resolver).t }
func (s inspection) IsCompiled(pkg *types.Package) bool    { return pkg != nil && s.front.IsCompiled(pkg) }
func (s inspection) Held(slot *machine.Slot) *ssa.Function { return s.held(slot).SSA }

func (s inspection) Current(fn *ssa.Function) *ssa.Function { return s.bodyOf(s.callee(fn)) }

func (s inspection) bodyOf(callee machine.Callee) *ssa.Function {
	if slot, ok := callee.(*machine.Slot); ok {
		return s.Held(slot)
	}
	return nil
}

func (s inspection) Method(t types.Type, method *types.Func) (*types.Func, []int, *ssa.Function) {
	path := ""
	if !method.Exported() {
		path = method.Pkg().Path()
	}
	for _, found := range s.front.Methods(t, path, method.Name()) {
		if method.Type() != nil &&
			!types.Identical(withoutReceiver(method.Signature()), withoutReceiver(found.Func.Signature())) {
			continue
		}
		if types.IsInterface(found.Func.Signature().Recv().Type()) {
			return found.Func, found.Path, nil
		}
		return found.Func, found.Path, s.bodyOf(s.method(found.Func))
	}
	return nil, nil, nil
}
