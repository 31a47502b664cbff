package lower

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"cogpad/repl/internal/machine"
)

// sharingLimit is the most blocks in a function whose phis are worth a search each.
const sharingLimit = 500

func phisOf(block *ssa.BasicBlock) (phis []*ssa.Phi) {
	for _, instr := range block.Instrs {
		phi, ok := instr.(*ssa.Phi)
		if !ok {
			break
		}
		phis = append(phis, phi)
	}
	return phis
}

// edge gives the phis of a successor their values, all at once.
func (w *lowering) edge(block *ssa.BasicBlock, way int) {
	next := block.Succs[way]
	if pos := loopEntered(block, next); pos.IsValid() { // an interrupt reports it, if the loop has no op of its own
		w.pending = append(w.pending, machine.Placed{Op: func(*machine.Frame) {}, Pos: pos})
	}
	from, phis := slices.Index(next.Preds, block), phisOf(next)
	sources, overwritten := make([]machine.Operand, len(phis)), map[machine.Loc]bool{}
	for i, phi := range phis {
		if sources[i] = w.operand(phi.Edges[from]); sources[i].Loc != w.define(phi).Loc {
			overwritten[w.define(phi).Loc] = true
		}
	}
	for i, src := range sources {
		if overwritten[src.Loc] {
			sources[i].Loc = w.register(src.Type.Runtime)
			w.host(machine.Copy(sources[i].Loc, src))
		}
	}
	for i, phi := range phis {
		w.move(w.define(phi).Loc, sources[i])
	}
}

// loopEntered is the position of a loop, if going from block to next enters one.
func loopEntered(block, next *ssa.BasicBlock) token.Pos {
	if !next.Dominates(block) && slices.ContainsFunc(next.Preds, next.Dominates) {
		for _, instr := range next.Instrs[len(phisOf(next)):] {
			if instr.Pos().IsValid() {
				return instr.Pos()
			}
		}
	}
	return token.NoPos
}

// sharePlaces lets the next value of a loop's counter or sum be computed in its phi's own place.
func (w *lowering) sharePlaces() {
	if len(w.fn.Blocks) > sharingLimit {
		return
	}
	for _, block := range w.fn.Blocks {
		for _, phi := range phisOf(block) {
			for _, edge := range slices.Backward(phi.Edges) {
				next, ok := edge.(*ssa.BinOp)
				if ok && isArithmetic(next) && !is(next, types.IsBoolean) && w.sharing[next] == nil &&
					!w.overlap(phi, next) {
					w.sharing[next] = phi
					break
				}
			}
		}
	}
}

// overlap reports whether one of the two is still needed when the other is written.
func (w *lowering) overlap(phi *ssa.Phi, next *ssa.BinOp) bool {
	_, phiLeaves := liveness(phi, phi.Block())
	nextEnters, _ := liveness(next, next.Block())
	return phiLeaves[next.Block()] || nextEnters[phi.Block()] ||
		slices.ContainsFunc(*phi.Referrers(), func(user ssa.Instruction) bool {
			return user.Block() == next.Block() && w.order[user] > w.order[next]
		})
}

// liveness finds the blocks at whose start, and at whose end, v is still needed.
func liveness(v ssa.Value, home *ssa.BasicBlock) (enters, leaves map[*ssa.BasicBlock]bool) {
	enters, leaves = map[*ssa.BasicBlock]bool{}, map[*ssa.BasicBlock]bool{}
	var need func(block *ssa.BasicBlock)
	need = func(block *ssa.BasicBlock) {
		if block == home || enters[block] {
			return
		}
		enters[block] = true
		for _, pred := range block.Preds {
			leaves[pred] = true
			need(pred)
		}
	}
	for _, user := range *v.Referrers() {
		phi, ok := user.(*ssa.Phi)
		if !ok {
			need(user.Block())
			continue
		}
		for i, pred := range phi.Block().Preds {
			if phi.Edges[i] == v {
				leaves[pred] = true
				need(pred)
			}
		}
	}
	return enters, leaves
}
