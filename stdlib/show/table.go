package show

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"cogpad/internal/mirror"
	"cogpad/stdlib/table"
)

// missing is how R, and the files that Save writes, spell a missing value.
const missing = "NA"

func tableOf(v mirror.Value) (*table.Table, bool) {
	if !v.IsValid() || v.Type.Declared != nil {
		return nil, false
	}
	if v = receiver(v); v.Type.Runtime != tableType || !v.Data.CanInterface() {
		return nil, false
	}
	t := v.Data.Interface().(*table.Table)
	return t, t != nil
}

var tableType = mirror.Of((*table.Table)(nil)).Type.Runtime

// The errors of a table's accessors are dropped below: each name is the
// table's own, and each accessor suits its column's kind.

func (p *printer) table(v mirror.Value, width int) ([]string, bool) {
	t, ok := tableOf(v)
	if !ok || len(t.Columns()) == 0 {
		return nil, false
	}
	names, w := t.Columns(), windowOn(t.Len())
	gaps := map[string]int{}
	for _, name := range names {
		gaps[name] = countMissing(t, name)
	}
	f := frame{window: w, numbered: true}
	names, f.empty = hideEmpty(p, names, func(name string) (string, bool) { return label(name), gaps[name] == t.Len() })
	f.across = len(names)
	for _, row := range w.shown {
		f.labels = append(f.labels, strconv.Itoa(row))
	}
	parts := []*table.Table{t.Head(w.head), t.Slice(w.total-(len(w.shown)-w.head), w.total)}
	var counts []string
	for _, name := range names[:min(len(names), mostColumns)] {
		f.columns = append(f.columns, p.tableColumn(parts, name))
		if gaps[name] > 0 && !w.whole() {
			counts = append(counts, fmt.Sprintf("%s %d", label(name), gaps[name]))
		}
	}
	switch {
	case t.Len() == 0:
		f.note = "no rows"
	case len(counts) > 0:
		f.note = p.clip("missing: "+strings.Join(counts, ", "), width)
	}
	return p.frame(f, width), true
}

func countMissing(t *table.Table, name string) (n int) {
	gaps, _ := t.Missing(name)
	for _, gap := range gaps {
		if gap {
			n++
		}
	}
	return n
}

func (p *printer) tableColumn(parts []*table.Table, name string) column {
	kind, _ := parts[0].Kind(name)
	c := column{name: label(name), numeric: kind == table.Number}
	var numbers []float64
	for _, part := range parts {
		texts, _ := part.Strings(name)
		c.texts = append(c.texts, texts...)
		if c.numeric {
			xs, _ := part.Floats(name)
			numbers = append(numbers, xs...)
		}
	}
	rounded := p.aligned(numbers, namesProbability(name))
	for i, text := range c.texts {
		switch {
		case text == "" || c.numeric && math.IsNaN(numbers[i]):
			c.texts[i] = p.faint(missing)
		case !c.numeric && text == missing:
			c.texts[i] = quote(text)
		case !c.numeric:
			c.texts[i] = p.cell(mirror.Of(text), pipeWidth)
		case strings.Trim(text, "0123456789") != "" || strings.Contains(rounded[i], "."):
			c.texts[i] = rounded[i] // digits alone stay as written, for participant 007
		}
	}
	return c
}

func (f *feeder) table(v mirror.Value) bool {
	t, ok := tableOf(v)
	if !ok {
		return false
	}
	f.Int(int64(t.Len()))
	for _, name := range t.Columns() {
		f.Text(name)
		if kind, _ := t.Kind(name); kind != table.Text {
			numbers, _ := t.Floats(name)
			for _, x := range numbers {
				f.Float(x)
			}
		} else if f.WantsText() {
			texts, _ := t.Strings(name)
			for _, text := range texts {
				f.Text(text)
			}
		}
	}
	return true
}
