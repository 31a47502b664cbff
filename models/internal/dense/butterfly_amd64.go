package dense

import "golang.org/x/sys/cpu"

// The assembly makes the same additions, in the same order, as the portable code.

func butterfly8(x []float64, stride, n int) {
	if !cpu.X86.HasAVX || n%4 != 0 || n == 0 {
		butterfly8Portable(x, stride, n)
		return
	}
	butterfly8AVX(&x[:7*stride+n][0], stride, n)
}

//go:noescape
func butterfly8AVX(x *float64, stride, n int)

func leaves(x []float64) {
	if !cpu.X86.HasAVX {
		leavesPortable(x)
		return
	}
	leavesAVX(&x[0], len(x)/leafSide)
}

//go:noescape
func leavesAVX(x *float64, count int)
