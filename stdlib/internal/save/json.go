package save

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"cogpad/internal/mirror"
	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/internal/shape"
	"cogpad/stdlib/table"
)

const deepestJSON = 64

// A jsonWriter stands in for encoding/json, which would refuse NaN and would
// see neither the names nor the lower-case fields of a script's types.
type jsonWriter struct {
	*bufio.Writer
	ctx    context.Context
	quoted bytes.Buffer
	quoter *json.Encoder
}

func writeJSON(ctx context.Context, w *bufio.Writer, value any) error {
	j := &jsonWriter{Writer: w, ctx: ctx}
	j.quoter = json.NewEncoder(&j.quoted)
	j.quoter.SetEscapeHTML(false)
	if facts, ok := factsOf(value); ok {
		t, err := factsTable(facts)
		if err != nil {
			return err
		}
		value = t
	}
	if err := j.value(mirror.Of(value), 0); err != nil {
		return err
	}
	return w.WriteByte('\n')
}

func (j *jsonWriter) text(text string) {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		j.WriteByte('"')
		j.WriteString(text)
		j.WriteByte('"')
		return
	}
	j.quoted.Reset()
	j.quoter.Encode(text) // a string always encodes
	j.Write(bytes.TrimSuffix(j.quoted.Bytes(), []byte("\n")))
}

func (j *jsonWriter) number(x float64) {
	switch {
	case math.IsNaN(x):
		j.WriteString("null")
	case math.IsInf(x, 0):
		j.text(column.Format(x))
	default:
		j.WriteString(column.Format(x))
	}
}

// list writes n parts in brackets, each on a line of its own if this is the outermost value.
func (j *jsonWriter) list(brackets string, n, depth int, part func(i int) error) error {
	j.WriteByte(brackets[0])
	for i := range n {
		if i > 0 {
			j.WriteByte(',')
		}
		if depth == 0 {
			j.WriteString("\n  ")
		} else if i > 0 {
			j.WriteByte(' ')
		}
		if err := cmp.Or(part(i), j.ctx.Err()); err != nil {
			return err
		}
	}
	if depth == 0 && n > 0 {
		j.WriteByte('\n')
	}
	return j.WriteByte(brackets[1])
}

func (j *jsonWriter) value(v mirror.Value, depth int) error {
	if depth > deepestJSON {
		return fmt.Errorf("the value is nested more than %d deep, or holds itself", deepestJSON)
	}
	if !v.IsValid() || (v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface) && v.Data.IsNil() {
		j.WriteString("null")
		return nil
	}
	if (v.Kind() == reflect.Pointer || v.Kind() == reflect.Struct) && v.Type.Declared == nil && v.Data.CanInterface() {
		if t, ok := v.Interface().(*table.Table); ok {
			return j.table(newSheet(j.ctx, t), depth)
		}
		if a, ok := shapedArray(v); ok {
			return j.array(a, depth)
		}
	}
	if v.Kind() == reflect.Interface {
		return j.value(v.Elem(), depth)
	}
	// As in a table, the outermost structs are records whatever their methods.
	if text, ok := shape.Text(v); ok && !(depth <= 1 && shape.IsRecord(v)) {
		j.text(text)
		return nil
	}
	_, listed := shape.Listed(v)
	switch data := v.Data; {
	case listed:
		return j.object(shape.Members(v), depth)
	case data.CanFloat():
		j.number(shape.Float(v))
	case data.CanInt():
		j.WriteString(strconv.FormatInt(data.Int(), 10))
	case data.CanUint():
		j.WriteString(strconv.FormatUint(data.Uint(), 10))
	case data.CanComplex():
		j.text(fmt.Sprint(data.Complex()))
	case v.Kind() == reflect.Bool:
		j.WriteString(strconv.FormatBool(data.Bool()))
	case v.Kind() == reflect.String:
		j.text(data.String())
	case v.Kind() == reflect.Pointer && v.Elem().Kind() != reflect.Pointer && v.Elem().Kind() != reflect.Interface:
		return j.value(v.Elem(), depth)
	case v.Kind() == reflect.Pointer:
		return j.value(v.Elem(), depth+1)
	case v.Kind() == reflect.Slice || v.Kind() == reflect.Array:
		return j.list("[]", data.Len(), depth, func(i int) error { return j.value(v.Index(i), depth+1) })
	case v.Kind() == reflect.Map:
		return j.object(table.Map(v.Entries(), func(e mirror.Entry) shape.Member {
			return shape.Member{Name: shape.Key(e.Key), Value: e.Elem}
		}), depth)
	case shape.IsRecord(v) || v.Kind() == reflect.Struct && data.NumField() == 0:
		return j.object(shape.Members(v), depth)
	default:
		return fmt.Errorf("%s holds no data that JSON can express", v.Type)
	}
	return nil
}

func (j *jsonWriter) object(members []shape.Member, depth int) error {
	return j.list("{}", len(members), depth, func(i int) error {
		j.text(members[i].Name)
		j.WriteString(": ")
		return j.value(members[i].Value, depth+1)
	})
}

func (j *jsonWriter) table(s sheet, depth int) error {
	columns := table.Map(s.names, func(name string) []string { cells, _ := s.Strings(name); return cells })
	return j.list("[]", s.Len(), depth, func(row int) error {
		return j.list("{}", len(columns), depth+1, func(c int) error {
			j.text(s.names[c])
			j.WriteString(": ")
			switch cell := columns[c][row]; {
			case cell == "":
				j.WriteString("null")
			case s.kinds[c] == table.Number:
				x, _ := column.Point.Parse(cell)
				j.number(x)
			case s.kinds[c] == table.Bool:
				j.WriteString(cell)
			default:
				j.text(cell)
			}
			return nil
		})
	})
}

func (j *jsonWriter) array(a array, depth int) error {
	if len(a.shape) == 0 {
		j.number(a.values[0])
		return nil
	}
	return j.list("[]", a.shape[0], depth, func(i int) error { return j.array(a.part(i), depth+1) })
}
