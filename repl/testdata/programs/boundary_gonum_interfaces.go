package main

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

type hilbert int

func (h hilbert) Dims() (int, int)    { return int(h), int(h) }
func (h hilbert) At(i, j int) float64 { return 1 / float64(i+j+1) }
func (h hilbert) T() mat.Matrix       { return mat.Transpose{Matrix: h} }
func (h hilbert) SymmetricDim() int   { return int(h) }

type labelled struct {
	*mat.Dense
	label string
}

type patience struct{ left int }

func (p *patience) Init(int) {}
func (p *patience) Converged(*optimize.Location) optimize.Status {
	if p.left--; p.left < 0 {
		return optimize.IterationLimit
	}
	return optimize.NotTerminated
}

func main() {
	var product mat.Dense
	product.Mul(hilbert(2), hilbert(2).T())
	fmt.Printf("%.4f\n%.4f %.4f\n", mat.Formatted(&product), mat.Det(hilbert(3))*1e3, mat.Trace(&product))
	var cholesky mat.Cholesky
	fmt.Println(cholesky.Factorize(hilbert(3)), mat.Equal(hilbert(2), hilbert(2).T()))
	fmt.Printf("%T\n", hilbert(2).T().(mat.Transpose).Matrix)

	s := labelled{mat.NewDense(2, 2, []float64{1, 2, 3, 4}), "weights"}
	fmt.Println(mat.Sum(s), mat.Max(s), mat.DenseCopyOf(s).At(1, 1), mat.Col(nil, 0, s), s.At(1, 1))

	var covariance mat.SymDense
	stat.CovarianceMatrix(&covariance, hilbert(3), nil)
	fmt.Printf("%.5f\n", covariance.At(0, 1))
	var normal distuv.Rander = distuv.Normal{Sigma: 2, Src: rand.NewPCG(1, 2)}
	fmt.Printf("%.5f %T\n", normal.Rand(), normal)

	bowl := optimize.Problem{Func: func(x []float64) float64 { return math.Pow(x[0]-3, 2) }}
	result, err := optimize.Minimize(bowl, []float64{0}, &optimize.Settings{Converger: &patience{4}}, &optimize.NelderMead{})
	fmt.Printf("%.4f %v %v\n", result.X, result.Status, err)
	defer func() { fmt.Println(recover() == mat.ErrShape) }()
	product.Add(hilbert(2), hilbert(3))
}
