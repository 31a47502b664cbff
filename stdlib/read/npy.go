package read

import (
	"gonum.org/v1/gonum/mat"

	"cogpad/stdlib/host"
	"cogpad/stdlib/read/internal/npy"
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

// Matrix reads a matrix from a NumPy file, or from any table of numbers, MATLAB's and R's too.
// An array with one axis becomes one column.
func Matrix(h *host.Host, path string) (*mat.Dense, error) { return Options{}.Matrix(h, path) }

// Matrix is read.Matrix with these options.
func (o Options) Matrix(h *host.Host, path string) (*mat.Dense, error) {
	if in := inputOf(h, path, o); in.Extension() == ".npy" {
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
		return nil, npy.NotMatrix(in.File, a.Shape)
	}
	return mat.NewDense(a.Shape[0], len(a.Data)/a.Shape[0], a.Data), nil
}

func (in input) array() (Array, error) {
	shape, data, err := npy.Numbers(in.File)
	return Array{shape, data}, err
}
