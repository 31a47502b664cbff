package read

import (
	"bytes"
	"encoding/binary"
	"math"
	"reflect"
	"slices"
	"strings"

	"codeberg.org/sbinet/npyio/npy"
	"gonum.org/v1/gonum/mat"

	"cogpad/stdlib/host"
	"cogpad/stdlib/internal/column"
)

// An Array is a NumPy array of any number of axes.
type Array struct {
	// Shape is the length of each axis.
	Shape []int
	// Data is the numbers, with the last axis varying fastest.
	Data []float64
}

// Npy reads a NumPy array (.npy) of floats, integers or bools, of up to 1 GB.
// Save writes an Array back in the same shape.
func Npy(h *host.Host, path string) (Array, error) { return inputOf(h, path, Options{}).array() }

// Matrix reads a matrix from a NumPy file, or from any table of numbers.
// An array with one axis becomes one column.
func Matrix(h *host.Host, path string) (*mat.Dense, error) { return Options{}.Matrix(h, path) }

// Matrix is read.Matrix with these options.
func (o Options) Matrix(h *host.Host, path string) (*mat.Dense, error) {
	if in := inputOf(h, path, o); in.extension() == ".npy" {
		return in.arrayMatrix()
	}
	t, err := o.Table(h, path)
	if err != nil {
		return nil, err
	}
	return t.Matrix()
}

func (in input) arrayMatrix() (*mat.Dense, error) {
	a, err := in.array()
	switch {
	case err != nil:
		return nil, err
	case len(a.Shape) > 2 || len(a.Shape) == 0 || len(a.Data) == 0:
		return nil, in.errorf("the array has shape %v; expected rows and columns. read.Npy takes any shape", a.Shape)
	}
	return mat.NewDense(a.Shape[0], len(a.Data)/a.Shape[0], a.Data), nil
}

func (in input) arrayColumns() ([]column.Column, error) {
	m, err := in.arrayMatrix()
	if err != nil {
		return nil, err
	}
	_, width := m.Dims()
	if width > mostColumns || len(in.Names) > 0 && len(in.Names) != width {
		return nil, in.errorf("the array has %d columns; expected one for each of the Names, and at most %d", width, mostColumns)
	}
	columns := make([]column.Column, width)
	for j := range columns {
		columns[j] = column.OfNumbers(positional(j), mat.Col(nil, j, m))
		if len(in.Names) > 0 {
			columns[j].Name = in.Names[j]
		}
	}
	return columns, nil
}

var elementTypes = map[string]reflect.Type{
	"f8": reflect.TypeFor[float64](), "f4": reflect.TypeFor[float32](), "b1": reflect.TypeFor[uint8](),
	"i1": reflect.TypeFor[int8](), "i2": reflect.TypeFor[int16](), "i4": reflect.TypeFor[int32](), "i8": reflect.TypeFor[int64](),
	"u1": reflect.TypeFor[uint8](), "u2": reflect.TypeFor[uint16](), "u4": reflect.TypeFor[uint32](), "u8": reflect.TypeFor[uint64](),
}

func (in input) array() (a Array, err error) {
	content, err := in.bytes(arrayLimit)
	if err != nil {
		return Array{}, err
	}
	if len(content) < 12 || !bytes.HasPrefix(content, npy.Magic[:]) {
		return Array{}, in.errorf("this is not a NumPy .npy file; numpy.save writes one, for a single array")
	}
	// The library allocates whatever the header's length and shape ask for.
	if content[6] > 1 && int64(binary.LittleEndian.Uint32(content[8:])) > int64(len(content)) {
		return Array{}, in.errorf("this NumPy file is damaged: its header is longer than the file")
	}
	defer in.recoverDamage("NumPy file", &err)
	rest := bytes.NewBuffer(content)
	reader, err := npy.NewReader(rest)
	if err != nil {
		return Array{}, in.errorf("this NumPy file is damaged: %w", err)
	}
	header := reader.Header.Descr
	dtype := strings.Trim(header.Type, `'"`)
	element, ok := elementTypes[strings.TrimLeft(dtype, "<>|=")]
	if !ok {
		return Array{}, in.errorf("the array's dtype is %s; expected float64, float32, integers or bools: convert it with astype(float)", column.Quote(dtype))
	}
	count := 1.0
	for _, length := range header.Shape {
		count *= math.Abs(float64(length))
	}
	if count*float64(element.Size()) != float64(rest.Len()) || slices.ContainsFunc(header.Shape, func(n int) bool { return n < 0 }) {
		return Array{}, in.errorf("this NumPy file is damaged: shape %v does not fit its %d bytes of data", header.Shape, rest.Len())
	}
	if count > mostCells {
		return Array{}, in.errorf("the array has more than %d million numbers, which is the limit", mostCells/1_000_000)
	}
	var order binary.ByteOrder = binary.LittleEndian
	if dtype[0] == '>' {
		order = binary.BigEndian
	}
	values := reflect.MakeSlice(reflect.SliceOf(element), int(count), int(count))
	if _, err := binary.Decode(rest.Bytes(), order, values.Interface()); err != nil {
		return Array{}, in.errorf("%w", err)
	}
	a = Array{Shape: header.Shape}
	if a.Data, ok = exactFloats(values); !ok {
		return Array{}, in.errorf("the array has integers beyond 2⁵³, which a float64 would change")
	}
	if header.Fortran {
		a.Data = toRowMajor(a.Data, a.Shape)
	}
	return a, nil
}

func exactFloats(values reflect.Value) ([]float64, bool) {
	if floats, ok := values.Interface().([]float64); ok {
		return floats, true
	}
	floats := make([]float64, values.Len())
	for i := range floats {
		switch v := values.Index(i); {
		case v.CanFloat():
			floats[i] = v.Float()
		case v.CanInt() && v.Int() >= -column.LargestExact && v.Int() <= column.LargestExact:
			floats[i] = float64(v.Int())
		case v.CanUint() && v.Uint() <= column.LargestExact:
			floats[i] = float64(v.Uint())
		default:
			return nil, false
		}
	}
	return floats, true
}

// toRowMajor reorders data in which the first axis varies fastest.
func toRowMajor(data []float64, shape []int) []float64 {
	reordered := make([]float64, len(data))
	for from, x := range data {
		to := 0
		for _, length := range shape {
			to, from = to*length+from%length, from/length
		}
		reordered[to] = x
	}
	return reordered
}
