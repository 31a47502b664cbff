package rdata

import (
	"errors"
	"math"
	"slices"
	"time"
	"unicode/utf8"

	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/read/internal/packed"
	"cogpad/stdlib/read/internal/source"
)

func (o *object) attribute(name string) *object {
	if o.attributes != nil {
		if i := slices.Index(o.attributes.tags, name); i >= 0 {
			return o.attributes.items[i]
		}
	}
	return null
}

// label is element i of a vector of text, or "" if there is no such.
func (o *object) label(i int) string {
	if o.text == nil || i < 0 || i >= o.length {
		return ""
	}
	return o.text(i)
}

func (o *object) inherits(class string) bool {
	const mostClasses = 32
	classes := o.attribute("class")
	for i := range min(classes.length, mostClasses) {
		if classes.label(i) == class {
			return true
		}
	}
	return false
}

func (o *object) isNumeric() bool { return o.number != nil || o.numbers.Size > 0 }
func (o *object) isAtomic() bool  { return o.isNumeric() || o.text != nil }

// at is element i of an object that isNumeric, with NaN for NA.
func (o *object) at(i int) float64 {
	if o.number != nil {
		return o.number(i)
	}
	x, _ := o.numbers.At(i)
	if o.kind != realKind && x == math.MinInt32 {
		return math.NaN()
	}
	return x
}

// column decodes so many elements of an object that isAtomic, as its class has them.
func (o *object) column(first, count int) (column.Column, error) {
	if spell := o.speller(); spell != nil {
		size, valid := 0, true
		c := column.Spelled(count, func(row int) string {
			if size > source.TableLimit { // a factor's labels may be far longer than its codes
				return ""
			}
			text := spell(first + row)
			size, valid = size+len(text), valid && utf8.ValidString(text)
			return text
		})
		switch {
		case size > source.TableLimit:
			return c, source.TooLarge(source.TableLimit)
		case !valid:
			return c, errors.New(`some text is not UTF-8; ` +
				`name its encoding, as in read.Options{Encoding: "windows-1252"}`)
		case o.inherits("integer64"):
			return c.Inferred(), nil
		case o.inherits("factor"):
			return c.Ordered(o.order(count)), nil
		}
		return c, nil
	}
	values := make([]float64, count)
	for row := range values {
		values[row] = o.at(first + row)
	}
	o.dropUserMissing(values)
	if o.kind == logicalKind {
		return column.OfBools("", values), nil
	}
	return column.OfNumbers("", values), nil
}

// order is that of a factor's levels, with the unused ones that a table stacked on this one may use.
func (o *object) order(rows int) column.Order {
	levels := o.attribute("levels")
	const mostUnused = 1000 // a few bytes can claim countless levels
	labels := make([]string, min(levels.length, rows+mostUnused))
	for i := range labels {
		labels[i] = levels.label(i)
	}
	return column.OrderOf(labels)
}

// dropUserMissing applies the codes, such as -99, that a variable from SPSS declares missing, as R's is.na does.
func (o *object) dropUserMissing(values []float64) {
	const mostCodes = 100
	codes, span := o.attribute("na_values"), o.attribute("na_range")
	for row, x := range values {
		for i := 0; codes.isNumeric() && i < min(codes.length, mostCodes); i++ {
			if x == codes.at(i) {
				values[row] = math.NaN()
			}
		}
		if span.isNumeric() && span.length == 2 && x >= span.at(0) && x <= span.at(1) {
			values[row] = math.NaN()
		}
	}
}

// speller is nil for plain numbers and truth values.
func (o *object) speller() func(i int) string {
	present := func(spell func(x float64) string) func(int) string {
		return func(i int) string {
			if x := o.at(i); math.Abs(x) < 1e15 {
				return spell(x)
			}
			return ""
		}
	}
	switch {
	case o.text != nil:
		return o.text
	case o.inherits("factor"):
		levels := o.attribute("levels")
		return present(func(code float64) string { return levels.label(int(code) - 1) })
	case o.inherits("Date"):
		return present(func(days float64) string {
			return time.Unix(int64(math.Floor(days))*86_400, 0).UTC().Format(time.DateOnly)
		})
	case o.inherits("POSIXct"):
		zone := zoneOf(o.attribute("tzone").label(0))
		return present(func(seconds float64) string {
			return time.UnixMicro(int64(math.Round(seconds * 1e6))).In(zone).Format("2006-01-02 15:04:05.999999")
		})
	case o.inherits("integer64") && o.numbers.Size == 8:
		whole := o.numbers
		whole.Kind = packed.Signed
		return func(i int) string {
			if whole.Bits(i) == 1<<63 { // NA
				return ""
			}
			return whole.Text(i)
		}
	}
	return nil
}

// zoneOf is UTC unless a column names its zone, so that a file reads the same wherever it is opened.
func zoneOf(name string) *time.Location {
	if zone, err := time.LoadLocation(name); err == nil && name != "Local" {
		return zone
	}
	return time.UTC
}
