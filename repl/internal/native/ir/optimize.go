package ir

import "slices"

// Optimize puts the function in SSA form, and removes the work that it can. It never reorders or fuses arithmetic
// on floats, and never removes or moves a check that could fail.
func (f *Func) Optimize() {
	const rounds = 12 // an object that holds another's address goes first, and the other in the next round
	for round := 1; ; round++ {
		f.sort()
		f.removeVariables()
		f.removeNeedlessPhis()
		f.Tidy()
		if round == rounds || !f.dissolveObjects() {
			return
		}
	}
}

// Tidy simplifies a function that is in SSA form.
func (f *Func) Tidy() {
	f.sort()
	f.simplify()
	f.sort()
	f.removeNeedlessPhis()
	f.removeUnused()
}

// removeUnused keeps what has an effect, and what that needs. Parameters and results are known by their order.
func (f *Func) removeUnused() {
	used := make([]bool, f.Values)
	var use func(v *Value)
	use = func(v *Value) {
		if !used[v.ID] {
			used[v.ID] = true
			for _, arg := range v.Args {
				use(arg)
			}
		}
	}
	for v := range f.All {
		if v.Op >= Param {
			use(v)
		}
	}
	unused := func(v *Value) bool { return !used[v.ID] }
	for _, b := range f.Blocks {
		b.Phis, b.Values = slices.DeleteFunc(b.Phis, unused), slices.DeleteFunc(b.Values, unused)
	}
}

// An expression identifies a computation, or with the op Check, a comparison that holds.
type expression struct {
	op     Op
	kind   Kind
	cond   Cond
	scale  uint8
	n      int64
	args   [4]*Value
	memory int // for a load, which state of memory it reads
}

// A simplifier goes down the tree of dominators, knowing what has been computed and checked on the way.
type simplifier struct {
	Builder
	known  map[expression]*Value
	learnt []expression // in order, so that they can be forgotten
	memory int
}

func (f *Func) simplify() {
	f.findDominators()
	children := make([][]*Block, len(f.Blocks))
	for _, b := range f.Blocks[1:] {
		children[b.dominator.Index] = append(children[b.dominator.Index], b)
	}
	s := simplifier{Builder: Builder{Func: f}, known: map[expression]*Value{}}
	var visit func(b *Block)
	visit = func(b *Block) {
		before := len(s.learnt)
		s.enter(b)
		s.Rewrite(b, s.instruction)
		for _, child := range children[b.Index] {
			visit(child)
		}
		for _, e := range s.learnt[before:] {
			delete(s.known, e)
		}
		s.learnt = s.learnt[:before]
	}
	visit(f.Blocks[0])
	f.Resolve()
}

func (s *simplifier) learn(e expression, v *Value) {
	if s.known[e] == nil {
		s.known[e], s.learnt = v, append(s.learnt, e)
	}
}

func fact(a *Value, cond Cond, b *Value) expression {
	if a.ID > b.ID {
		a, cond, b = b, cond.Swapped(), a
	}
	return expression{op: Check, cond: cond, args: [4]*Value{a, b}}
}

// condition returns the comparison of integers that holds on the way into a block with one predecessor.
func (b *Block) condition() (expression, bool) {
	if len(b.Preds) != 1 {
		return expression{}, false
	}
	branch := b.Preds[0].Last()
	if branch.Op != Branch || branch.Args[0].Kind.IsFloat() {
		return expression{}, false
	}
	cond := branch.Cond
	if b.Preds[0].Succs[1] == b {
		cond = cond.Negated()
	}
	return fact(branch.Args[0], cond, branch.Args[1]), true
}

func (s *simplifier) enter(b *Block) {
	s.memory++
	if e, ok := b.condition(); ok && b.dominator == b.Preds[0] {
		s.learn(e, b.Preds[0].Last())
	}
}

// holds reports whether a cond b is sure to be true here.
func (s *simplifier) holds(a *Value, cond Cond, b *Value) bool {
	switch {
	case a.Kind.IsFloat():
		return false
	case a.Op == Const && b.Op == Const:
		return cond.Holds(a.Int, b.Int)
	case a == b:
		return cond.Holds(0, 0)
	case cond == NotEqual && b.Is(0) && a.Op == New,
		cond == AboveEqual && b.Is(0),
		cond == Below && isCounter(a) && s.known[fact(a, Less, b)] != nil,
		cond == Below && b.Op == Const && a.Op == And && a.Args[1].Op == Const && Below.Holds(a.Args[1].Int, b.Int):
		return true
	}
	return s.known[fact(a, cond, b)] != nil
}

// isCounter reports whether v is never negative, since it rises by ones from a small start. No run is long enough
// for it to overflow.
func isCounter(v *Value) bool {
	successor := func(v *Value) *Value {
		if v.Op == Add && v.Args[1].resolved().Is(1) {
			return v.Args[0].resolved()
		}
		return nil
	}
	phi, least := v, int64(0)
	if before := successor(v); before != nil {
		phi, least = before, -1
	}
	return phi.Op == Phi && !slices.ContainsFunc(phi.Args, func(arg *Value) bool {
		arg = arg.resolved()
		return successor(arg) != phi && (arg.Op != Const || arg.Int < least || arg.Int > maxOffset)
	})
}

// instruction returns what replaces v, or nil.
func (s *simplifier) instruction(v *Value) *Value {
	v.resolveArgs()
	switch v.Op {
	case Address, Load, Store:
		s.foldAddress(v)
	case Compare, Select, Check, Branch:
		if decided := s.comparison(v); decided != nil {
			return decided
		}
	}
	if v.Op == Store || v.Op.IsCall() {
		s.memory++
	}
	if !v.Op.IsPure() && v.Op != Load {
		return nil
	}
	if folded := s.fold(v); folded != nil {
		return folded
	}
	e := expression{op: v.Op, kind: v.Kind, cond: v.Cond, scale: v.Scale, n: v.Int}
	if copy(e.args[:], v.Args); v.Op == Load {
		e.memory = s.memory
	}
	earlier := s.known[e]
	s.learn(e, v)
	return earlier
}

func (s *simplifier) comparison(v *Value) *Value {
	if inner := v.Args[0]; v.Op == Branch && inner.Op == Compare && v.Cond == NotEqual && v.Args[1].Is(0) {
		v.Cond, v.Args = inner.Cond, slices.Clone(inner.Args)
	}
	a, b := v.Args[0], v.Args[1]
	yes, no := s.holds(a, v.Cond, b), s.holds(a, v.Cond.Negated(), b)
	switch {
	case v.Op == Check && (yes || a.Op == Address && v.Cond == NotEqual && b.Is(0)): // a field or an element
		return s.Int(0)
	case v.Op == Check: // its arguments keep their order, for the message
		s.learn(fact(a, v.Cond, b), v)
	case !yes && !no:
		if a.Op == Const && !a.Kind.IsFloat() {
			v.swap()
		}
	case v.Op == Branch:
		v.Block.removeEdge(count(yes))
		v.Op, v.Args = Jump, nil
	case v.Op == Select:
		return v.Args[3-count(yes)]
	default:
		return s.Int(int64(count(yes)))
	}
	return nil
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
