package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"cogpad/internal/escape"
	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/internal/figure"
	"cogpad/stdlib/table"
)

const absent = -1

// A factor numbers the values that the layers have in a column: the
// categories of an axis, the groups or the panels.
type factor struct {
	levels  []string
	numeric bool
	codes   [][]int // of each layer's rows; nil for a layer without the column
}

// factor gathers a column of each layer, as named by column; "" skips the layer.
func (b *builder) factor(role string, most int, column func(layer) string) (factor, error) {
	f := factor{numeric: true, codes: make([][]int, len(b.layers))}
	index := map[string]int{}
	var stated []string
	for i, l := range b.layers {
		name := column(l)
		if name == "" {
			continue
		}
		texts, numeric, err := levelTexts(l.data, name)
		if err != nil {
			return f, err
		}
		f.numeric, f.codes[i] = f.numeric && numeric, make([]int, len(texts))
		stated = append(stated, statedOrder(l.data, name)...)
		for row, text := range texts {
			code, known := index[text]
			if text == "" {
				code = absent
			} else if !known {
				code, index[text], f.levels = len(f.levels), len(f.levels), append(f.levels, text)
			}
			f.codes[i][row] = code
		}
		if len(f.levels) > most {
			return f, fmt.Errorf("column %q has %d different values, but a chart can have at most %d %s",
				name, len(f.levels), most, role)
		}
	}
	f.sort(slices.Concat(b.order, stated), b.ordered)
	return f, nil
}

// statedOrder lists a column's levels if the table gives them an order.
func statedOrder(t *table.Table, name string) []string {
	if !t.IsOrdered(name) {
		return nil
	}
	levels, _ := t.Levels(name) // the column is there
	return levels
}

// levelTexts spells a column so that equal numbers read alike, whatever their last bits or their spelling in a file.
func levelTexts(t *table.Table, name string) (texts []string, numeric bool, err error) {
	if kind, err := t.Kind(name); err != nil || kind != table.Number {
		texts, err = t.Strings(name)
		return texts, false, err
	}
	numbers, err := t.Floats(name)
	spelled := map[float64]string{}
	texts = make([]string, len(numbers))
	for i, x := range numbers {
		if math.IsNaN(x) {
			continue
		}
		if texts[i] = spelled[x]; texts[i] == "" {
			if texts[i] = strconv.FormatFloat(figure.Tidy(x), 'g', -1, 64); x == math.Trunc(x) && math.Abs(x) < 1e18 {
				texts[i] = strconv.FormatInt(int64(x), 10)
			}
			spelled[x] = texts[i]
		}
	}
	return texts, true, err
}

// sort puts first the levels that order names, and notes in seen which levels exist.
func (f *factor) sort(order []string, seen map[string]bool) {
	type ranked struct {
		text       string
		code, rank int
		number     float64
	}
	levels, places := make([]ranked, len(f.levels)), column.OrderOf(order)
	for code, text := range f.levels {
		levels[code] = ranked{text: text, code: code, rank: places.Place(text)}
		if f.numeric {
			levels[code].number, _ = strconv.ParseFloat(text, 64)
		}
		seen[text] = true
	}
	slices.SortStableFunc(levels, func(a, b ranked) int {
		return cmp.Or(a.rank-b.rank, cmp.Compare(a.number, b.number))
	})
	recoded := make([]int, len(levels))
	for i, level := range levels {
		f.levels[i], recoded[level.code] = level.text, i
	}
	for _, codes := range f.codes {
		for row, code := range codes {
			if code != absent {
				codes[row] = recoded[code]
			}
		}
	}
}

// code is a row's level, or 0 if its layer lacks the column.
func (f factor) code(layer, row int) int {
	if f.codes[layer] == nil {
		return 0
	}
	return f.codes[layer][row]
}

// labels are the levels as a figure prints them: numbers with as few digits as keep them apart, but at least four.
func (f factor) labels() []string {
	labels := make([]string, len(f.levels))
	if !f.numeric {
		for i, level := range f.levels {
			labels[i] = ansi.Truncate(escape.Line(level), 60, "…")
		}
		return labels
	}
	for digits := 4; ; digits++ {
		for i, level := range f.levels {
			if x, _ := strconv.ParseFloat(level, 64); strings.ContainsAny(level, ".e") {
				level = strconv.FormatFloat(x, 'g', max(digits, int(math.Log10(math.Abs(x)))+2), 64)
			}
			labels[i] = strings.ReplaceAll(level, "-", "−")
		}
		if digits == 17 || len(slices.Compact(slices.Sorted(slices.Values(labels)))) == len(labels) {
			return labels
		}
	}
}

// words makes a title or label safe to draw, keeping its line breaks.
func words(text string) string {
	return ansi.Truncate(strings.ReplaceAll(escape.Text(text), "\t", " "), 400, "…")
}
