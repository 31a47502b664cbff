//go:build !amd64

package dense

func butterfly8(x []float64, stride, n int) { butterfly8Portable(x, stride, n) }

func leaves(x []float64) { leavesPortable(x) }
