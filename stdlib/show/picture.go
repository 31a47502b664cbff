package show

import (
	"bytes"
	"context"
	"slices"

	"cogpad/internal/escape"
	"cogpad/stdlib/internal/digest"
	"cogpad/stdlib/internal/figure"
	"cogpad/stdlib/internal/picture"
	"cogpad/stdlib/internal/sketch"
)

// A Picture is a chart that has been worked out, ready to be drawn in any form.
type Picture struct {
	description string
	figure      figure.Figure
	page        picture.Page
}

// NewPicture is for package chart, which gives its one-line description.
func NewPicture(description string, f figure.Figure, page picture.Page) *Picture {
	return &Picture{description, f, page}
}

// Canonical is the form that saved files record: the description, and a digest of the data and words.
func (p *Picture) Canonical() string {
	return escape.Line(p.description) + "\n" + digest.Line(p.figure.Feed) + "\n"
}

// Sketch draws the picture in text, ending with a newline.
func (p *Picture) Sketch(o Options) string { return sketch.Text(p.figure, o.Width, o.Color) }

// Caption is the sentences that go under any form, such as what the error bars
// are. Each follows its plot's letter, unless all plots share it.
func (p *Picture) Caption() (notes []string) {
	for _, plot := range p.figure.Plots {
		for _, note := range plot.Notes {
			lacks := func(other figure.Plot) bool { return !slices.Contains(other.Notes, note) }
			if slices.ContainsFunc(p.figure.Plots, lacks) {
				note = plot.Letter + "  " + note
			}
			if !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
	}
	return notes
}

// Size is the width and height in millimetres.
func (p *Picture) Size() (width, height float64) { return p.page.Width, p.page.Height }

// PNG draws the picture about so many pixels wide, or narrower if it would be over 4,000 high.
func (p *Picture) PNG(ctx context.Context, pixelsWide int) ([]byte, error) {
	const mmPerInch, tallest = 25.4, 4000
	page := p.page
	page.DPI = max(int(min(float64(pixelsWide)/page.Width, tallest/page.Height)*mmPerInch), 1)
	var out bytes.Buffer
	err := picture.PNG(ctx, &out, p.figure, page)
	return out.Bytes(), err
}
