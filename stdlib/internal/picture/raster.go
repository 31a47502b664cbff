package picture

import (
	"cmp"
	"context"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// shortPath is how many corners the rasteriser gets at once. For each pixel that a path crosses it
// searches the others of that row, so a long jagged path costs the square of what its pieces do.
const shortPath = 32

// A raster is a surface of pixels, on which long paths are drawn piece by piece.
type raster struct {
	vectors
	ctx   context.Context
	pixel vg.Length
}

// corners returns the points of a long path that is one run of straight lines, and otherwise nil.
func corners(path vg.Path) (points []vg.Point) {
	if len(path) <= shortPath {
		return nil
	}
	for i, part := range path {
		switch {
		case i == 0 || part.Type == vg.LineComp:
			points = append(points, part.Pos)
		case part.Type == vg.CloseComp:
			points = append(points, path[0].Pos)
		default:
			return nil
		}
	}
	return points
}

func (r raster) stroke(path vg.Path, with pen) {
	points := corners(path)
	if points == nil {
		r.vectors.stroke(path, with)
		return
	}
	travelled := 0.0
	for start := 0; start < len(points)-1 && r.ctx.Err() == nil; start += shortPath {
		// Pieces share a segment, so that every corner is joined.
		piece := points[start:min(start+shortPath+2, len(points))]
		r.strokeFrom(polyline(piece...), with, travelled)
		for i := 1; i < min(len(piece), shortPath+1); i++ {
			step := piece[i].Sub(piece[i-1])
			travelled += math.Hypot(float64(step.X), float64(step.Y))
		}
	}
}

func (r raster) fill(path vg.Path, c color.NRGBA) {
	if points := corners(path); points != nil {
		r.fillStrips(points, c)
	} else {
		r.vectors.fill(path, c)
	}
}

// fillStrips halves a polygon until its parts are narrow. It cuts between pixels, where no seam can show.
func (r raster) fillStrips(points []vg.Point, c color.NRGBA) {
	if len(points) < 3 || r.ctx.Err() != nil {
		return
	}
	byX := func(a, b vg.Point) int { return cmp.Compare(a.X, b.X) }
	left, right := slices.MinFunc(points, byX).X, slices.MaxFunc(points, byX).X
	if len(points) <= shortPath || right-left <= shortPath*r.pixel {
		r.vectors.fill(polygon(points...), c)
		return
	}
	const far = 1e6
	cut := vg.Length(math.Round(float64((left+right)/2/r.pixel))) * r.pixel
	for _, side := range [][2]vg.Length{{-far, cut}, {cut, far}} {
		half := draw.Canvas{Rectangle: vg.Rectangle{Min: vg.Point{X: side[0], Y: -far},
			Max: vg.Point{X: side[1], Y: far}}}
		r.fillStrips(half.ClipPolygonXY(points), c)
	}
}
