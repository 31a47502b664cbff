package native

import (
	"reflect"

	"cogpad/repl/internal/native/ir"
)

// KindOf is the kind of an assume.Part.
func KindOf(kind reflect.Kind) ir.Kind {
	return [...]ir.Kind{
		reflect.Bool: ir.Uint8, reflect.Int: ir.Int64, reflect.Uint: ir.Int64, reflect.Uintptr: ir.Int64,
		reflect.Int8: ir.Int8, reflect.Int16: ir.Int16, reflect.Int32: ir.Int32, reflect.Int64: ir.Int64,
		reflect.Uint8: ir.Uint8, reflect.Uint16: ir.Uint16, reflect.Uint32: ir.Uint32, reflect.Uint64: ir.Int64,
		reflect.Float32: ir.Float32, reflect.Float64: ir.Float64, reflect.UnsafePointer: ir.Pointer,
	}[kind]
}
