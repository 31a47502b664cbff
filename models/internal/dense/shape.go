// Package dense does arithmetic on row-major arrays of any rank.
package dense

import (
	"fmt"
	"strconv"
	"strings"
)

// MaxUnits is the size of the largest array: 512 MB.
const MaxUnits = 1 << 26

// Size returns the number of cells of a shape, or refuses one that is too large.
func Size(shape []int) (int, error) {
	units := Cells(shape)
	if units > MaxUnits {
		size, unit := units*8/(1<<30), "GB"
		if size >= 1<<10 {
			size, unit = size/(1<<10), "TB"
		}
		return 0, fmt.Errorf("a %s tensor has %.4g units and would take %.4g %s; the limit is %d units (512 MB)",
			Describe(shape), units, size, unit, MaxUnits)
	}
	return int(units), nil
}

// Cells is the product of a shape's sides, which may exceed any integer.
func Cells(shape []int) float64 {
	cells := 1.0
	for _, side := range shape {
		cells *= float64(side)
	}
	return cells
}

// Describe writes a shape as 2×3×4.
func Describe(shape []int) string {
	const longest = 12
	if len(shape) == 0 || len(shape) > longest {
		return fmt.Sprintf("rank-%d", len(shape))
	}
	sides := make([]string, len(shape))
	for i, side := range shape {
		sides[i] = strconv.Itoa(side)
	}
	return strings.Join(sides, "×")
}

// Stride is the distance between neighbours along an axis.
func Stride(shape []int, axis int) int { return int(Cells(shape[axis+1:])) }

// Offset is the position of the cell with the given indices.
func Offset(shape, indices []int) int {
	offset := 0
	for axis, i := range indices {
		offset = offset*shape[axis] + i
	}
	return offset
}

// Indices is the inverse of Offset.
func Indices(shape []int, offset int) []int {
	indices := make([]int, len(shape))
	for axis := len(shape) - 1; axis >= 0; axis-- {
		offset, indices[axis] = offset/shape[axis], offset%shape[axis]
	}
	return indices
}

// Next steps indices to the following cell, and reports false after the last.
func Next(shape, indices []int) bool {
	for axis := len(shape) - 1; axis >= 0; axis-- {
		if indices[axis]++; indices[axis] < shape[axis] {
			return true
		}
		indices[axis] = 0
	}
	return false
}

// Interleave visits the first unit of each vector, then the second of each that has one, and so on.
func Interleave(vectors [][]float64, visit func(unit *float64)) {
	for i, more := 0, true; more; i++ {
		more = false
		for _, vector := range vectors {
			if i < len(vector) {
				visit(&vector[i])
				more = true
			}
		}
	}
}
