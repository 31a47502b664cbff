// Package fingerprint sums up a script's values, so that two processes can tell whether they hold the same.
package fingerprint

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"reflect"
	"runtime"
	"strconv"
	"unsafe"

	"cogpad/internal/mirror"
	"cogpad/repl/internal/assume"
)

const (
	deepestReference = 500 // what lies deeper is summed apart, so that a long list needs no deep stack
	deepest          = 2 * deepestReference
	bytesPerStep     = 256
	stepsPerKey      = 10
	stepsPerObject   = 4
)

// A Print is what a walk over a value found.
type Print struct {
	Sum string // the same in any process of this build, or "" if the budget ran out
	// Unseen is not 0 if some parts cannot be looked into, such as open files and compiled code's closures.
	// In one process it changes when they are replaced.
	Unseen uint64
	Code   bool // whether the value may hold a script's code, beyond the methods of its own type
	Refers bool // whether it refers to memory that another variable may share
}

// Unknown is the print of a value that was not looked at.
var Unknown = Print{Code: true, Refers: true}

// An Opener names a script's function value in a way that holds in any process, and lists what it has captured.
type Opener func(fn reflect.Value) (name string, captured []any, ok bool)

// Of sums up all that can be reached from the values. It takes a step of the budget for each part.
func Of(values []any, open Opener, budget *int) Print {
	w := walk{budget: budget, open: open}
	sum := w.all(values, 0)
	for ; len(w.waiting) > 0 && !w.failed; w.waiting = w.waiting[1:] {
		sum = mix(sum, w.contents(w.waiting[0], 0))
	}
	if w.failed {
		return Unknown
	}
	w.print.Sum = strconv.FormatUint(sum, 36)
	return w.print
}

type walk struct {
	budget  *int
	open    Opener
	failed  bool
	print   Print
	sums    map[object]uint64 // for one that is not finished, only when it was met
	waiting []mirror.Value    // pointers and maps
	roles   map[reflect.Type]role
}

type object struct {
	address unsafe.Pointer
	runtime reflect.Type
}

func (w *walk) spend(steps int) bool {
	if w.failed = w.failed || steps > *w.budget; !w.failed {
		*w.budget -= steps
	}
	return !w.failed
}

