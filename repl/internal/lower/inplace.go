package lower

import (
	"go/token"

	"golang.org/x/tools/go/ssa"

	"cogpad/repl/internal/machine"
)

// inPlace returns a variable's own memory, where v can be read from it or computed in it with no copy.
func (w *lowering) inPlace(v ssa.Value) (machine.Loc, bool) {
	if w.alone {
		return machine.Loc{}, false
	}
	if load, ok := v.(*ssa.UnOp); ok && load.Op == token.MUL && w.isUsedUnchanged(load) {
		return w.home(load.X)
	}
	if isArithmetic(v) && len(*v.Referrers()) == 1 {
		store, ok := (*v.Referrers())[0].(*ssa.Store)
		if ok && !isBlankField(store.Addr) && w.follows(store, v.(ssa.Instruction)) {
			return w.home(store.Addr)
		}
	}
	return machine.Loc{}, false
}

func (w *lowering) follows(next, instr ssa.Instruction) bool {
	return next.Block() == instr.Block() && w.order[next] == w.order[instr]+1
}

// isUsedUnchanged reports whether a load's one user is done with it before any memory is written.
func (w *lowering) isUsedUnchanged(load *ssa.UnOp) bool {
	const farthest = 16
	users, rest := *load.Referrers(), load.Block().Instrs[w.order[load]+1:]
	for _, instr := range rest[:min(len(rest), farthest)] {
		if !writesNothing(instr) {
			break
		} else if len(users) == 1 && instr == users[0] {
			return true
		}
	}
	return false
}

func writesNothing(instr ssa.Instruction) bool {
	switch v := instr.(type) {
	case *ssa.BinOp, *ssa.Convert, *ssa.FieldAddr, *ssa.IndexAddr:
		return true
	case *ssa.UnOp:
		return v.Op != token.ARROW
	}
	return false
}
