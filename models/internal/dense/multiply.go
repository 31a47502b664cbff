package dense

import (
	"context"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
)

// workPerPoll is the number of multiplications between looks at the context.
const workPerPoll = 1 << 23

// Multiply returns data with the matrix m, or its transpose, applied along the
// axis that has the given stride.
func Multiply(ctx context.Context, data []float64, stride int, m blas64.General, how blas.Transpose,
) ([]float64, error) {
	from, to, opposite := m.Cols, m.Rows, blas.Trans
	if how == blas.Trans {
		from, to, opposite = m.Rows, m.Cols, blas.NoTrans
	}
	result := make([]float64, len(data)/from*to)
	batch := max(1, workPerPoll/(from*to))
	switch {
	case len(data) == from && how == blas.Trans: // a probe is mostly zeros, which Gemv would not skip
		for row, amount := range data {
			if amount != 0 {
				floats.AddScaled(result, amount, m.Data[row*m.Stride:][:to])
			}
		}
	case len(data) == from:
		blas64.Gemv(how, 1, m, blas64.Vector{N: from, Inc: 1, Data: data}, 0,
			blas64.Vector{N: to, Inc: 1, Data: result})
	case stride == 1:
		for row, rows := 0, len(data)/from; row < rows && ctx.Err() == nil; row += batch {
			n := min(batch, rows-row)
			blas64.Gemm(blas.NoTrans, opposite, 1, view(data[row*from:], n, from, from), m, 1,
				view(result[row*to:], n, to, to))
		}
	default:
		for slab := range len(data) / (from * stride) {
			for column := 0; column < stride && ctx.Err() == nil; column += batch {
				n := min(batch, stride-column)
				blas64.Gemm(how, blas.NoTrans, 1, m, view(data[slab*from*stride+column:], from, n, stride),
					1, view(result[slab*to*stride+column:], to, n, stride))
			}
		}
	}
	return result, ctx.Err()
}

func view(data []float64, rows, columns, stride int) blas64.General {
	return blas64.General{Rows: rows, Cols: columns, Stride: stride, Data: data}
}

// Matrix views data as a matrix with the given number of columns.
func Matrix(data []float64, columns int) blas64.General {
	return view(data, len(data)/columns, columns, columns)
}
