package chart

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"cogpad/stdlib/host"
	"cogpad/stdlib/internal/figure"
	"cogpad/stdlib/internal/picture"
)

// layout fills in what was not asked of the page.
func (c Chart) layout(f figure.Figure) (page picture.Page, err error) {
	page = picture.Page{DPI: cmp.Or(c.page.dpi, 600), FontSize: cmp.Or(c.page.fontSize, 8)}
	if c.page.font != nil {
		page.Font = *c.page.font
	} else if page.Font, err = picture.Builtin("sans"); err != nil {
		return page, err
	}
	across := 1
	for _, plot := range f.Plots {
		across = max(across, plot.Columns)
	}
	width, panelHeight, plotHeight := 85.0, 47.0, 0.0
	if across*f.Columns > 1 {
		width = 175
		panelHeight = min(max(140/float64(across*f.Columns), 28), 47)
	}
	for _, plot := range f.Plots {
		if plot.Diagram != nil {
			wide, high := page.Room(plot)
			width, plotHeight = max(width, wide*float64(f.Columns)), max(plotHeight, high)
		} else {
			plotHeight = max(plotHeight, 18+float64((len(plot.Panels)+plot.Columns-1)/plot.Columns)*panelHeight)
		}
	}
	height := float64((len(f.Plots)+f.Columns-1)/f.Columns) * plotHeight
	if f.Title != "" && f.Plots[0].Diagram != nil {
		height += 0.8 * page.FontSize
	}
	page.Width, page.Height = cmp.Or(c.page.width, min(width, 1200)), cmp.Or(c.page.height, min(height, 1200))
	return page, nil
}

// Columns sets how many panels stand in a row.
func (c Chart) Columns(n int) Chart {
	if n < 1 {
		return c.fail(fmt.Errorf("Columns must be at least 1, but is %d", n))
	}
	c.across = n
	return c
}

// Size sets the width and height in millimetres, from 20 to 1200. The default
// is 85 by 65, a journal's column, and 175 wide for panels side by side.
func (c Chart) Size(width, height float64) Chart {
	if !(min(width, height) >= 20 && max(width, height) <= 1200) {
		return c.fail(fmt.Errorf("Size is in millimetres, from 20 to 1200, but was given %v by %v", width, height))
	}
	c.page.width, c.page.height = width, height
	return c
}

// DPI sets a PNG's dots per inch, from 50 to 2400. The default is 600.
func (c Chart) DPI(dots int) Chart {
	if dots < 50 || dots > 2400 {
		return c.fail(fmt.Errorf("DPI must be from 50 to 2400, but is %d", dots))
	}
	c.page.dpi = dots
	return c
}

// Font chooses "sans" (the default), "serif" or "mono": the Liberation fonts,
// which have the letter widths of Arial, Times New Roman and Courier New.
func (c Chart) Font(name string) Chart {
	font, err := picture.Builtin(name)
	if err != nil {
		return c.fail(err)
	}
	c.page.font = &font
	return c
}

// FontFile sets all text in the font of a .ttf file of up to 64 MB.
func (c Chart) FontFile(h *host.Host, path string) Chart {
	font, err := readFont(h, path)
	if err != nil {
		return c.fail(fmt.Errorf("font %q: %w", path, err))
	}
	c.page.font = &font
	return c
}

func readFont(h *host.Host, path string) (picture.Font, error) {
	const most = 64 << 20
	file, err := h.Open(path)
	if err != nil {
		return picture.Font{}, err
	}
	defer file.Close()
	source, err := io.ReadAll(io.LimitReader(file, most+1))
	if err != nil {
		return picture.Font{}, err
	}
	if len(source) > most {
		return picture.Font{}, errors.New("it is larger than the limit of 64 MB")
	}
	return picture.ParseFont(source)
}

// FontSize sets the size in points, from 4 to 72, of tick labels and the
// legend. The default is 8. Axis labels are one point larger, headings two.
func (c Chart) FontSize(points float64) Chart {
	if !(points >= 4 && points <= 72) {
		return c.fail(fmt.Errorf("FontSize must be from 4 to 72 points, but is %v", points))
	}
	c.page.fontSize = points
	return c
}

// Grey draws without colour, telling groups apart by symbol, dash and shade.
func (c Chart) Grey() Chart {
	c.page.grey = true
	return c
}
