package table

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"cogpad/internal/mirror"
	"cogpad/stdlib/internal/column"
)

// A setter sets a value from a cell.
type setter func(v mirror.Value, c column.Column, row int) error

func setterFor(t mirror.Type) (setter, bool) {
	switch zero := t.New().Data; {
	case t.Runtime == reflect.TypeFor[time.Time]():
		return setParsed(parseTime, "a date such as 2024-01-31"), true
	case t.Runtime == reflect.TypeFor[time.Duration]():
		return setParsed(time.ParseDuration, "a duration with its unit, such as 350ms"), true
	case isEnumeration(t):
		return setByName(t), true
	case zero.CanInt() || zero.CanUint():
		return setInteger, true
	case zero.CanFloat():
		return setWith(floatAt, reflect.Value.SetFloat), true
	case t.Kind() == reflect.Bool:
		return setWith(boolAt, reflect.Value.SetBool), true
	case t.Kind() == reflect.String:
		return setWith(textAt, reflect.Value.SetString), true
	case t.Kind() == reflect.Pointer && t.Elem().Kind() != reflect.Pointer:
		set, ok := setterFor(t.Elem())
		return func(v mirror.Value, c column.Column, row int) error {
			if c.Missing(row) {
				return nil
			}
			v.Data.Set(reflect.New(v.Data.Type().Elem()))
			return set(v.Elem(), c, row)
		}, ok
	}
	return nil, false
}

func setWith[T any](at func(column.Column, int) (T, error), set func(reflect.Value, T)) setter {
	return func(v mirror.Value, c column.Column, row int) error {
		value, err := at(c, row)
		set(v.Data, value)
		return err
	}
}

func setParsed[T any](parse func(string) (T, error), expected string) setter {
	return func(v mirror.Value, c column.Column, row int) error {
		value, err := parse(c.Text(row))
		if err != nil {
			return c.Unexpected(row, expected)
		}
		v.Data.Set(reflect.ValueOf(value))
		return nil
	}
}

func parseTime(text string) (moment time.Time, err error) {
	for _, layout := range []string{time.RFC3339Nano, time.DateTime, time.DateOnly} {
		if moment, err = time.Parse(layout, text); err == nil {
			break
		}
	}
	return moment, err
}

func setInteger(v mirror.Value, c column.Column, row int) error {
	n, err := intAt(c, row)
	switch large, largeErr := strconv.ParseUint(c.Text(row), 10, 64); {
	case v.Data.CanUint() && largeErr == nil && large > math.MaxInt && !v.Data.OverflowUint(large):
		v.Data.SetUint(large)
	case err != nil:
		return err
	case v.Data.CanInt() && !v.Data.OverflowInt(int64(n)):
		v.Data.SetInt(int64(n))
	case v.Data.CanUint() && n >= 0 && !v.Data.OverflowUint(uint64(n)):
		v.Data.SetUint(uint64(n))
	default:
		return c.Unexpected(row, "a number that fits in "+v.Type.String())
	}
	return nil
}

func isEnumeration(t mirror.Type) bool {
	zero := t.New()
	return (zero.Data.CanInt() || zero.Data.CanUint()) && zero.Method("String").IsValid()
}

// setByName inverts an integer type's String method, by trying small values.
// It takes no numbers, since a file's codes need not be the type's.
func setByName(t mirror.Type) setter {
	const tried = 128
	var names []string
	for n := range tried {
		names = append(names, nameOf(t, n))
	}
	return func(v mirror.Value, c column.Column, row int) error {
		text := c.Text(row)
		n := slices.Index(names, text)
		if n < 0 {
			n = slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, text) })
		}
		if _, number := c.Number(row); n < 0 || text == "" || number && text == strconv.Itoa(n) {
			known := Filter(names, func(name string) bool {
				return name != "" && !strings.ContainsAny(name, "0123456789")
			})
			return c.Unexpected(row, fmt.Sprintf("a %s: %s", t, listed(slices.Compact(known))))
		}
		v.Data.Set(reflect.ValueOf(n).Convert(t.Runtime))
		return nil
	}
}

// nameOf is "" where a String method indexes past its list of names.
func nameOf(t mirror.Type, n int) string {
	defer func() {
		if cause := recover(); cause != nil && !strings.Contains(fmt.Sprint(cause), "out of range") {
			panic(cause)
		}
	}()
	v := t.New()
	v.Data.Set(reflect.ValueOf(n).Convert(t.Runtime))
	name, _ := v.Text()
	return name
}