// mix is the finaliser of SplitMix64, applied to a running sum.
func mix(sum, x uint64) uint64 {
	x += sum*0x9e3779b97f4a7c15 + 1
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

func (w *walk) all(values []any, depth int) (sum uint64) {
	for _, value := range values {
		sum = mix(sum, w.dynamic(mirror.Of(value), depth))
	}
	return sum
}

// dynamic takes in what an interface holds, with its type.
func (w *walk) dynamic(v mirror.Value, depth int) uint64 {
	if !v.IsValid() {
		return 0
	}
	return mix(w.text(v.Type.String()), w.hash(addressable(v), depth))
}

func (w *walk) hash(v mirror.Value, depth int) (sum uint64) {
	if w.failed = w.failed || depth > deepest; !w.spend(1) {
		return 0
	}
	switch x := v.Data; {
	case x.CanInt():
		return uint64(x.Int())
	case x.CanUint():
		return x.Uint()
	case x.CanFloat():
		return math.Float64bits(x.Float())
	case x.CanComplex():
		return mix(math.Float64bits(real(x.Complex())), math.Float64bits(imag(x.Complex())))
	}
	switch x := v.Data; x.Kind() {
	case reflect.Bool:
		return bit(x.Bool())
	case reflect.String:
		return w.text(x.String())
	case reflect.Func:
		return w.function(exported(v).Data, depth)
	case reflect.Chan:
		if x.Len() > 0 {
			w.unseen(unsafe.Add(x.UnsafePointer(), x.Len()%2))
		}
		return uint64(x.Len())
	case reflect.Interface:
		held := exported(v).Elem()
		w.print.Code = w.print.Code || held.Type.Declared != nil
		return w.dynamic(held, depth+1)
	case reflect.Struct:
		if w.roleOf(x.Type()) == data {
			for i := range x.NumField() {
				sum = mix(sum, w.hash(v.Field(i), depth+1))
			}
		}
	case reflect.Array, reflect.Slice:
		return w.sequence(v, depth)
	case reflect.Map:
		return w.reference(exported(v), depth)
	case reflect.Pointer:
		return w.reference(v, depth)
	}
	return sum
}

// addressable copies a struct or an array if need be, so that exported works on its parts.
func addressable(v mirror.Value) mirror.Value {
	if kind := v.Kind(); kind == reflect.Struct || kind == reflect.Array {
		copied := reflect.New(v.Data.Type()).Elem()
		copied.Set(v.Data)
		v.Data = copied
	}
	return v
}

// exported lets the value of an unexported field be used as any other.
func exported(v mirror.Value) mirror.Value {
	if !v.Data.CanInterface() {
		v.Data = reflect.NewAt(v.Data.Type(), unsafe.Pointer(v.Data.UnsafeAddr())).Elem()
	}
	return v
}

func (w *walk) unseen(address unsafe.Pointer) { w.print.Unseen += mix(0, uint64(uintptr(address))) | 1 }

func (w *walk) function(fn reflect.Value, depth int) uint64 {
	if fn.IsNil() || !w.spend(stepsPerKey) {
		return 0
	}
	if name, captured, ok := w.open(fn); ok {
		w.print.Code = true
		return mix(w.text(name), w.all(captured, depth+1))
	}
	name := runtime.FuncForPC(fn.Pointer()).Name()
	if mayCapture(name) {
		w.print.Code = true
		w.unseen(assume.FuncPointer(fn))
	}
	return w.text(name)
}

func (w *walk) sequence(v mirror.Value, depth int) uint64 {
	n, elem := v.Data.Len(), v.Data.Type().Elem()
	sum := uint64(n)
	w.print.Refers = w.print.Refers || v.Kind() == reflect.Slice
	switch {
	case v.Kind() == reflect.Slice && elem.Kind() >= reflect.Bool && elem.Kind() <= reflect.Complex128:
		return w.bytes(unsafe.Slice((*byte)(v.Data.UnsafePointer()), n*int(elem.Size())))
	case n > *w.budget:
		w.failed = true
	default:
		for i := 0; i < n && !w.failed; i++ {
			sum = mix(sum, w.hash(v.Index(i), depth+1))
		}
	}
	return sum
}

// reference takes in each object once. Apart from cycles, it makes no difference whether equal objects are shared.
func (w *walk) reference(v mirror.Value, depth int) uint64 {
	if v.Data.IsNil() {
		return 0
	}
	w.print.Refers = true
	o := object{v.Data.UnsafePointer(), v.Data.Type()}
	if sum, met := w.sums[o]; met {
		return sum
	}
	if w.sums == nil {
		w.sums = map[object]uint64{}
	}
	w.spend(stepsPerObject)
	if w.sums[o] = mix(1, uint64(len(w.sums))); depth > deepestReference {
		w.waiting = append(w.waiting, v)
	} else {
		w.sums[o] = w.contents(v, depth+1)
	}
	return w.sums[o]
}

// contents takes in what a pointer or a map refers to.
func (w *walk) contents(v mirror.Value, depth int) uint64 {
	if v.Kind() == reflect.Pointer {
		if w.roleOf(v.Data.Type().Elem()) == openFile {
			w.unseen(v.Data.UnsafePointer())
		}
		return mix(2, w.hash(v.Elem(), depth))
	}
	sum := uint64(v.Data.Len())
	if w.spend(stepsPerKey * v.Data.Len()) {
		for _, entry := range v.Entries() {
			sum += mix(w.hash(addressable(entry.Key), depth), w.hash(addressable(entry.Elem), depth))
		}
	}
	return mix(3, sum)
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func (w *walk) text(s string) uint64 { return w.bytes(unsafe.Slice(unsafe.StringData(s), len(s))) }

// bytes joins two checksums that processors compute themselves, and that are the same in every process.
func (w *walk) bytes(data []byte) uint64 {
	if len(data) <= 8 {
		var word [8]byte
		copy(word[:], data)
		return mix(uint64(len(data)), binary.LittleEndian.Uint64(word[:]))
	}
	if !w.spend(len(data) / bytesPerStep) {
		return 0
	}
	return mix(uint64(len(data)), uint64(crc32.ChecksumIEEE(data))<<32|uint64(crc32.Checksum(data, castagnoli)))
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
