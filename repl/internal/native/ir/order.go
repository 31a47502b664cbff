package ir

import "slices"

// A Loop is the blocks from which an edge leads back to a header.
type Loop struct {
	Header *Block
	Parent *Loop
	Nests  bool // it has a loop inside
	Calls  bool // it has a call in a block that is not cold
	GoCall bool // such a call is of Go
}

func (l *Loop) depth() (n int) {
	for ; l != nil; l = l.Parent {
		n++
	}
	return n
}

// IsHeader reports whether b starts a loop.
func (b *Block) IsHeader() bool { return b.Loop != nil && b.Loop.Header == b }

// sort puts the blocks in reverse postorder, so that each follows those that dominate it, and drops those that
// cannot be reached. Of two successors, the one in the deeper loop comes first.
func (f *Func) sort() {
	const unseen, seen = -1, 0
	for _, b := range f.Blocks {
		b.Index = unseen
	}
	order := make([]*Block, 0, len(f.Blocks))
	var visit func(b *Block)
	visit = func(b *Block) {
		b.Index = seen
		succs := b.Succs
		if len(succs) == 2 && succs[0].Loop.depth() >= succs[1].Loop.depth() {
			succs = []*Block{succs[1], succs[0]}
		}
		for _, succ := range succs {
			if succ.Index == unseen {
				visit(succ)
			}
		}
		order = append(order, b)
	}
	visit(f.Blocks[0])
	for _, b := range f.Blocks {
		for b.Index == unseen && len(b.Succs) > 0 {
			b.removeEdge(0)
		}
	}
	slices.Reverse(order)
	f.setBlocks(order)
}

func (f *Func) setBlocks(blocks []*Block) {
	f.Blocks = blocks
	for i, b := range blocks {
		b.Index = i
	}
}

func (b *Block) removeEdge(way int) {
	succ := b.Succs[way]
	from := slices.Index(succ.Preds, b)
	b.Succs, succ.Preds = slices.Delete(b.Succs, way, way+1), slices.Delete(succ.Preds, from, from+1)
	for _, phi := range succ.Phis {
		phi.Args = slices.Delete(phi.Args, from, from+1)
	}
}

// findDominators iterates to a fixed point over sorted blocks.
func (f *Func) findDominators() {
	for _, b := range f.Blocks {
		b.dominator = nil
	}
	f.Blocks[0].dominator = f.Blocks[0]
	for changed := true; changed; {
		changed = false
		for _, b := range f.Blocks[1:] {
			var common *Block
			for _, pred := range b.Preds {
				if pred.dominator != nil {
					common = commonDominator(common, pred)
				}
			}
			changed, b.dominator = changed || b.dominator != common, common
		}
	}
}

func commonDominator(a, b *Block) *Block {
	for a != nil && a != b {
		if a.Index > b.Index {
			a = a.dominator
		} else {
			b = b.dominator
		}
	}
	return b
}

// findLoops takes inner loops first. With goto, a loop can have several ways in; only speed depends on its extent.
func (f *Func) findLoops() {
	for _, b := range f.Blocks {
		b.Loop = nil
	}
	for _, header := range slices.Backward(f.Blocks) {
		work := slices.DeleteFunc(slices.Clone(header.Preds), func(pred *Block) bool {
			return pred.Index < header.Index
		})
		if len(work) == 0 {
			continue
		}
		loop := &Loop{Header: header}
		header.Loop = loop
		for len(work) > 0 {
			b := work[len(work)-1]
			work = work[:len(work)-1]
			inner := b.Loop
			for inner != nil && inner.Parent != nil {
				inner = inner.Parent
			}
			switch {
			case b.Index < header.Index || inner == loop:
			case inner == nil:
				b.Loop, work = loop, append(work, b.Preds...)
			default:
				inner.Parent, loop.Nests, work = loop, true, append(work, inner.Header.Preds...)
			}
		}
	}
	for v := range f.All {
		for loop := v.Block.Loop; loop != nil && v.Op.IsCall() && !v.Block.Cold; loop = loop.Parent {
			loop.Calls, loop.GoCall = true, loop.GoCall || v.Op == CallGo
		}
	}
}

// splitEdges leaves no branch leading to a block that has other predecessors, so that each edge has a place for code.
func (f *Func) splitEdges() {
	for _, from := range f.Blocks {
		for way, to := range from.Succs {
			if len(from.Succs) > 1 && len(to.Preds) > 1 {
				b := Builder{Func: f, Block: f.NewBlock(), Site: from.Last().Site}
				b.Emit(Jump, Int64)
				b.Block.Preds, b.Block.Succs, b.Block.Cold = []*Block{from}, []*Block{to}, to.Cold
				from.Succs[way], to.Preds[slices.Index(to.Preds, from)] = b.Block, b.Block
			}
		}
	}
}

// Arrange splits edges, finds loops, and orders the blocks for emitting: loops in one piece, and cold blocks last.
// Each block still follows its dominators and one of its predecessors.
func (f *Func) Arrange() {
	f.splitEdges()
	f.sort()
	for _, b := range f.Blocks[1:] {
		b.Cold = b.Cold || b.Last().Op == Unreachable ||
			!slices.ContainsFunc(b.Preds, func(pred *Block) bool { return pred.Index < b.Index && !pred.Cold })
	}
	f.findLoops()
	f.sort()
	for _, b := range f.Blocks[1:] { // with goto, the new order may have other edges leading forward
		b.Cold = b.Cold || !slices.ContainsFunc(b.Preds, func(pred *Block) bool {
			return pred.Index < b.Index && !pred.Cold
		})
	}
	f.findLoops()
	var warm, cold []*Block
	for _, b := range f.Blocks {
		if b.Cold {
			cold = append(cold, b)
		} else {
			warm = append(warm, b)
		}
	}
	f.setBlocks(append(warm, cold...))
}

// BackEdges returns the blocks that jump to the header of a loop from within it. Every cycle has one.
func (f *Func) BackEdges() (latches []*Block) {
	f.splitEdges()
	f.sort()
	f.findLoops()
	for _, b := range f.Blocks {
		if len(b.Succs) == 1 && b.Succs[0].Index <= b.Index {
			latches = append(latches, b)
		}
	}
	return latches
}
