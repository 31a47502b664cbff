// Package rdata reads the tables in what R's saveRDS and save write: data frames,
// tibbles, matrices, and vectors in a list or saved side by side. It runs nothing that it reads.
package rdata

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	_ "time/tzdata" // the sandbox and Windows have no files of time zones

	"golang.org/x/text/encoding/htmlindex"

	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/read/internal/grid"
	"cogpad/stdlib/read/internal/source"
	"cogpad/stdlib/read/internal/variable"
)

// Table reads the table that the options name, or else the only one there is.
func Table(in source.File) (grid.Table, error) {
	native, err := in.Decoder()
	if err != nil {
		return grid.Table{}, err
	}
	content, err := in.Bytes(source.TableLimit)
	if err != nil {
		return grid.Table{}, err
	}
	p := &parser{ctx: in.Host.Context(), rest: content, native: native}
	workspace := p.header(in.Encoding == "")
	top := p.item()
	if p.err != nil {
		return grid.Table{}, in.Errorf("%w", p.err)
	}
	if !workspace {
		saved := top.variable(in, "", "", 0)
		saved.Path = cmp.Or(saved.Path, "data")
		return variable.Table(in, saved)
	}
	var saved variable.Variable
	for i, name := range top.tags {
		if !strings.HasPrefix(name, ".") { // such as .Random.seed
			saved.Fields = append(saved.Fields, top.items[i].variable(in, name, name, 0))
		}
	}
	return variable.Table(in, saved)
}

// header reads up to the first item, and reports whether that is a workspace, which names its variables.
func (p *parser) header(trustEncoding bool) (workspace bool) {
	if workspace = len(p.rest) > 5 && string(p.rest[:2]) == "RD" && p.rest[4] == '\n'; workspace {
		p.take(5)
	}
	switch string(p.rest[:min(len(p.rest), 2)]) {
	case "X\n":
		p.order = binary.BigEndian
	case "B\n":
		p.order = binary.LittleEndian
	case "A\n", "A\r":
		p.err = errors.New("this R file was saved with ascii = TRUE, which cogpad does not read; save it again without")
	default:
		p.err = errors.New("this is not a file that R's saveRDS or save has written")
	}
	p.take(2)
	version := p.integer()
	p.take(8) // the versions of R that wrote it and can read it
	switch {
	case p.err != nil || version == 2:
	case version == 3:
		name := strings.ToLower(string(p.take(p.length(1))))
		if named, err := htmlindex.Get(name); err == nil && trustEncoding && name != "utf-8" {
			p.native = named.NewDecoder()
		}
	default:
		p.err = fmt.Errorf("this R file has version %d of the format; expected 2 or 3", version)
	}
	return workspace
}

func (o *object) variable(in source.File, name, path string, depth int) variable.Variable {
	const deepestList = 16
	v := variable.Variable{Name: name, Path: path}
	switch shape := o.attribute("dim"); {
	case depth > deepestList:
	case o.kind == listKind && o.inherits("data.frame"):
		return o.frame(in, v, depth)
	case o.kind == listKind && (o.attribute("class") == null || o.inherits("list")): // a fitted model is no table
		labels := o.attribute("names")
		for i, item := range o.items {
			label := labels.label(i)
			part := fmt.Sprintf("%.200s[[%d]]", path, i+1)
			if label != "" {
				part = strings.TrimPrefix(fmt.Sprintf("%.200s$%.200s", path, label), "$")
			}
			v.Fields = append(v.Fields, item.variable(in, label, part, depth+1))
		}
	case !o.isAtomic():
	case shape.isNumeric() && shape.length > 2:
		v.Obstacle = fmt.Sprintf("an array of %d dimensions; in R, save as.data.frame.table(…) of it", shape.length)
	case shape.isNumeric() && shape.length == 2:
		return o.matrix(v, shape.at(0), shape.at(1))
	default:
		v.Rows, v.Width, v.RowNames = o.length, 1, namesOfRows(o.attribute("names"), o.length)
		v.Columns = func() ([]column.Column, error) {
			c, err := o.column(0, o.length)
			return []column.Column{c}, err
		}
	}
	return v
}

func (o *object) matrix(v variable.Variable, rows, width float64) variable.Variable {
	if !(rows >= 0 && width >= 0 && rows+width <= math.MaxInt32) || int(rows)*int(width) != o.length {
		v.Obstacle = "damaged: its dimensions do not fit its length"
		return v
	}
	v.Rows, v.Width = int(rows), int(width)
	rowNames, names := null, null
	if labels := o.attribute("dimnames"); len(labels.items) == 2 {
		rowNames, names = labels.items[0], labels.items[1]
	}
	v.Columns = func() ([]column.Column, error) {
		columns := make([]column.Column, v.Width)
		for j := range columns {
			c, err := o.column(j*v.Rows, v.Rows)
			if err != nil {
				return nil, err
			}
			columns[j] = c.Named(names.label(j))
		}
		return columns, nil
	}
	v.RowNames = namesOfRows(rowNames, v.Rows)
	return v
}

// namesOfRows is nil if the rows are only numbered.
func namesOfRows(labels *object, rows int) func() (column.Column, error) {
	if labels.text == nil || labels.length != rows || rows == 0 {
		return nil
	}
	return func() (column.Column, error) { return labels.column(0, rows) }
}

// frame reads a data frame, whose columns may be matrices, further frames or lists.
func (o *object) frame(in source.File, v variable.Variable, depth int) variable.Variable {
	rowNames := o.attribute("row.names")
	if v.Rows, v.IsTable = rowNames.length, true; rowNames.isNumeric() && v.Rows == 2 && math.IsNaN(rowNames.at(0)) {
		v.Rows = max(int(int32(math.Abs(rowNames.at(1)))), 0) // NA and -n stand for 1 to n
	}
	var parts []variable.Variable
	var leftOut []string
	names := o.attribute("names")
	for j, item := range o.items {
		part := item.variable(in, names.label(j), "", depth+1)
		if item.isListOfSingles() {
			part = variable.Variable{Name: part.Name, Rows: item.length, Width: 1, Columns: item.singles}
		}
		if part.Columns != nil && part.Rows == v.Rows {
			parts, v.Width = append(parts, part), v.Width+part.Width
		} else {
			leftOut = append(leftOut, names.label(j))
		}
	}
	v.RowNames = namesOfRows(rowNames, v.Rows)
	v.Columns = func() ([]column.Column, error) {
		if len(leftOut) > 0 {
			in.Warn("left out, for not holding one number or text in each row: %s", grid.Listed(leftOut))
		}
		return variable.Join(parts, v.Rows)
	}
	return v
}

func (o *object) isListOfSingles() bool {
	return o.kind == listKind && !o.inherits("data.frame") && !o.inherits("POSIXlt") &&
		!slices.ContainsFunc(o.items, func(item *object) bool {
			return item != null && (!item.isAtomic() || item.length > 1)
		})
}

// singles reads a list with at most one value in each element, as jsonlite makes.
func (o *object) singles() ([]column.Column, error) {
	parts := []column.Column{column.Blank("", 0)}
	for _, item := range o.items {
		part := column.Blank("", 1)
		if item.length == 1 {
			var err error
			if part, err = item.column(0, 1); err != nil {
				return nil, err
			}
		}
		parts = append(parts, part)
	}
	return []column.Column{column.Concat("", parts)}, nil
}
