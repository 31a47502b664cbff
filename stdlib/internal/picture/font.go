package picture

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"codeberg.org/go-fonts/liberation/liberationmonobold"
	"codeberg.org/go-fonts/liberation/liberationmonoregular"
	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-fonts/liberation/liberationserifbold"
	"codeberg.org/go-fonts/liberation/liberationserifregular"
	stdfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"

	"cogpad/stdlib/internal/figure"
)

// A Font is a regular and a bold TrueType face.
type Font struct {
	regular, bold typeface
	family        string
	similar       string // CSS families to fall back on
}

type typeface struct {
	source []byte
	parsed *sfnt.Font
}

// Builtin returns "sans", "serif" or "mono", which have the letter widths of
// Arial, Times New Roman and Courier New.
func Builtin(name string) (Font, error) {
	switch name {
	case "sans":
		return newFont(liberationsansregular.TTF, liberationsansbold.TTF, "Arial,Helvetica,sans-serif")
	case "serif":
		return newFont(liberationserifregular.TTF, liberationserifbold.TTF, "'Times New Roman',Times,serif")
	case "mono":
		return newFont(liberationmonoregular.TTF, liberationmonobold.TTF, "'Courier New',Courier,monospace")
	}
	return Font{}, fmt.Errorf(
		`no font %q; use "sans" (like Arial), "serif" (like Times), "mono", or FontFile for a .ttf file`, name)
}

// ParseFont reads a .ttf file, whose one face also serves as the bold one.
func ParseFont(source []byte) (Font, error) {
	if !bytes.HasPrefix(source, []byte("\x00\x01\x00\x00")) && !bytes.HasPrefix(source, []byte("true")) {
		return Font{}, errors.New("it is not a single TrueType font (.ttf), which a PDF needs")
	}
	return newFont(source, source, "sans-serif")
}

func newFont(regular, bold []byte, similar string) (Font, error) {
	f := Font{regular: typeface{source: regular}, bold: typeface{source: bold}, similar: similar}
	var err error
	for _, face := range []*typeface{&f.regular, &f.bold} {
		if face.parsed, err = sfnt.Parse(face.source); err != nil {
			return Font{}, err
		}
	}
	if f.family, err = f.regular.parsed.Name(nil, sfnt.NameIDFamily); err != nil {
		return Font{}, err
	}
	if strings.ContainsFunc(f.family,
		func(r rune) bool { return !unicode.IsPrint(r) || strings.ContainsRune(`"'<>&;\`, r) }) {
		return Font{}, fmt.Errorf("its family name %q cannot be written in a picture", f.family)
	}
	return f, nil
}

func (f Font) css() string { return "'" + f.family + "'," + f.similar }

// A face is a typeface at a size.
type face struct {
	typeface
	size float64
	bold bool
}

func (f Font) face(size float64, bold bool) face {
	if bold {
		return face{f.bold, size, !bytes.Equal(f.bold.source, f.regular.source)}
	}
	return face{f.regular, size, false}
}

func (f face) plot() font.Face {
	description := font.Font{Size: vg.Length(f.size)}
	if f.bold {
		description.Weight = stdfont.WeightBold
	}
	return font.Face{Font: description, Face: f.parsed}
}

func (f face) has(r rune) bool {
	index, err := f.parsed.GlyphIndex(nil, r)
	return err == nil && index != 0
}

func (f face) width(text string) float64 {
	measured := f.plot()
	return float64(measured.Width(text))
}

func (f face) widest(lines []string) (width float64) {
	for _, line := range lines {
		width = max(width, f.width(line))
	}
	return width
}

// capital is the height of a capital letter, and leading the distance between lines.
func (f face) capital() float64 { return 0.7 * f.size }
func (f face) leading() float64 { return 1.2 * f.size }

// wrap breaks text between words, and at its newlines.
func (f face) wrap(text string, width float64) []string {
	var lines []string
	for paragraph := range strings.Lines(text) {
		line := ""
		for _, word := range strings.Fields(paragraph) {
			switch {
			case line == "":
				line = word
			case f.width(line+" "+word) <= width:
				line += " " + word
			default:
				lines, line = append(lines, line), word
			}
		}
		lines = append(lines, line)
	}
	return lines
}

// Lacking lists the characters of a figure's words that the font cannot draw.
func (f Font) Lacking(fig figure.Figure) string {
	words := []string{fig.Title}
	for _, plot := range fig.Plots {
		words = slices.Concat(words, []string{plot.Title, plot.X.Label, plot.Y.Label, plot.LegendTitle}, plot.X.Levels,
			plot.Y.Levels)
		if plot.Diagram != nil {
			words = append(words, plot.Diagram.Words()...)
		}
		if plot.Shades != nil {
			words = append(words, plot.Shades.Label)
		}
		for _, key := range plot.Legend {
			words = append(words, key.Label)
		}
		for _, panel := range plot.Panels {
			words = append(words, panel.Title)
		}
	}
	var lacking []rune
	for _, r := range strings.Join(words, "") {
		if r != '\n' && !f.face(1, false).has(r) && len(lacking) < 10 && !slices.Contains(lacking, r) {
			lacking = append(lacking, r)
		}
	}
	return string(lacking)
}
