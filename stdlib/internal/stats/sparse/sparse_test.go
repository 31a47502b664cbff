package sparse

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	_ "cogpad/internal/seeded"
)

func TestAgreesWithDenseAlgebra(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		first := []int{0}
		for _, size := range rapid.SliceOfN(rapid.IntRange(1, 3), 1, 12).Draw(t, "sizes") {
			first = append(first, first[len(first)-1]+size)
		}
		n, below := first[len(first)-1], make([][]int32, len(first)-1)
		dense := mat.NewSymDense(n, nil)
		for j := range below {
			for i := j; i < len(below); i++ {
				if i > j && rapid.IntRange(0, 3).Draw(t, "gap") > 0 {
					continue
				} else if i > j {
					below[j] = append(below[j], int32(i))
				}
				for row := first[i]; row < first[i+1]; row++ {
					for column := first[j]; column < first[j+1]; column++ {
						dense.SetSym(row, column, math.Sin(float64(row*n+column)))
					}
				}
			}
		}
		m, _ := New(first, below)
		each := func(visit func(at, row, column int)) {
			for column := range n {
				for _, row := range m.rows[m.Start[column]:m.Start[column+1]] {
					visit(m.Start[column]+m.Depth(int(row), column), int(row), column)
				}
			}
		}
		for j := range n {
			dense.SetSym(j, j, float64(n+1))
		}
		each(func(at, row, column int) { m.Values[at] = dense.At(row, column) })

		if expected, _ := mat.LogDet(dense); math.Abs(m.Factor()-expected) > 1e-10 {
			t.Error("the determinants differ")
		}
		var inverse mat.Dense
		if err := inverse.Inverse(dense); err != nil {
			t.Fatal(err)
		}
		s, x := make([]float64, len(m.Values)), make([]float64, n)
		m.Invert(s)
		each(func(at, row, column int) {
			if math.Abs(s[at]-inverse.At(row, column)) > 1e-13 {
				t.Errorf("the inverses differ at %d, %d", row, column)
			}
		})
		x[n/2] = 1
		if m.Solve(x); !floats.EqualApprox(x, inverse.RawRowView(n/2), 1e-13) {
			t.Error("the solutions differ")
		}
	})
}
