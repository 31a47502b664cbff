package dense

import "golang.org/x/sys/cpu"

// butterfly8 makes the same additions in the same order on every processor.
func butterfly8(x []float64, stride, n int) {
	if !cpu.X86.HasAVX || n%4 != 0 || n == 0 {
		butterfly8Portable(x, stride, n)
		return
	}
	butterfly8AVX(&x[:7*stride+n][0], stride, n)
}

//go:noescape
func butterfly8AVX(x *float64, stride, n int)
