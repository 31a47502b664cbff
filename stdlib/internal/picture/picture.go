// Package picture draws a figure as PNG, SVG or PDF, on gonum/plot's canvases.
//
// Lengths are in points, from the bottom left corner.
package picture

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/png"
	"io"
	"math"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"cogpad/stdlib/internal/figure"
)

const (
	mmPerInch   = 25.4
	pointsPerMM = 72 / mmPerInch
	mostPixels  = 64 << 20
)

// A Page says how large a figure is and how its text is set.
type Page struct {
	Width, Height float64 // in mm
	DPI           int
	Font          Font
	FontSize      float64 // of the smallest text, in points
}

func (p Page) size() (width, height vg.Length) {
	return vg.Length(p.Width * pointsPerMM), vg.Length(p.Height * pointsPerMM)
}

// drawPixels draws f in pixels.
func drawPixels(ctx context.Context, f figure.Figure, page Page) (image.Image, error) {
	dots := float64(page.DPI) / mmPerInch
	if across, down := page.Width*dots, page.Height*dots; across*down > mostPixels {
		return nil, fmt.Errorf("%.0f×%.0f pixels is more than the limit of %d million; "+
			"lower DPI or Size, or save as PDF", across, down, mostPixels>>20)
	}
	blank := make(chan *vgimg.Canvas, 1) // clearing a poster's pixels can take seconds, and cannot be stopped
	go func() { blank <- vgimg.NewWith(vgimg.UseWH(page.size()), vgimg.UseDPI(page.DPI)) }()
	var canvas *vgimg.Canvas
	select {
	case canvas = <-blank:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if err := paint(ctx, raster{vectors{canvas}, ctx, vg.Inch / vg.Length(page.DPI)}, f, page); err != nil {
		return nil, err
	}
	return canvas.Image(), nil
}

// PNG writes f with its resolution, which journals' upload checks read.
func PNG(ctx context.Context, w io.Writer, f figure.Figure, page Page) error {
	pixels, err := drawPixels(ctx, f, page)
	if err != nil {
		return err
	}
	var encoded bytes.Buffer
	if err := png.Encode(stoppableWriter{ctx, &encoded}, pixels); err != nil {
		return err
	}
	const afterHeader = 8 + 25 // the signature and the IHDR chunk
	perMetre := uint32(math.Round(float64(page.DPI) * 1000 / mmPerInch))
	chunk := []byte("\x00\x00\x00\x09pHYs")
	chunk = binary.BigEndian.AppendUint32(chunk, perMetre)
	chunk = append(binary.BigEndian.AppendUint32(chunk, perMetre), 1)
	chunk = binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))
	_, err = io.Copy(w, io.MultiReader(bytes.NewReader(encoded.Next(afterHeader)), bytes.NewReader(chunk), &encoded))
	return err
}

// A stoppableWriter fails once its context is done, which ends the encoding of a large image.
type stoppableWriter struct {
	ctx context.Context
	io.Writer
}

func (w stoppableWriter) Write(p []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.Writer.Write(p)
}

// SVG writes f with its words as text, which an editor can change.
func SVG(ctx context.Context, w io.Writer, f figure.Figure, page Page) error {
	canvas := vgsvg.New(page.size())
	if err := paint(ctx, vectors{canvas}, f, page); err != nil {
		return err
	}
	var svg strings.Builder
	if _, err := canvas.WriteTo(&svg); err != nil {
		return err
	}
	// vgsvg names only the font's own family, unquoted, and the reader may not have it.
	const property = `style="font-family:`
	fallbacks := strings.NewReplacer(property+page.Font.family+";", property+page.Font.css()+";")
	_, err := fallbacks.WriteString(w, svg.String())
	return err
}
