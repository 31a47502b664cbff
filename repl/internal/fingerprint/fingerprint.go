// Package fingerprint sums up a script's values, so that two processes can tell whether they hold the same.
package fingerprint

import (
	"fmt"
	"hash/crc32"
	"math"
	"reflect"
	"strings"
	"unsafe"

	"cogpad/internal/mirror"
)

const (
	deepest      = 200
	bytesPerStep = 256
	stepsPerKey  = 10
)

// Of sums up all that can be reached from value, apart from what functions have captured and what belongs to the
// process, such as open files. It takes a step of the budget for each part, and gives "" if that runs out.
func Of(value any, budget *int) string {
	w := walk{budget: budget, seen: map[object]bool{}}
	// Objects behind pointers and maps are summed one by one, so that the order in which they are met plays no part.
	sum := w.hash(mirror.Of(value), 0, false)
	for len(w.waiting) > 0 && !w.failed {
		next := w.waiting[len(w.waiting)-1]
		w.waiting = w.waiting[:len(w.waiting)-1]
		sum += w.contents(next, 0, false)
	}
	if w.failed {
		return ""
	}
	return fmt.Sprintf("%016x", sum)
}

type walk struct {
	budget  *int
	failed  bool
	seen    map[object]bool
	waiting []mirror.Value // pointers and maps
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

// hash takes in the parts that v holds itself. A glance stops at every reference, and tells which object is meant.
func (w *walk) hash(v mirror.Value, depth int, glance bool) (sum uint64) {
	if w.failed = w.failed || depth > deepest; !w.spend(1) || !v.IsValid() {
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
		return w.bytes(unsafe.Slice(unsafe.StringData(x.String()), x.Len()))
	case reflect.Func:
		return bit(x.IsNil())
	case reflect.Chan:
		return uint64(x.Len())
	case reflect.Interface:
		return mix(bit(x.IsNil()), w.hash(v.Elem(), depth+1, glance))
	case reflect.Struct:
		for i := 0; i < x.NumField() && !belongsToProcess(x.Type()); i++ {
			sum = mix(sum, w.hash(v.Field(i), depth+1, glance))
		}
	case reflect.Array, reflect.Slice:
		return w.sequence(v, depth, glance)
	case reflect.Map, reflect.Pointer:
		return w.reference(v, depth, glance)
	}
	return sum
}

func (w *walk) sequence(v mirror.Value, depth int, glance bool) uint64 {
	n, elem := v.Data.Len(), v.Data.Type().Elem()
	sum := uint64(n)
	switch isSlice := v.Kind() == reflect.Slice; {
	case isSlice && glance:
	case isSlice && elem.Kind() >= reflect.Bool && elem.Kind() <= reflect.Complex128:
		return w.bytes(unsafe.Slice((*byte)(v.Data.UnsafePointer()), n*int(elem.Size())))
	case n > *w.budget:
		w.failed = true
	default:
		for i := 0; i < n && !w.failed; i++ {
			sum = mix(sum, w.hash(v.Index(i), depth+1, glance))
		}
	}
	return sum
}

func (w *walk) reference(v mirror.Value, depth int, glance bool) uint64 {
	if v.Data.IsNil() || glance || v.Kind() == reflect.Pointer && isInterpreters(v.Data.Type().Elem()) {
		return bit(v.Data.IsNil())
	}
	if o := (object{v.Data.UnsafePointer(), v.Data.Type()}); !w.seen[o] {
		w.seen[o], w.waiting = true, append(w.waiting, v)
	}
	return w.contents(v, depth+1, true)
}

// contents takes in what a pointer or a map refers to.
func (w *walk) contents(v mirror.Value, depth int, glance bool) uint64 {
	if v.Kind() == reflect.Pointer {
		return mix(2, w.hash(v.Elem(), depth, glance))
	}
	sum := uint64(v.Data.Len())
	if !glance && w.spend(stepsPerKey*v.Data.Len()) {
		for _, entry := range v.Entries() {
			sum += mix(w.hash(entry.Key, depth, false), w.hash(entry.Elem, depth, false))
		}
	}
	return mix(3, sum)
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// bytes joins two checksums that processors compute themselves, and that are the same in every process.
func (w *walk) bytes(data []byte) uint64 {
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

// belongsToProcess reports whether a struct holds what differs between processes that have done the same.
func belongsToProcess(t reflect.Type) bool {
	switch t.PkgPath() {
	case "os", "sync", "context", "reflect", "regexp", "syscall",
		"cogpad/stdlib/disk", "cogpad/stdlib/host", "cogpad/stdlib/internal/os":
		return true
	case "time":
		return t.Name() != "Time"
	}
	return false
}

func isInterpreters(t reflect.Type) bool { return strings.HasPrefix(t.PkgPath(), "cogpad/repl") }
