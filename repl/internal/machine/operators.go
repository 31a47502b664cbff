package machine

import (
	"cmp"
	"go/token"
	"reflect"
	"unsafe"
)

// The operators here are those on values other than plain numbers, which yaegi
// computes itself.

// Compare is == or != on any comparable type, or against nil.
func Compare(dst Loc, op token.Token, x, y Operand) Op {
	want := op == token.EQL
	switch x.Type.Runtime.Kind() {
	case reflect.String:
		return binary(dst, x.Loc, y.Loc, StringComparisons[op])
	case reflect.Bool:
		return binary(dst, x.Loc, y.Loc, func(a, b bool) bool { return (a == b) == want })
	case reflect.Pointer, reflect.UnsafePointer, reflect.Chan, reflect.Map, reflect.Func, reflect.Slice:
		return binary(dst, x.Loc, y.Loc, func(a, b unsafe.Pointer) bool { return (a == b) == want })
	case reflect.Interface:
		return func(f *Frame) {
			*at[bool](dst, f) = Equal(x.Type.loadInterface(x.at(f)), y.Type.loadInterface(y.at(f))) == want
		}
	}
	return func(f *Frame) { *at[bool](dst, f) = (x.Type.borrow(x.at(f)) == x.Type.borrow(y.at(f))) == want }
}

// Not is the operator !.
func Not(dst, x Loc) Op { return unary(dst, x, func(b bool) bool { return !b }) }

// JoinStrings is the operator + on strings.
func JoinStrings(a, b string) string { return a + b }

// StringComparisons are the operators that compare strings.
var StringComparisons = map[token.Token]func(a, b string) bool{
	token.EQL: func(a, b string) bool { return a == b },
	token.NEQ: func(a, b string) bool { return a != b },
	token.LSS: func(a, b string) bool { return a < b },
	token.LEQ: func(a, b string) bool { return a <= b },
	token.GTR: func(a, b string) bool { return a > b },
	token.GEQ: func(a, b string) bool { return a >= b },
}

// Strings joins or orders two strings.
func Strings(dst Loc, op token.Token, x, y Loc) Op {
	if op == token.ADD {
		return binary(dst, x, y, JoinStrings)
	}
	return binary(dst, x, y, StringComparisons[op])
}

// Complex is arithmetic on complex numbers. With a nil y, it negates x.
func Complex(dst Loc, op token.Token, x Operand, y *Loc) Op {
	if x.Type.Runtime.Kind() == reflect.Complex64 {
		return complexArithmetic[complex64](dst, op, x.Loc, y)
	}
	return complexArithmetic[complex128](dst, op, x.Loc, y)
}

func complexArithmetic[C complex64 | complex128](dst Loc, op token.Token, x Loc, y *Loc) Op {
	if y == nil {
		return unary(dst, x, func(a C) C { return -a })
	}
	return binary(dst, x, *y, ComplexOperator[C](op))
}

// ComplexOperator returns one of the four operators. Both engines call it, since Go may fuse its arithmetic.
//
//go:noinline
func ComplexOperator[C complex64 | complex128](op token.Token) func(a, b C) C {
	return map[token.Token]func(a, b C) C{
		token.ADD: func(a, b C) C { return a + b },
		token.SUB: func(a, b C) C { return a - b },
		token.MUL: func(a, b C) C { return a * b },
		token.QUO: func(a, b C) C { return a / b },
	}[op]
}

// CheckDivisor panics, at a known position, if an integer is zero.
func CheckDivisor(x Operand) Op { return numberOps[x.Type.Runtime.Kind()].checkDivisor(x.Loc) }

func checkDivisor[T number](x Loc) Op {
	return func(f *Frame) {
		if *at[T](x, f) == 0 {
			panic(errDivisor)
		}
	}
}

// CheckShift panics if a signed count is negative.
func CheckShift(count Operand) Op { return numberOps[count.Type.Runtime.Kind()].checkShift(count.Loc) }

func checkShift[T number](count Loc) Op {
	return func(f *Frame) {
		if *at[T](count, f) < 0 {
			panic(errShift)
		}
	}
}

// Extreme is min or max of two values.
func Extreme(dst Loc, largest bool, x, y Operand) Op {
	if x.Type.Runtime.Kind() == reflect.String {
		return extreme[string](dst, largest, x.Loc, y.Loc)
	}
	return numberOps[x.Type.Runtime.Kind()].extreme(dst, largest, x.Loc, y.Loc)
}

func extreme[T cmp.Ordered](dst Loc, largest bool, x, y Loc) Op {
	if largest {
		return func(f *Frame) { *at[T](dst, f) = max(*at[T](x, f), *at[T](y, f)) }
	}
	return func(f *Frame) { *at[T](dst, f) = min(*at[T](x, f), *at[T](y, f)) }
}
