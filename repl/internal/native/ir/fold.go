package ir

import (
	"math/bits"
	"slices"
)

// foldAddress takes into v the Address that it starts from, and an index that is constant.
func (s *simplifier) foldAddress(v *Value) {
	base, index := v.Addressing()
	stored := v.Args[1+count(index != nil):]
	if index != nil && index.Op == Const && 0 <= index.Int && index.Int < maxOffset &&
		v.Int+index.Int<<v.Scale < maxOffset {
		v.Int, v.Scale, index = v.Int+index.Int<<v.Scale, 0, nil
	}
	if base.Op == Address && v.Int+base.Int < maxOffset {
		if inner, innerIndex := base.Addressing(); innerIndex == nil {
			v.Int, base = v.Int+base.Int, inner
		} else if index == nil {
			v.Int, v.Scale, base, index = v.Int+base.Int, base.Scale, inner, innerIndex
		}
	}
	if index == nil {
		v.Args = slices.Concat([]*Value{base}, stored)
	} else {
		v.Args = slices.Concat([]*Value{base, index}, stored)
	}
}

// fold returns a cheaper value that equals v, or nil. It may also change v.
func (s *simplifier) fold(v *Value) *Value {
	a := v.Args[0]
	switch {
	case v.Op == Address && len(v.Args) == 1 && v.Int == 0, v.Op == Extend &&
		(a.Kind == v.Kind && a.Op == Load || !v.Kind.IsNarrow()):
		return a
	case v.Op == Extend && a.Op == Const:
		return s.Int(v.Kind.Wrap(a.Int))
	case v.Op == Max && a.Is(0):
		v.Args[0], v.Args[1] = v.Args[1], a
	case v.Op < Add || v.Op > Sar:
		return nil
	case a.Op == Const && slices.Contains([]Op{Add, Mul, And, Or, Xor}, v.Op) && !isNaN(a):
		v.Args[0], v.Args[1] = v.Args[1], a
	}
	if a, b := v.Args[0], v.Args[1]; !v.Kind.IsFloat() && b.Op == Const {
		return s.foldConstant(v, a, b.Int)
	}
	return nil
}

// isNaN matters since the sum of two NaNs has the bits of the first.
func isNaN(c *Value) bool {
	return c.Kind == Float64 && c.Int&(1<<63-1) > 0x7ff<<52 || c.Kind == Float32 && c.Int&(1<<31-1) > 0xff<<23
}

func (s *simplifier) foldConstant(v, a *Value, n int64) *Value {
	if a.Op == Const {
		if result, ok := compute(v.Op, a.Int, n); ok {
			return s.Int(result)
		}
	}
	power, log := n > 0 && n&(n-1) == 0, s.Int(int64(bits.TrailingZeros64(uint64(n))))
	switch {
	case n == 0 && slices.Contains([]Op{Add, Sub, Or, Xor, Shl, Shr, Sar}, v.Op),
		n == 1 && slices.Contains([]Op{Mul, Div, UDiv}, v.Op):
		return a
	case v.Op == Mul && power:
		v.Op, v.Args[1] = Shl, log
	case v.Op == UDiv && power:
		v.Op, v.Args[1] = Shr, log
	case v.Op == URem && power, v.Op == Rem && power && isCounter(a):
		v.Op, v.Args[1] = And, s.Int(n-1)
	case v.Op == Div && n > 1:
		return s.quotient(a, n)
	case v.Op == Rem && n > 1:
		return s.Binary(Sub, a, s.Binary(Mul, s.quotient(a, n), s.Int(n)))
	}
	return nil
}

// quotient divides by a constant above 1 with a multiplication. With 2ˢ the least power of two that is not below n,
// and m = ⌊2⁶³⁺ˢ/n⌋ + 1, a/n is ⌊a·m/2⁶³⁺ˢ⌋, plus 1 if a is negative. As a signed number, m is 2⁶⁴ too small.
func (s *simplifier) quotient(a *Value, n int64) *Value {
	shift := int64(bits.Len64(uint64(n - 1)))
	m, _ := bits.Div64(1<<(shift-1), 0, uint64(n))
	high := s.Binary(Add, s.Binary(MulHigh, a, s.Int(int64(m+1))), a)
	return s.Binary(Sub, s.Binary(Sar, high, s.Int(shift-1)), s.Binary(Sar, a, s.Int(63)))
}

func compute(op Op, a, b int64) (int64, bool) {
	switch op {
	case Add:
		return a + b, true
	case Sub:
		return a - b, true
	case Mul:
		return a * b, true
	case And:
		return a & b, true
	case Or:
		return a | b, true
	case Xor:
		return a ^ b, true
	case Shl:
		return a << (b & 63), true
	case Shr:
		return int64(uint64(a) >> (b & 63)), true
	case Sar:
		return a >> (b & 63), true
	}
	return 0, false
}
