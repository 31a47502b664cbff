package regalloc

import (
	"cmp"
	"slices"

	"cogpad/repl/internal/native/ir"
)

// reserve is how many registers of each class a loop leaves for the values that it computes.
const reserve = 2

// enter chooses what the registers hold at the start of b.
func (a *allocator) enter(b *ir.Block) {
	var before []*registers
	var from int // the predecessor that suits itself
	for i, pred := range b.Preds {
		if end := a.ends[pred.Index]; end != nil {
			if before = append(before, end); len(before) == 1 || end.count() > a.ends[b.Preds[from].Index].count() {
				from = i
			}
		}
	}
	a.now = registers{}
	if len(before) == 0 {
		return
	}
	model, live := a.ends[b.Preds[from].Index], a.entering[b.Index]
	var invariants []*ir.Value
	if b.IsHeader() {
		invariants = a.invariants(b)
		live = invariants
	}
	for r, held := range model {
		if held.value == nil || !slices.Contains(live, held.value) {
			continue
		}
		everywhere, dirty := true, false
		for _, end := range before {
			at := end.find(held.value)
			everywhere, dirty = everywhere && at != noRegister, dirty || at != noRegister && end[at].dirty
		}
		if everywhere || dirty {
			a.now[r] = holding{held.value, dirty}
		}
	}
	for _, phi := range b.Phis {
		if r := model.find(phi.Args[from]); r != noRegister && a.now[r].value == nil {
			a.define(phi, r)
		}
	}
	for _, phi := range b.Phis {
		if r := a.vacant(phi, noRegister); r != noRegister && a.now.find(phi) == noRegister {
			a.define(phi, r)
		}
	}
	for _, v := range invariants {
		if a.now.find(v) == noRegister {
			a.now[a.vacant(v, noRegister)] = holding{value: v}
		}
	}
	if b.IsHeader() {
		a.saveIfCrowded(invariants, a.Ints)
		a.saveIfCrowded(invariants, a.Floats)
	}
}

func (rs *registers) count() (n int) {
	for _, held := range rs {
		if held.value != nil {
			n++
		}
	}
	return n
}

// invariants are the values from outside a loop that should be in registers as it starts. A loop that has a call or
// another loop would only lose them, and have to fetch them again for each turn.
func (a *allocator) invariants(header *ir.Block) []*ir.Value {
	if header.Loop.Calls || header.Loop.Nests {
		return nil
	}
	distance := func(v *ir.Value) int { return a.distance(v, a.position, header.Loop) }
	room := map[bool]int{false: len(a.Ints) - reserve, true: len(a.Floats) - reserve}
	for _, phi := range header.Phis {
		room[phi.Kind.IsFloat()]--
	}
	values := slices.SortedStableFunc(slices.Values(a.entering[header.Index]), func(v, w *ir.Value) int {
		return cmp.Compare(distance(v), distance(w))
	})
	return slices.DeleteFunc(values, func(v *ir.Value) bool {
		room[v.Kind.IsFloat()]--
		return room[v.Kind.IsFloat()] < 0 || distance(v) >= far
	})
}

// saveIfCrowded has invariants that may lose their registers saved before the loop, and not in it.
func (a *allocator) saveIfCrowded(invariants []*ir.Value, class []Register) {
	free := 0
	for _, r := range class {
		if a.now[r].value == nil {
			free++
		}
	}
	for _, r := range class {
		if free <= reserve && slices.Contains(invariants, a.now[r].value) {
			a.now[r].dirty = false
		}
	}
}

// reconcile adds, before the jump from one block to another, the moves that put values where the other expects them.
func (a *allocator) reconcile(from, to *ir.Block) {
	have, want := a.ends[from.Index], a.starts[to.Index]
	var moves []move
	for r, held := range have {
		if at := want.find(held.value); held.dirty && (at == noRegister || !want[at].dirty) &&
			slices.Contains(a.entering[to.Index], held.value) {
			moves = append(moves, move{a.slot(held.value), At(Register(r)), held.value.Kind})
		}
	}
	for r, held := range want {
		if v := held.value; v != nil && v.Block != to {
			moves = append(moves, move{At(Register(r)), a.place(v, have), v.Kind})
		}
	}
	for _, phi := range to.Phis {
		moves = append(moves, move{a.place(phi, want), a.place(phi.Args[slices.Index(to.Preds, from)], have), phi.Kind})
	}
	code := a.Blocks[from.Index]
	jump := code[len(code)-1]
	a.block, a.Blocks[from.Index] = from, code[:len(code)-1]
	a.moveAtOnce(moves)
	a.add(jump)
}

type move struct {
	dst, src Place
	kind     ir.Kind
}

// moveAtOnce orders moves so that none overwrites what another has yet to read.
func (a *allocator) moveAtOnce(moves []move) {
	moves = slices.DeleteFunc(moves, func(m move) bool { return m.dst == m.src })
	for len(moves) > 0 {
		next := slices.IndexFunc(moves, func(m move) bool {
			return !slices.ContainsFunc(moves, func(other move) bool { return other.src == m.dst })
		})
		if next >= 0 {
			a.move(moves[next])
			moves = slices.Delete(moves, next, next+1)
			continue
		}
		a.move(move{At(a.Spare), moves[0].src, moves[0].kind}) // only cycles are left
		moves[0].src = At(a.Spare)
	}
}
