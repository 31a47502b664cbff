package picture

import (
	"context"
	"errors"
	"fmt"
	"image/color"
	"io"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"

	"cogpad/stdlib/internal/figure"
)

func TestPiecesLookLikeTheWholePath(t *testing.T) {
	var wave []vg.Point
	for i := range 200 {
		wave = append(wave, point(2+float64(i), 30+20*math.Sin(float64(i)/9)))
	}
	for name, draw := range map[string]func(surface){
		"dashes": func(s surface) { s.stroke(polyline(wave...), pen{black, 2, []float64{7, 4}}) },
		"band":   func(s surface) { s.fill(polygon(append(wave, point(201, 1), point(2, 1))...), faded(black, 0.6)) },
	} {
		canvas := func() *vgimg.Canvas { return vgimg.NewWith(vgimg.UseWH(210, 60), vgimg.UseDPI(144)) }
		whole, pieces := canvas(), canvas()
		draw(vectors{whole})
		draw(raster{vectors{pieces}, t.Context(), 0.5})
		grey := func(c *vgimg.Canvas, i int) int {
			return int(color.GrayModel.Convert(c.Image().At(i%420, i/420)).(color.Gray).Y)
		}
		worst, inked := 0, 0
		for i := range 420 * 120 {
			a, b := grey(whole, i), grey(pieces, i)
			if worst = max(worst, a-b, b-a); b < 128 {
				inked++
			}
		}
		if limit := map[string]int{"dashes": 128, "band": 16}[name]; worst > limit || inked < 1000 {
			t.Errorf("%s: a pixel differs by %d, and %d have ink", name, worst, inked)
		}
	}
}

func noisy(n int) (figure.Figure, Page) {
	rng, s := rand.New(rand.NewPCG(1, 2)), figure.Series{Style: figure.Style{Mark: figure.Curve}}
	for i := range n {
		y := rng.NormFloat64()
		s.Points = append(s.Points, figure.Point{X: float64(i), Y: y, Low: y - 1, High: y + 1})
	}
	font, _ := Builtin("sans")
	plot := figure.Plot{
		X: figure.Axis{Max: float64(n)}, Y: figure.Axis{Min: -5, Max: 5}, Columns: 1,
		Panels: []figure.Panel{{Series: []figure.Series{s}}},
	}
	return figure.Figure{Plots: []figure.Plot{plot}, Columns: 1}, Page{85, 65, 600, font, 8}
}

func TestDrawingStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	f, page := noisy(100)
	for _, encode := range []func(context.Context, io.Writer, figure.Figure, Page) error{PNG, SVG, PDF} {
		if err := encode(ctx, io.Discard, f, page); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	}
}

// BenchmarkNoisyLine shows that ten times the points of a line and its band take at most ten times as long.
func BenchmarkNoisyLine(b *testing.B) {
	for _, n := range []int{250, 2500, 25000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			f, page := noisy(n)
			for b.Loop() {
				if err := PNG(b.Context(), io.Discard, f, page); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
