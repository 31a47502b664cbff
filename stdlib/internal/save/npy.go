package save

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"cogpad/internal/mirror"
	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/internal/shape"
	"cogpad/stdlib/read"
	"cogpad/stdlib/table"
)

const mostAxes = 32 // NumPy's own limit

// An array has its last axis varying fastest.
type array struct {
	shape  []int
	values []float64
}

func (a array) part(i int) array {
	size := len(a.values) / a.shape[0]
	return array{a.shape[1:], a.values[i*size : (i+1)*size]}
}

func (a array) isWhole() bool {
	size := 1.0
	for _, length := range a.shape {
		size *= float64(length)
	}
	return size == float64(len(a.values)) && !slices.ContainsFunc(a.shape, func(length int) bool { return length < 0 })
}

// shapedArray takes the values that know their shape: tensors, vectors and matrices.
func shapedArray(v mirror.Value) (array, bool) {
	if v.Kind() == reflect.Pointer && v.Data.IsNil() {
		return array{}, false
	}
	var a array
	switch x := v.Interface().(type) {
	case read.Array:
		a = array{x.Shape, x.Data}
	case interface {
		Shape() []int
		Values() []float64
	}:
		a = array{x.Shape(), x.Values()}
	case *mat.VecDense:
		a.shape = []int{x.Len()}
		for i := range x.Len() {
			a.values = append(a.values, x.AtVec(i))
		}
	case mat.Matrix:
		rows, columns := x.Dims()
		a.shape = []int{rows, columns}
		for i := range rows {
			a.values = append(a.values, mat.Row(nil, i, x)...)
		}
	}
	return a, a.isWhole()
}

func arrayOf(value any) (array, error) {
	v := mirror.Of(value)
	if a, ok := shapedArray(v); ok {
		return a, nil
	}
	if a, ok := value.(read.Array); ok {
		return array{}, fmt.Errorf("the array's shape %v does not fit its %d numbers", a.Shape, len(a.Data))
	}
	var a array
	switch err := a.gather(v, 0); {
	case err == nil:
		return a, nil
	case err != errNotNumbers:
		return array{}, err
	}
	t, err := table.From(value)
	if err != nil {
		return array{}, err
	}
	m, err := t.Matrix()
	if err != nil {
		return array{}, fmt.Errorf("a .npy file holds only numbers: %w", err)
	}
	return arrayOf(m)
}

var errNotNumbers = errors.New("not slices of numbers")

// gather appends nested slices of numbers, which must all be equally long.
func (a *array) gather(v mirror.Value, axis int) error {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	list := v.Kind() == reflect.Slice || v.Kind() == reflect.Array
	if list && axis == len(a.shape) && len(a.values) == 0 && axis < mostAxes {
		a.shape = append(a.shape, v.Data.Len())
	}
	switch data := v.Data; {
	case list != (axis < len(a.shape)):
		return errors.New("the slices are not all nested equally deep")
	case list && data.Len() != a.shape[axis]:
		return fmt.Errorf("an array's rows must be equally long, but one has %d values and another %d",
			a.shape[axis], data.Len())
	case list:
		for i := range data.Len() {
			if err := a.gather(v.Index(i), axis+1); err != nil {
				return err
			}
		}
	case !v.IsValid():
		return errNotNumbers
	case data.CanFloat():
		a.values = append(a.values, shape.Float(v))
	case data.CanInt() && data.Int() >= -column.LargestExact && data.Int() <= column.LargestExact:
		a.values = append(a.values, float64(data.Int()))
	case data.CanUint() && data.Uint() <= column.LargestExact:
		a.values = append(a.values, float64(data.Uint()))
	case data.CanInt() || data.CanUint():
		return fmt.Errorf("%v is beyond 2⁵³, so a float64 would change it; save it as CSV", data)
	case v.Kind() == reflect.Bool && data.Bool():
		a.values = append(a.values, 1)
	case v.Kind() == reflect.Bool:
		a.values = append(a.values, 0)
	default:
		return errNotNumbers
	}
	return nil
}

// writeNpy writes format 1.0 itself, since npyio cannot be given a shape apart from the data.
func writeNpy(_ context.Context, w *bufio.Writer, value any) error {
	a, err := arrayOf(value)
	if err != nil {
		return err
	}
	const start, alignment = "\x93NUMPY\x01\x00", 64
	lengths := strings.Join(table.Map(a.shape, func(length int) string { return fmt.Sprint(length) }), ", ")
	if len(a.shape) == 1 {
		lengths += ","
	}
	header := fmt.Sprintf("{'descr': '<f8', 'fortran_order': False, 'shape': (%s), }", lengths)
	header += strings.Repeat(" ", alignment-1-(len(start)+2+len(header))%alignment) + "\n"
	w.Write(binary.LittleEndian.AppendUint16([]byte(start), uint16(len(header))))
	w.WriteString(header)
	for _, x := range a.values {
		w.Write(binary.LittleEndian.AppendUint64(w.AvailableBuffer(), math.Float64bits(x)))
	}
	return nil
}
