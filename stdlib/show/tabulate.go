package show

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"cogpad/internal/mirror"
)

// widestCell bounds a list or map inside a table.
const widestCell = 60

// blank stands in a column for a cell that has no value.
var blank = mirror.Of(struct{ blank bool }{})

// cell renders a value in a column or as a row's name.
func (p *printer) cell(v mirror.Value, room int) string {
	if v = concrete(v); v.Kind() == reflect.String && !special(v) {
		return p.clip(label(p.shorten(v.Data.String(), room)), room)
	}
	if !isAtom(v) {
		room = min(room, widestCell)
	}
	return p.inline(v, room, 0)
}

// column renders values one above the other, their numbers aligned.
func (p *printer) column(name string, values []mirror.Value, room int) column {
	c := column{name: name, texts: make([]string, len(values)), numeric: true}
	var floats []float64
	var places []int
	for i, v := range values {
		if v.Type == blank.Type {
			continue
		}
		if x, ok := floatOf(v); ok {
			floats, places = append(floats, x), append(places, i)
			continue
		}
		c.texts[i], c.numeric = p.cell(v, room), c.numeric && isNumber(v)
	}
	for i, text := range p.aligned(floats, namesProbability(name)) {
		c.texts[places[i]] = text
	}
	return c
}

func namesProbability(name string) bool {
	name = strings.ToLower(strings.NewReplacer("_", "", "-", "", " ", "", ".value", "value").Replace(name))
	name = name[strings.LastIndex(name, ".")+1:]
	return name == "p" || name == "pvalue" || name == "pval"
}

func labelsOf(members []member) []string {
	labels := make([]string, len(members))
	for i, m := range members {
		labels[i] = m.name
	}
	return labels
}

// atoms makes one column of values that have no parts.
func (p *printer) atoms(members []member, width int) (frame, bool) {
	values := make([]mirror.Value, len(members))
	for i, m := range members {
		if values[i] = m.value; !isAtom(m.value) {
			return frame{}, false
		}
	}
	return frame{labels: labelsOf(members), columns: []column{p.column("", values, width)}}, true
}

// rows makes a grid of lists of atoms that are equally long.
func (p *printer) rows(members []member, width int) (frame, bool) {
	first := concrete(members[0].value)
	if !isList(first) || first.Data.Len() == 0 {
		return frame{}, false
	}
	across := first.Data.Len()
	shown := min(across, width/3)
	var values []mirror.Value
	for _, m := range members {
		row := concrete(m.value)
		if !isList(row) || row.Data.Len() != across {
			return frame{}, false
		}
		for j := range shown {
			if values = append(values, row.Index(j)); !isAtom(row.Index(j)) {
				return frame{}, false
			}
		}
	}
	return p.grid(labelsOf(members), values, across), true
}

func (p *printer) matrix(m matrix, width int) []string {
	if m.rows <= 0 || m.columns <= 0 {
		return []string{"empty matrix"}
	}
	w := windowOn(m.rows)
	var labels []string
	var values []mirror.Value
	for _, i := range w.shown {
		labels = append(labels, strconv.Itoa(i))
		for j := range min(m.columns, width/3) {
			values = append(values, mirror.Of(m.at(i, j)))
		}
	}
	f := p.grid(labels, values, m.columns)
	f.window, f.numbered = w, true
	return p.frame(f, width)
}

// grid gives all values, which come row by row, the same decimal places and width.
func (p *printer) grid(labels []string, values []mirror.Value, across int) frame {
	all := p.column("", values, narrowest)
	f := frame{labels: labels, across: across, grid: true}
	shown, width := len(values)/len(labels), all.width()
	for j := range shown {
		c := column{name: strconv.Itoa(j), numeric: all.numeric}
		for i := range labels {
			c.texts = append(c.texts, all.pad(all.texts[i*shown+j], width))
		}
		f.columns = append(f.columns, c)
	}
	return f
}

// crossed makes a table of maps of atoms, with a column for each inner key, if
// that fills at least half of the cells.
func (p *printer) crossed(members []member) (frame, bool) {
	var keys []mirror.Value
	var columns [][]mirror.Value
	filled := 0
	for i, m := range members {
		inner := concrete(m.value)
		if inner.Kind() != reflect.Map || special(inner) || inner.Data.Len() > mostColumns {
			return frame{}, false
		}
		if inner.Type != concrete(members[0].value).Type {
			return frame{}, false
		}
		for _, entry := range inner.Entries() {
			j, known := slices.BinarySearchFunc(keys, entry.Key, mirror.Compare)
			if !known {
				keys = slices.Insert(keys, j, entry.Key)
				columns = slices.Insert(columns, j, slices.Repeat([]mirror.Value{blank}, len(members)))
			}
			if !isAtom(entry.Elem) || columns[j][i].Type != blank.Type {
				return frame{}, false
			}
			columns[j][i] = entry.Elem
			filled++
		}
	}
	if filled == 0 || 2*filled < len(keys)*len(members) {
		return frame{}, false
	}
	f := frame{labels: labelsOf(members)}
	for j, key := range keys {
		f.columns = append(f.columns, p.column(p.cell(key, narrowest), columns[j], pipeWidth))
	}
	return f, true
}
