// Package param holds the name=value pairs of a command line, which scripts ask for with Param.
package param

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A Set is the values that were given, and the names that have been asked for. It is safe for concurrent use.
type Set struct {
	given    map[string]string
	askedFor sync.Map
}

// NewSet returns a set of the given values, by name.
func NewSet(given map[string]string) *Set { return &Set{given: given} }

// Param stores the value given for name, if there is one, in value:
// an *int, *float64, *string or *bool that holds the fallback.
func (s *Set) Param(name string, value any) error {
	if name == "" || strings.Contains(name, "=") || strings.HasPrefix(name, "-") {
		return fmt.Errorf(`%q cannot name a parameter: a name is not empty, holds no "=" and does not start with "-"`,
			name)
	}
	s.askedFor.Store(name, true)
	text, given := s.given[name]
	if !given {
		return nil
	}
	return parse(name, text, value)
}

// UnusedParams lists the names that were given, but never asked for.
func (s *Set) UnusedParams() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.given)), func(name string) bool {
		_, asked := s.askedFor.Load(name)
		return asked
	})
}

// parse reads the text given for a parameter into value: an *int,
// *float64, *string or *bool. It leaves value alone if the text does not fit.
func parse(name, text string, value any) error {
	switch value := value.(type) {
	case *string:
		*value = text
	case *bool:
		b, err := strconv.ParseBool(text)
		if err != nil {
			return fmt.Errorf("parameter %q is true or false, but was given %q", name, text)
		}
		*value = b
	case *int:
		n, err := strconv.Atoi(text)
		if err != nil {
			hint := ""
			if _, err := strconv.ParseFloat(text, 64); err == nil && strings.ContainsAny(text, ".eE") {
				hint = fmt.Sprintf("; for a float64, write its default with a point, as in Param(%q, 1.0)", name)
			}
			return fmt.Errorf("parameter %q is an int, but was given %q%s", name, text, hint)
		}
		*value = n
	case *float64:
		x, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(x) {
			return fmt.Errorf("parameter %q is a number, such as 0.5, but was given %q", name, text)
		}
		*value = x
	default:
		return fmt.Errorf("parameter %q is held in a %T, not an *int, *float64, *string or *bool", name, value)
	}
	return nil
}

// Check reports whether text fits a parameter whose type is "int",
// "float64", "string" or "bool", and returns the value's usual spelling.
func Check(name, text, kind string) (string, error) {
	switch kind {
	case "int":
		var n int
		err := parse(name, text, &n)
		return strconv.Itoa(n), err
	case "float64":
		var x float64
		err := parse(name, text, &x)
		if size := math.Abs(x); size != 0 && (size < 1e-6 || size >= 1e21) {
			return strconv.FormatFloat(x, 'e', -1, 64), err
		}
		return strconv.FormatFloat(x, 'f', -1, 64), err
	case "bool":
		var b bool
		err := parse(name, text, &b)
		return strconv.FormatBool(b), err
	}
	return text, nil
}
