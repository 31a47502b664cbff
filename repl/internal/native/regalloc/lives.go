package regalloc

import (
	"slices"

	"cogpad/repl/internal/native/ir"
)

// lives says where each value is still needed. A position counts instructions in the order of the blocks.
type lives struct {
	// by block; its own phis do not enter it, but their arguments leave its predecessors
	entering, leaving [][]*ir.Value
	first             []int // by block, the position before its first instruction
	loopEnds          map[*ir.Loop]int
	uses              [][]int // by value, the positions in order, leaving out cold blocks
	needed            []int   // by value, scratch for deaths
}

func livesOf(f *ir.Func) *lives {
	blocks := len(f.Blocks)
	l := &lives{
		entering: make([][]*ir.Value, blocks), leaving: make([][]*ir.Value, blocks), first: make([]int, blocks),
		loopEnds: map[*ir.Loop]int{}, uses: make([][]int, f.Values), needed: make([]int, f.Values),
	}
	type need struct {
		block *ir.Block
		atEnd bool
	}
	needs, position := make([][]need, f.Values), 0
	use := func(v *ir.Value, at need) {
		if needs[v.ID] = append(needs[v.ID], at); !at.block.Cold {
			l.uses[v.ID] = append(l.uses[v.ID], position)
		}
	}
	for _, b := range f.Blocks {
		l.first[b.Index] = position
		for _, v := range b.Values {
			position++
			for _, arg := range v.Args {
				use(arg, need{b, false})
			}
		}
		for _, succ := range b.Succs {
			for _, phi := range succ.Phis {
				use(phi.Args[slices.Index(succ.Preds, b)], need{b, true})
			}
		}
		for loop := b.Loop; loop != nil && !b.Cold; loop = loop.Parent {
			l.loopEnds[loop] = position
		}
	}
	for v := range f.All {
		for work := needs[v.ID]; len(work) > 0; {
			at := work[len(work)-1]
			work = work[:len(work)-1]
			if at.atEnd {
				include(&l.leaving[at.block.Index], v)
			}
			if at.block != v.Block && include(&l.entering[at.block.Index], v) {
				for _, pred := range at.block.Preds {
					work = append(work, need{pred, true})
				}
			}
		}
	}
	return l
}

// include reports whether v is new to the list. Values come one at a time, so it could only be the last.
func include(list *[]*ir.Value, v *ir.Value) bool {
	if n := len(*list); n > 0 && (*list)[n-1] == v {
		return false
	}
	*list = append(*list, v)
	return true
}

// deaths lists, for each instruction of b, the values that are not needed after it. Constants never are.
func (l *lives) deaths(b *ir.Block) [][]*ir.Value {
	mark := b.Index + 1
	for _, v := range l.leaving[b.Index] {
		l.needed[v.ID] = mark
	}
	deaths := make([][]*ir.Value, len(b.Values))
	for i, v := range slices.Backward(b.Values) {
		if v.Op.HasResult() && l.needed[v.ID] != mark {
			deaths[i] = append(deaths[i], v)
		}
		for _, arg := range v.Args {
			if arg.Op == ir.Const || l.needed[arg.ID] != mark {
				deaths[i], l.needed[arg.ID] = append(deaths[i], arg), mark
			}
		}
	}
	return deaths
}

// far is beyond any position.
const far = 1 << 28

// distance is how long it will be until v is used: far or more, if that is not within the loop.
func (l *lives) distance(v *ir.Value, position int, loop *ir.Loop) int {
	uses := l.uses[v.ID]
	next, _ := slices.BinarySearch(uses, position+1)
	if next < len(uses) && (loop == nil || uses[next] <= l.loopEnds[loop]) {
		return uses[next] - position
	}
	if loop != nil && v.Block.Index < loop.Header.Index {
		start := l.first[loop.Header.Index]
		if again, _ := slices.BinarySearch(uses, start+1); again < next {
			return max(0, l.loopEnds[loop]-position) + uses[again] - start
		}
	}
	if next < len(uses) {
		return far + uses[next] - position
	}
	return 2 * far
}
