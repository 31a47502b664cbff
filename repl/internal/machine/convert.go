package machine

import (
	"reflect"
	"unicode/utf8"
)

type number interface {
	int | int8 | int16 | int32 | int64 | uint | uint8 | uint16 | uint32 | uint64 | uintptr | float32 | float64
}

// numberKind makes the ops for one kind of number.
type numberKind struct {
	convert                  func(dst Loc, to reflect.Kind, x Loc) Op
	extreme                  func(dst Loc, largest bool, x, y Loc) Op
	checkDivisor, checkShift func(Loc) Op
}

func kindOf[T number]() numberKind {
	return numberKind{convertFrom[T], extreme[T], checkDivisor[T], checkShift[T]}
}

var numberOps = [...]numberKind{
	reflect.Int: kindOf[int](), reflect.Int8: kindOf[int8](), reflect.Int16: kindOf[int16](),
	reflect.Int32: kindOf[int32](), reflect.Int64: kindOf[int64](),
	reflect.Uint: kindOf[uint](), reflect.Uint8: kindOf[uint8](), reflect.Uint16: kindOf[uint16](),
	reflect.Uint32: kindOf[uint32](), reflect.Uint64: kindOf[uint64](), reflect.Uintptr: kindOf[uintptr](),
	reflect.Float32: kindOf[float32](), reflect.Float64: kindOf[float64](),
}

func convertFrom[From number](dst Loc, to reflect.Kind, x Loc) Op {
	return [...]func(dst, x Loc) Op{
		reflect.Int: convert[From, int], reflect.Int8: convert[From, int8], reflect.Int16: convert[From, int16],
		reflect.Int32: convert[From, int32], reflect.Int64: convert[From, int64],
		reflect.Uint: convert[From, uint], reflect.Uint8: convert[From, uint8], reflect.Uint16: convert[From, uint16],
		reflect.Uint32: convert[From, uint32], reflect.Uint64: convert[From, uint64],
		reflect.Uintptr: convert[From, uintptr],
		reflect.Float32: convert[From, float32], reflect.Float64: convert[From, float64],
	}[to](dst, x)
}

func convert[From, To number](dst, x Loc) Op {
	return func(f *Frame) { *at[To](dst, f) = To(*at[From](x, f)) }
}

// IsNumber reports whether yaegi computes with values of this kind.
func IsNumber(kind reflect.Kind) bool { return reflect.Int <= kind && kind <= reflect.Float64 }

// Convert changes a value's representation. It returns nil for a conversion
// that needs package unsafe.
func Convert(dst, x Operand) Op {
	from, to := x.Type.Runtime.Kind(), dst.Type.Runtime.Kind()
	switch {
	case IsNumber(from) && IsNumber(to):
		return numberOps[from].convert(dst.Loc, to, x.Loc)
	case from == to:
		return Copy(dst.Loc, x)
	case from == reflect.Complex64:
		return unary(dst.Loc, x.Loc, func(c complex64) complex128 { return complex128(c) })
	case from == reflect.Complex128:
		return unary(dst.Loc, x.Loc, func(c complex128) complex64 { return complex64(c) })
	case IsNumber(from) && to == reflect.String:
		return func(f *Frame) { *at[string](dst.Loc, f) = string(codePoint(x.Type.View(x.at(f)))) }
	case from == reflect.String && dst.Type.Runtime.Elem().Kind() == reflect.Uint8:
		return unary(dst.Loc, x.Loc, func(s string) []byte { return []byte(s) })
	case from == reflect.String:
		return unary(dst.Loc, x.Loc, func(s string) []rune { return []rune(s) })
	case to == reflect.String && x.Type.Runtime.Elem().Kind() == reflect.Uint8:
		return unary(dst.Loc, x.Loc, func(b []byte) string { return string(b) })
	case to == reflect.String:
		return unary(dst.Loc, x.Loc, func(r []rune) string { return string(r) })
	}
	return nil
}

func codePoint(v reflect.Value) rune {
	switch {
	case v.CanInt() && v.Int() == int64(rune(v.Int())):
		return rune(v.Int())
	case v.CanUint() && v.Uint() <= utf8.MaxRune:
		return rune(v.Uint())
	}
	return utf8.RuneError
}
