package dense

import (
	"context"
	"slices"
)

const (
	leafSide     = 32 // transformed in registers
	cellsPerPoll = 1 << 16
)

// Walsh applies the fast Walsh-Hadamard transform, in place and without the
// factor 1/√side, along the axis with the given side (a power of two) and stride.
func Walsh(ctx context.Context, data []float64, side, stride int) error {
	for size := side * stride; len(data) > 0 && side > 1 && ctx.Err() == nil; data = data[size:] {
		walsh(ctx, data[:size], side)
	}
	return ctx.Err()
}

// walsh works depth first, so that most passes are over a block in the cache.
func walsh(ctx context.Context, block []float64, side int) {
	radix := min(side, 8)
	if side == len(block) && side > leafSide {
		radix = min(side/leafSide, 8)
	}
	part := len(block) / radix
	switch {
	case side == len(block) && part == leafSide:
		leaves(block)
	case side > radix:
		for start := 0; start < len(block) && (part < cellsPerPoll || ctx.Err() == nil); start += part {
			walsh(ctx, block[start:start+part], side/radix)
		}
	}
	for start := 0; start < part && (part < cellsPerPoll || ctx.Err() == nil); start += cellsPerPoll {
		n := min(cellsPerPoll, part-start)
		switch radix {
		case 2:
			butterfly2(block[start:], part, n)
		case 4:
			butterfly4(block[start:], part, n)
		default:
			butterfly8(block[start:], part, n)
		}
	}
}

func walsh4(a, b, c, d float64) (float64, float64, float64, float64) {
	a, b, c, d = a+b, a-b, c+d, c-d
	return a + c, b + d, a - c, b - d
}

// leavesPortable transforms each run of leafSide cells.
func leavesPortable(x []float64) {
	for leaf := range slices.Chunk(x, leafSide) {
		for i := 0; i < leafSide; i += 4 {
			q := (*[4]float64)(leaf[i:])
			q[0], q[1], q[2], q[3] = walsh4(q[0], q[1], q[2], q[3])
		}
		butterfly8Portable(leaf, 4, 4)
	}
}

// The butterflies combine the first n cells of rows that lie stride apart.

func butterfly2(x []float64, stride, n int) {
	a, b := x[:n], x[stride:][:n]
	for i := range a {
		a[i], b[i] = a[i]+b[i], a[i]-b[i]
	}
}

func butterfly4(x []float64, stride, n int) {
	a, b, c, d := x[:n], x[stride:][:n], x[2*stride:][:n], x[3*stride:][:n]
	for i := range a {
		a[i], b[i], c[i], d[i] = walsh4(a[i], b[i], c[i], d[i])
	}
}

func butterfly8Portable(x []float64, stride, n int) {
	a, b, c, d := x[:n], x[stride:][:n], x[2*stride:][:n], x[3*stride:][:n]
	e, f, g, h := x[4*stride:][:n], x[5*stride:][:n], x[6*stride:][:n], x[7*stride:][:n]
	for i := range a {
		p0, p1, p2, p3 := walsh4(a[i], b[i], c[i], d[i])
		q0, q1, q2, q3 := walsh4(e[i], f[i], g[i], h[i])
		a[i], b[i], c[i], d[i] = p0+q0, p1+q1, p2+q2, p3+q3
		e[i], f[i], g[i], h[i] = p0-q0, p1-q1, p2-q2, p3-q3
	}
}
