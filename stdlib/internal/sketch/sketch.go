// Package sketch draws a figure in text, for terminals that show no pictures.
package sketch

import (
	"fmt"
	"image/color"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"cogpad/stdlib/internal/figure"
)

const (
	widest    = 78
	narrowest = 30
)

// Text draws f's panels one below the other, within width columns (0 for any).
func Text(f figure.Figure, width int, colored bool) string {
	s := sketcher{width: widest, colored: colored, grey: f.Grey}
	if width > 0 {
		s.width = min(max(width-1, narrowest), widest)
	}
	s.heading(f.Title)
	for i, plot := range f.Plots {
		if i > 0 {
			s.add("")
		}
		s.plot(plot)
	}
	return strings.Join(s.lines, "\n") + "\n"
}

type sketcher struct {
	width         int
	colored, grey bool
	lines         []string
}

func (s *sketcher) add(line string) {
	s.lines = append(s.lines, strings.TrimRight(ansi.Truncate(line, s.width, "…"), " "))
}

func (s *sketcher) heading(text string) {
	for line := range strings.Lines(ansi.Wrap(strings.TrimSpace(text), s.width, "")) {
		if line = strings.TrimSpace(line); s.colored {
			line = "\x1b[1m" + line + ansi.ResetStyle
		}
		s.add(line)
	}
}

func (s *sketcher) plot(p figure.Plot) {
	s.heading(p.Letter + "  " + p.Title)
	if p.Diagram != nil {
		for _, line := range p.Diagram.Sketch(s.width, s.colored && !s.grey) {
			s.add(line)
		}
		return
	}
	barsOnly := p.Shades == nil
	for _, panel := range p.Panels {
		barsOnly = barsOnly && !slices.ContainsFunc(panel.Series, func(s figure.Series) bool {
			return s.Mark != figure.Bars
		})
	}
	if !barsOnly {
		s.legend(p)
	}
	for i, panel := range p.Panels {
		if i > 0 {
			s.add("")
		}
		s.heading(panel.Title)
		switch {
		case p.Shades != nil:
			s.heat(p, panel)
		case barsOnly:
			s.bars(p, panel)
		default:
			s.field(p, panel)
		}
	}
}

func (s *sketcher) legend(p figure.Plot) {
	if len(p.Legend) == 0 {
		return
	}
	line := oneLine(p.LegendTitle)
	for _, key := range p.Legend {
		sample := ""
		for _, style := range key.Styles {
			if next := s.tint(s.sample(style), style.Look); strings.Contains(next, sample) {
				sample = next
			} else if !strings.Contains(sample, next) {
				sample += next
			}
		}
		if entry := sample + " " + key.Label; line == "" {
			line = entry
		} else if cells(line)+3+cells(entry) > s.width {
			s.add(line)
			line = entry
		} else {
			line += "   " + entry
		}
	}
	s.add(line)
}

func (s *sketcher) sample(style figure.Style) string {
	switch {
	case style.Mark == figure.Bars || style.Mark == figure.Bins:
		return string(blockOf(style.Look))
	case style.Mark == figure.Curve && (s.colored || style.Look.Of == 1):
		return "⠒⠒"
	case style.Mark == figure.Curve:
		return "⠒" + string(symbolOf(style.Look)) + "⠒"
	}
	return string(symbolOf(style.Look))
}

func symbolOf(look figure.Look) rune {
	symbols := []rune("●□▲◇▼○■△◆▽×+")
	return symbols[look.Shape%len(symbols)]
}

func blockOf(look figure.Look) rune {
	return []rune("█▒░▓")[look.Shape%4]
}

// tint colours text. Black stays the terminal's own colour, as its background may be black too.
func (s *sketcher) tint(text string, look figure.Look) string {
	ink := look.Ink(s.grey)
	if !s.colored || s.grey || ink == (color.NRGBA{A: 255}) {
		return text
	}
	return fmt.Sprintf("\x1b[38;5;%dm%s%s", ansi.Convert256(ink), text, ansi.ResetStyle)
}

func cells(text string) int { return ansi.StringWidth(text) }

func oneLine(text string) string { return strings.ReplaceAll(text, "\n", " ") }

func padLeft(text string, width int) string {
	return strings.Repeat(" ", max(width-cells(text), 0)) + text
}

func padRight(text string, width int) string {
	return text + strings.Repeat(" ", max(width-cells(text), 0))
}

// ruler sets labels along a line, each centred on its column if there is room for it.
func ruler(labels []string, columns []int, width int) string {
	order := make([]int, len(labels))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return columns[a] - columns[b] })
	line := ""
	for _, i := range order {
		start := max(min(columns[i]-(cells(labels[i])-1)/2, width-cells(labels[i])), 0)
		if line == "" || start > cells(line) {
			line = padRight(line, start) + labels[i]
		}
	}
	return line
}
